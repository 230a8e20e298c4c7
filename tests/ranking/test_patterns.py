import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ranking.chatscript import matcher
from ranking.chatscript.patterns import PatternError, parse_pattern, unsupported_parts
from ranking.chatscript.patternset import Match, PatternSet
from ranking.chatscript.required import RequiredWords
from ranking.concepts import ConceptIndex
from ranking.corpus import Concept

CONCEPTS = ConceptIndex([Concept("tipple", ("beer", "hard cider"))], {"bier": "beer"})
FACTS = {"Job": "bus driver", "vice": "~tipple", "pet": ""}


@pytest.mark.parametrize(
    ("pattern", "matching", "other"),
    [
        ("(you drink)", "so do you drink much", "do you ever drink"),
        ("you drink", "you say you drank", "drink, you"),
        ("(you *~2 drink)", "you ever really drink", "you ever really truly drink"),
        ("(you *2 drink)", "you ever really drink", "you ever drink"),
        ("(ill *~1b ever)", "ever been ill", "ever in your life ill"),
        ("(you * drink)", "you and all of your friends drink", "drink with you"),
        ("(any [pain ache (sore spot)])", "any sore spots", "any sore throat"),
        ("(any {bad} pain)", "any bad pain", "any sharp pain"),
        ("(<< pain any >>)", "any chest pain", "chest pain"),
        ("(<<pain any>>)", "pain, any", "any ache"),
        ("(!water drink)", "do you drink", "do you drink any water"),
        ("(![tea water] drink)", "do you drink", "is tea your drink"),
        ("(drink !!water)", "drink wine or water", "drink water"),
        ("(< why)", "why not", "tell me why"),
        ("(why >)", "tell me why?", "why not"),
        ('("how much" ~tipple)', "How much hard cider?", "how much cider"),
        ("(how_much ~tipple today)", "how much bier today", "how much tea today"),
        ("(any [beer, wine, “hard cider”])", "any beer", "any hard drugs"),
        ("([“how much” amount])", "how much", "how long"),
        ("('you)", "and you", "and your"),
        ("(smoke)", "still smoking", "a smoker"),
        ("(smoking)", "still smoking", "do you smoke"),
        ("(do not)", "don't", "do"),
        ("(hosp*)", "ever hospitalised", "inhospitable"),
        ("(_~number day)", "for 3 days", "for some days"),
        ("($job?)", "as a Bus Driver", "as a driver"),
        ("(like [$vice? $pet?])", "like beer", "like dogs"),
        ("($job !$pet work)", "work", "play"),
        ("(? smoke)", "do you smoke", "you smoke."),
        ("(you * smoke)", "Hello Mr. Lee. Do you ever smoke?", "Thank you. No smoke here."),
    ],
)
def test_a_construct_matches_what_it_should(pattern, matching, other):
    patterns = PatternSet([pattern], CONCEPTS, FACTS)

    assert [bool(found) for found in patterns.match_all([matching, other])] == [True, False]


def test_matches_come_in_order_with_the_words_they_named():
    patterns = PatternSet(['("how much" * beer)', "(tea)", "", "(beer)"])

    assert patterns.match("how much of the beer") == [Match(0, 3, 0), Match(3, 1, 0)]


def test_a_bare_tilde_needs_the_current_topic():
    patterns = PatternSet(["(~ why)"])

    assert (patterns.match("why"), len(patterns.match("why", in_topic={0}))) == ([], 1)


@pytest.mark.parametrize(
    ("pattern", "place", "cause"),
    [
        ("(you\n  [drink)", (2, 9), "needs “]”"),
        ("(you drink", (1, 1), "never closed"),
        ("you drink]", (1, 10), "closes nothing"),
        ('(you "drink)', (1, 6), "quotation mark"),
        ("(you !)", (1, 6), "needs a word"),
        ("(you *~x)", (1, 6), "no wildcard"),
        ("(" * 500, (1, 32), "levels deep"),
        ("a " * 20_000, (1, 1), "at most"),
    ],
    ids=range(8),
)
def test_a_bad_pattern_gets_a_located_error(pattern, place, cause):
    with pytest.raises(PatternError, match=cause) as raised:
        parse_pattern(pattern)

    assert (raised.value.line, raised.value.column) == place


def test_a_bad_pattern_does_not_stop_the_others():
    patterns = PatternSet(["([", "(beer)"])

    assert (list(patterns.errors), [match.pattern for match in patterns.match("beer")]) == ([0], [1])


def test_tests_that_need_the_engine_are_listed():
    assert unsupported_parts(parse_pattern("(%length<3 ^check(a b) why)")) == ["%length<3", "^check()"]


def test_choices_are_anonymous_concepts_unless_negated():
    patterns = PatternSet(["(![a b] [sore hurt ~ache])", "([hurt ~ache sore] [x])"])

    assert [concept.members for concept in patterns.anonymous_concepts()] == [("hurt", "sore", "~ache")]


def test_patterns_that_would_backtrack_for_ever_end():
    nested = "(" * 28 + "a" + " * a) " * 27 + "b >)"
    patterns = PatternSet([nested, f"({'* a ' * 200} b >)", f"({'*a' * 40}*b)"])

    assert patterns.match("a " * 240 + "b c " + "a" * 200) == []


def test_an_option_that_failed_is_not_tried_again_from_each_later_word(monkeypatch):
    tries, in_order = [], matcher._in_order
    monkeypatch.setattr(matcher, "_in_order", lambda *place: tries.append(place) or in_order(*place))

    assert PatternSet(["([(go home) go] home)"]).match("home " + "go " * 100) == []
    assert len(tries) < 300


PIECES = ["a", "b", "c", "~tipple", '"a b"', "'a", "a*", "*", "*~1", "*1", "<", ">", "$pet?", "%x"]
PATTERNS = st.recursive(
    st.sampled_from(PIECES),
    lambda inner: st.one_of(
        inner.map("!{}".format),
        st.builds(
            str.format, st.sampled_from(["( {} )", "[ {} ]", "{{ {} }}", "<< {} >>"]), st.lists(inner).map(" ".join)
        ),
    ),
    max_leaves=12,
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(PATTERNS, st.lists(st.sampled_from(["a", "b", "c", "beer"]), max_size=6).map(" ".join))
def test_the_index_never_hides_a_match(pattern, text):
    patterns = PatternSet([pattern], CONCEPTS, FACTS)
    indexed = patterns.match(text)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(RequiredWords, "candidates", lambda self, keys: [0])
        assert patterns.match(text) == indexed


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.text(" \n()[]{}<>!*~_'\"\\$?^#=%@ab1é", max_size=25), st.text(max_size=20))
def test_any_text_is_a_pattern_or_a_located_error(pattern, text):
    patterns = PatternSet([pattern])

    assert len(patterns.match(text)) <= len(patterns)
    assert all(0 <= error.offset < len(pattern) for error in patterns.errors.values())
