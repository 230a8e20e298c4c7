from hypothesis import given, settings
from hypothesis import strategies as st

from ranking.chatscript.editing import either, references_in
from ranking.chatscript.patternset import PatternSet

WORDS = st.sampled_from(["a1", "b1", "c1"])
ITEMS = st.recursive(
    WORDS | st.sampled_from(["*", "*~1", "*1", "!b1", "<", ">", '"a1 b1"']),
    lambda inner: st.tuples(
        st.sampled_from(["( {} )", "[ {} ]", "<< {} >>"]), st.lists(inner, min_size=1, max_size=3)
    ).map(lambda made: made[0].format(" ".join(made[1]))),
    max_leaves=4,
)
PATTERNS = st.lists(ITEMS, min_size=1, max_size=3).map(" ".join)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(PATTERNS, PATTERNS, st.lists(WORDS, min_size=1, max_size=5).map(" ".join))
def test_joined_patterns_match_what_either_does(one, other, text):
    joined = PatternSet([either([one, other])])

    assert not joined.errors
    assert bool(joined.match(text)) == bool(PatternSet([one, other]).match(text))


def test_senses_and_wildcards_are_no_references():
    assert references_in("(back~n *~3 _~Drink !~food $job?)") == {"~drink", "~food", "$job"}
