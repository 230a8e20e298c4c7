from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from ranking.chatscript.project import Project
from ranking.chatscript.reader import read_bot
from ranking.chatscript.writer import write_top
from ranking.corpus import Concept, Condition, Corpus, Intention, Question, Response

CHARACTER = Corpus(
    (
        Question("Do you drink?", ("any alcohol",), "habits", "Do you drink?", "(you * ~tipple)"),
        Question("How much", (), "habits", "amount", "(much)", ("Do you drink?",)),
        Question("Units", (), "habits", "amount", "(unit)"),
    ),
    responses=(
        Response("Do you drink?", "Do you drink?", "Only with {friend}.", tags=("NodYes",)),
        Response("amount", "amount", "A glass."),
        Response("again", "amount", "As I said, a glass.", Intention(speech_act="inform"), (Condition("asked_again"),)),
    ),
    concepts=(Concept("tipple", ("beer", "hard cider"), ("root beer",)),),
    replacements={"bier": "beer"},
    facts={"friend": "Sam"},
)


def read_back(text):
    return read_bot(Project({"export.top": text})).corpus


def unordered(corpus):
    parts = {part: frozenset(getattr(corpus, part)) for part in ("questions", "responses", "concepts")}
    return replace(corpus, **parts)


def test_an_export_is_ordinary_chatscript_that_reads_back_the_same():
    text = write_top(CHARACTER)

    assert 'concept: ~tipple (beer "hard cider" !"root beer")' in text
    assert "#! any alcohol\nu: DO_YOU_DRINK (you * ~tipple) \\[ NodYes \\] Only with $friend.\n" in text
    assert "    a: HOW_MUCH (much) [A glass.] [As I said, a glass.]" in text
    assert "u: UNITS (unit) ^reuse(~habits.HOW_MUCH)" in text
    assert read_back(text) == CHARACTER


def test_an_edit_to_the_script_outranks_the_notes():
    text = write_top(Corpus((Question("Any pain"),))).replace("(< any pain >)", "(ache)")

    assert read_back(text).questions[0].pattern == "(ache)"


def test_a_damaged_note_is_reported():
    note = '# bedside: {"amend": "questions", "key": "x", "add": {"text": 5}}'

    bot = read_bot(Project({"export.top": write_top(CHARACTER) + note}))

    assert bot.corpus == CHARACTER
    assert any("damaged" in notice.cause for notice in bot.notices)


AWKWARD = [
    "u:",
    "topic:",
    "#",
    "##<<",
    "#!",
    '"',
    '^"',
    "\\",
    "(",
    "]",
    "{x}",
    "{",
    "$x",
    "$x=1",
    "=>",
    "_0",
    "É",
    "痛",
    "a",
    "A?",
]
TEXTS = st.one_of(
    st.text(min_size=1, max_size=12), st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=4).map(" ".join)
)
NAMES = TEXTS.filter(str.strip)
SEVERAL = st.lists(TEXTS, max_size=2).map(tuple)


@st.composite
def characters(draw):
    texts = draw(st.lists(NAMES, max_size=4, unique_by=lambda text: " ".join(text.casefold().split())))
    classes = st.sampled_from([*texts, "shared", "(fallback)"])
    questions = [
        Question(
            text,
            draw(SEVERAL),
            draw(st.sampled_from(["", "pain"]) | TEXTS),
            draw(classes | st.just("")),
            draw(st.sampled_from(["", "(a [b c])", "a b"]) | TEXTS),
            tuple(draw(st.lists(st.sampled_from(texts), max_size=2, unique=True))),
        )
        for text in texts
    ]
    responses = st.builds(Response, NAMES, classes, TEXTS, tags=SEVERAL)
    concepts = st.builds(Concept, st.just("pain") | NAMES, SEVERAL, SEVERAL)
    return Corpus(
        tuple(questions),
        responses=tuple(draw(st.lists(responses, max_size=3, unique_by=lambda response: response.name))),
        concepts=tuple(draw(st.lists(concepts, max_size=2, unique_by=lambda concept: concept.name))),
        replacements=draw(st.dictionaries(TEXTS, TEXTS, max_size=2)),
        facts=draw(st.dictionaries(st.just("x") | TEXTS, TEXTS, max_size=2)),
    )


@settings(derandomize=True, max_examples=200, deadline=None)
@given(characters())
def test_whatever_an_author_types_reads_back_the_same(corpus):
    assert unordered(read_back(write_top(corpus))) == unordered(corpus)
