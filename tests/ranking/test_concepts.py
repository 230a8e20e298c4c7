from hypothesis import given, settings
from hypothesis import strategies as st

from ranking.concepts import ConceptIndex, break_cycles, find_cycle
from ranking.corpus import Concept
from ranking.wordforms import Replacer, split_words

PILLS = (
    Concept("pill", ("~opioid", "aspirin"), ("codeine",)),
    Concept("opioid", ("codeine", "morphine", "black_tar")),
    Concept("Drug", ("~pill",)),
    Concept("addictive", ("~Opioid",)),
)


def test_an_exclusion_holds_for_its_own_concept_and_those_above():
    index = ConceptIndex(PILLS)

    assert index.expansion("drug") == {"aspirin", "morphine", "black tar"}
    assert index.concepts_in("any codeine?") == {"opioid", "addictive"}


def test_a_whole_concept_can_be_excluded():
    index = ConceptIndex((*PILLS, Concept("mild", ("~pill",), ("~opioid",))))

    assert index.expansion("mild") == {"aspirin"}


def test_a_concept_may_have_several_parents():
    assert ConceptIndex(PILLS).parents("opioid") == ("addictive", "pill")


def test_words_are_tagged_in_their_canonical_forms_and_phrases_whole():
    index = ConceptIndex([Concept("habit", ("smoke", "chew tobacco")), Concept("limb", ("foot",))])

    tags = index.tag("Smoking, or chewed Tobacco? Feet?")

    assert {(tag.start, tag.end, *tag.concepts) for tag in tags} == {(0, 1, "habit"), (3, 5, "habit"), (5, 6, "limb")}


def test_replacements_apply_once_to_whole_words():
    replace = Replacer({"any thing": "anything", "asprin": "aspirin", "aspirin": "pill", "c++": r"\1"})

    assert replace("Any  Thing like ASPRIN, asprins or c++") == r"anything like aspirin, asprins or \1"


def test_contractions_are_opened():
    assert split_words("What’s Jo's job? Can't you, haven't you") == (
        ["what", "is", "jo", "'s", "job", "can", "not", "you", ",", "have", "not", "you"]
    )


def test_a_cycle_is_found_with_its_path():
    concepts = [Concept("top", ("~a",)), Concept("a", ("~b",)), Concept("b", ("x",), ("~A",))]

    assert find_cycle(concepts) == ("a", "b", "a")
    assert find_cycle(PILLS) == ()


def test_a_very_deep_hierarchy_needs_no_recursion():
    chain = [Concept(f"c{depth}", (f"~c{depth + 1}",)) for depth in range(5000)] + [Concept("c5000", ("leaf",))]

    assert ConceptIndex(chain).expansion("c0") == {"leaf"}


ENTRIES = st.lists(st.sampled_from(["~a", "~b", "~c", "~d", "~gone", "x", "y", "z"]), max_size=4).map(tuple)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.tuples(*(st.builds(Concept, st.just(name), ENTRIES, ENTRIES) for name in "abcd")))
def test_expansion_and_tagging_follow_the_definition(concepts):
    index = ConceptIndex(concepts)
    acyclic = {concept.name: concept for concept in break_cycles(concepts)[0]}

    def held(entries):
        return {word for entry in entries for word in (expand(entry[1:]) if entry[0] == "~" else [entry])}

    def expand(name):
        return held(acyclic[name].members) - held(acyclic[name].exclusions) if name in acyclic else set()

    assert not find_cycle(acyclic.values())
    for name in "abcd":
        assert index.expansion(name) == expand(name) == {word for word in "xyz" if name in index.concepts_in(word)}


def test_a_replacement_takes_either_apostrophe():
    replace = Replacer({"what's up": "what is wrong", "y’all": "you"})

    assert replace("What’s up with y'all") == "what is wrong with you"


def test_a_concept_is_found_by_its_name_unless_that_is_only_a_handle():
    index = ConceptIndex((*PILLS, Concept("pain_relief", ("~pill",)), Concept("habit", ("smoke",), named=False)))

    assert index.concepts_in("any opioids") == {"opioid", "addictive", "pill", "drug", "pain_relief"}
    assert index.concepts_in("any pain relief") == {"pain_relief"}
    assert not index.concepts_in("a habit")
