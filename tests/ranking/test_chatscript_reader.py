import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ranking.chatscript import project as project_module
from ranking.chatscript.notices import ChatScriptError
from ranking.chatscript.project import Project
from ranking.chatscript.reader import GradingItem, GradingSection, read_bot
from ranking.concepts import ConceptIndex
from ranking.corpus import Question

HABITS = """\ufeffConcept: ~tipple [beer hard_cider wine~1 ~spirits !root_beer]
replace: "bee r" beer
# topic: ~not_a_topic ()
topic: ~habits keep repeat [drink ~tipple]
u: ($family) ^respond(~family) ^fail(TOPIC)

#! do you ever have a beer
#!!P how about wine $asked=1 # seldom said
u: DO_YOU_DRINK ([ (you *~3 [drink ~tipple] !water)  # loose
                   (<< any alcohol >>) ])
   ^lookup("Not really.")
   a: ("how much") ^reuse(~habits.HOW_MUCH_DO_YOU_DRINK)
u: HOW_MUCH_DO_YOU_DRINK (how much * drink) ^lookup("Hardly any.")
#! When did the 1 start $complaint=1
u: WHEN_DID_THE_1_START (when * [it $complaint?] * start) [Monday.] [Ask $spouse.]
""".replace("\n", "\r\n")
BUILD_LIST = """bot: 0
../DATA/Ward/Common/ # for all
bot: 1 ann
../DATA/Ward/Ann//
bot: 2 bo
../DATA/Ward/Bo/"""
BOTS = """table: defaultbot (^name)
^createfact(^name defaultbot defaultbot)
DATA:
bo
outputmacro: ann()
$spouse = Tom
$complaint = ~sore_knee
$cs_botid = 1
outputmacro: bo()
$spouse = Li
$complaint = null
$cs_botid = 2"""
ANN = r"""table: ^answers(ann)
DO_YOU_DRINK "\[ NodYes \] A glass # or two."
GONE "Unused."
table: ^part("Social history")
"Alcohol use"
    DO_YOU_DRINK
    HOW_MUCH_DO_YOU_DRINK
Onset
    WHEN_DID_THE_1_START"""
UPLOAD = {
    "filesward.txt": BUILD_LIST,
    "DATA/Ward/Common/habits.top": HABITS,
    "DATA/Ward/Common/habitsorg.txt": "topic: ~stale ()\nu: STALE (x) Old.",
    "DATA/Ward/Common/bots.top": BOTS,
    "DATA/Ward/Ann/deep/ann.top": ANN,
    "DATA/Ward/Bo/bo.tbl": 'Table: ^answers(bo)\nHOW_MUCH_DO_YOU_DRINK "Far too much."',
}


def read(script):
    return read_bot(Project({"one.top": script}))


def answers(bot):
    return {
        question.text: [one.text for one in bot.corpus.responses if one.response_class == question.response_class]
        for question in bot.corpus.questions
    }


def test_a_rule_becomes_a_question_with_its_samples_and_pattern():
    questions = read_bot(Project(UPLOAD), "ANN").corpus.questions

    pattern = "([ (you *~3 [drink ~tipple] !water) (<< any alcohol >>) ])"
    variants = ("do you ever have a beer", "how about wine")
    assert questions[0] == Question("Do you drink", variants, "habits", "Do you drink", pattern)
    assert questions[1] == Question(
        "How much", (), "habits", "How much do you drink", '("how much")', ("Do you drink",)
    )


@pytest.mark.parametrize(
    "rearrange",
    [
        lambda path: path,
        lambda path: f"copy/{path}".replace("/", "\\"),
        lambda path: path.removeprefix("DATA/Ward/"),
        lambda path: path.replace("filesward", "notes"),
        lambda path: path.rpartition("/")[2],
    ],
    ids=["whole", "wrapped", "inner folder", "no list", "flat"],
)
def test_each_bot_has_its_own_answers_however_the_files_are_uploaded(rearrange):
    project = Project({rearrange(path): text for path, text in UPLOAD.items()})

    assert (project.bots, project.default_bot) == (("ann", "bo"), "bo")
    assert answers(read_bot(project, "ann")) == {
        "Do you drink": ["A glass # or two."],
        "How much": ["Hardly any."],
        "How much do you drink": ["Hardly any."],
        "When did the sore knee start": ["Monday.", "Ask {spouse}."],
    }
    assert answers(read_bot(project)) == {
        "Do you drink": ["Not really."],
        "How much": ["Far too much."],
        "How much do you drink": ["Far too much."],
    }


def test_a_placeholder_in_a_sample_is_filled_from_the_facts():
    question = read_bot(Project(UPLOAD), "ann").corpus.questions[-1]

    assert (question.text, question.variants) == ("When did the sore knee start", ("When did it start",))


def test_facts_tags_replacements_and_grading_come_across():
    bot = read_bot(Project(UPLOAD), "ann")

    assert bot.corpus.facts == {"spouse": "Tom", "complaint": "~sore_knee"}
    assert bot.corpus.replacements == {"bee r": "beer"}
    assert bot.corpus.responses[0].tags == ("NodYes",)
    alcohol = GradingItem("Alcohol use", ("Do you drink", "How much do you drink"))
    onset = GradingItem("Onset", ("When did the sore knee start",))
    assert bot.grading == (GradingSection("Social history", (alcohol, onset)),)
    assert (bot.counts["labelled rules"], bot.counts["labelled rules with an answer"]) == (3, 3)


@pytest.mark.parametrize(
    "expected",
    [
        "habitsorg.txt, line 1, column 1: This file is not in the build",
        "habits.top, line 1, column 1: ~spirits is not defined",
        "habits.top, line 5, column 1: This rule says nothing itself",
        "ann.top, line 3, column 1: No rule has the label “GONE”",
    ],
)
def test_what_is_left_out_is_named_with_its_place(expected):
    assert any(expected in str(notice) for notice in read_bot(Project(UPLOAD), "ann").notices)


def test_an_unknown_bot_is_refused_with_the_names_of_the_others():
    with pytest.raises(ChatScriptError, match=r"“cy”\. It holds ann, bo"):
        read_bot(Project(UPLOAD), "cy")


def test_more_adds_to_a_concept_from_a_later_file():
    files = {
        "a.top": "concept: ~opioid (codeine)\nconcept: ~pill (~opioid !codeine)",
        "b.top": "concept: ~opioid MORE (opium)",
    }

    index = ConceptIndex(read_bot(Project(files)).corpus.concepts)

    assert (index.expansion("opioid"), index.expansion("pill")) == ({"codeine", "opium"}, {"opium"})


def test_a_missing_concept_is_taken_from_files_outside_the_build():
    files = UPLOAD | {"DATA/General/drinks.top": "concept: ~spirits (gin)\nconcept: ~unused (x)"}

    concepts = read_bot(Project(files)).corpus.concepts

    assert [concept.name for concept in concepts] == ["tipple", "habits", "spirits"]


def test_a_cycle_is_reported_and_broken():
    bot = read("concept: ~a (x ~b)\nconcept: ~b (y ~a)")

    assert [concept.members for concept in bot.corpus.concepts] == [("x", "~b"), ("y",)]
    assert "line 2, column 1: A concept cannot hold itself: ~a → ~b → ~a" in str(bot.notices[0])


def test_a_repeated_label_is_one_question_unless_its_answers_differ():
    bot = read("topic: ~a ()\nu: WHY (why) So.\nu: Why (reason) So.\nu: WHY_ (how come) Because.")

    assert answers(bot) == {"Why": ["So."], "Why (2)": ["Because."]}
    assert bot.corpus.questions[0].pattern == "([(why) (reason)])"


def test_a_broken_rule_costs_only_itself():
    bot = read("topic: ~a ()\nu: BAD ([one two) Lost.\nu: GOOD (three) Kept.")

    assert answers(bot) == {"Good": ["Kept."]}
    assert "line 2, column 1: The rule “BAD” has a bracket that is never closed" in str(bot.notices[0])


@pytest.mark.parametrize(
    ("output", "texts", "notices"),
    [
        ("^system(rm x) $n += 1 + 2 Fine. if ($n) {A} else {B}", ["Fine."], 3),
        ("I am [well][fine], thanks.", ["I am well, thanks.", "I am fine, thanks."], 0),
        ("$_t = ^print(#OUTPUT_RETURNVALUE_ONLY [No.][Never.]) ^say($_t)", ["No.", "Never."], 0),
        ('^say(^"My \'_0 is fine")', ["That is fine"], 1),
        (
            "It costs $5, \\{or so\\} if I'm 100% right (maybe).",
            ["It costs $5, {{or so}} if I'm 100% right (maybe)."],
            0,
        ),
        ("You said $lastinput.", [], 1),
        ("^reuse(ASK)", [], 1),
        ("[" * 5000 + "]" * 5000 + "Deep.", ["Deep."], 1),
    ],
    ids=range(8),
)
def test_an_output_gives_its_literal_texts_and_reports_its_script(output, texts, notices):
    bot = read(f"topic: ~a ()\nu: ASK (x) {output}")

    assert (answers(bot), len(bot.notices)) == ({"Ask": texts}, notices)


def test_an_answer_that_doubles_itself_is_left_out():
    bot = read("topic: ~a ()\nu: ASK (x) $_a = ^print(ha) " + "$_a = ^print($_a $_a) " * 60 + "$_a")

    assert not bot.corpus.responses
    assert any("over 10,000 characters" in notice.cause for notice in bot.notices)
    assert any("passes 20,000 characters" in notice.cause for notice in bot.notices)


def test_a_block_for_english_is_read_and_one_for_another_language_is_reported():
    bot = read("##<<ENGLISH\nconcept: ~a (x)\n##>>\n##<<GERMAN\nconcept: ~b (y)\n##>>\n##<< old\nconcept: ~c (z)\n##>>")

    assert [concept.name for concept in bot.corpus.concepts] == ["a"]
    assert [notice.line for notice in bot.notices] == [4]


def test_refine_and_incontext_are_read_for_what_they_mean():
    bot = read("topic: ~a ()\nu: (eat) ^refine()\n a: FRUIT (fruit) Yes.\nu: WHICH (which ^incontext(FRUIT)) Figs.")

    assert [(one.pattern, one.follows) for one in bot.corpus.questions] == [
        ("(<< (eat) (fruit) >>)", ()),
        ("(which )", ("Fruit",)),
    ]


def test_an_upload_with_no_script_or_too_much_is_refused(monkeypatch):
    monkeypatch.setattr(project_module, "MAX_CHARACTERS", 10)

    with pytest.raises(ChatScriptError, match=r"no \.top or \.tbl file"):
        Project({"notes.txt": "hello"})
    with pytest.raises(ChatScriptError, match="too large"):
        Project({"a.top": "x" * 11})


SYNTAX = r"""topic: concept: table: outputmacro: replace: bot: DATA: u: a: b: t: ?: ~a ~b A B_1 x ( ) [ ] { } << >> !
" ' \ \[ \] $x $x=1 = ^reuse( ^f( ^print( ^incontext( ^refine() if else #! # ##<< * _0 "A" MORE $cs_botid defaultbot"""
FRAGMENTS = [*SYNTAX.split(), *"\n" * 4]
SCRIPTS = st.one_of(
    st.binary(max_size=200).map(lambda data: data.decode("utf-8", "replace")),
    st.builds(
        "{} {}".format,
        st.sampled_from(["", "topic: ~a ()\nu: A (x)", "table: ^t(b)\n", "outputmacro: b()\n$cs_botid = 1\n"]),
        st.lists(st.sampled_from([*FRAGMENTS, '# bedside: {"amend": "facts"', "# bedside: 1"]), max_size=30).map(
            " ".join
        ),
    ),
)


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.dictionaries(st.sampled_from(["a.top", "d/b.tbl", "filesx.txt"]), SCRIPTS), SCRIPTS)
def test_any_upload_gives_a_sound_corpus_and_located_notices(others, script):
    files = {**others, "a.top": script}
    project = Project(files)

    for bot in (read_bot(project, name) for name in project.bots or [None]):
        texts = [question.text for question in bot.corpus.questions]
        assert all(texts)
        assert len({" ".join(text.casefold().split()) for text in texts}) == len(texts)
        assert {name for question in bot.corpus.questions for name in question.follows} <= set(texts)
        assert all(1 <= one.line <= len(files[one.file]) + 1 and one.column >= 1 for one in bot.notices)


def test_a_numbered_comment_is_not_spoken():
    bot = read("topic: ~t ()\nu: AGE (old) Forty.\n#1) then the job\n#b) or not\nu: JOB (job) Baker.")

    assert answers(bot) == {"Age": ["Forty."], "Job": ["Baker."]}


def test_a_keyword_may_touch_what_follows_it():
    bot = read("concept:~work (job)\ntopic:~t ()\nu:AGE (old) Forty.\nu:JOB(~work) Baker.")

    assert answers(bot) == {"Age": ["Forty."], "Job": ["Baker."]}
    assert bot.corpus.concepts[0].members == ("job",)


def test_a_concept_may_have_commas_and_a_word_processors_quotation_marks():
    (concept,) = read('concept: ~drink (beer, “hard cider”, "red wine", ~spirits, !“root beer”)').corpus.concepts

    assert (concept.members, concept.exclusions) == (("beer", "hard cider", "red wine", "~spirits"), ("root beer",))


def test_curly_quotation_marks_hold_a_looked_up_answer_and_stay_in_a_plain_one():
    rules = "u: AGE (old) ^say(“Old.”)\nu: JOB (job) ^say(“None.”)\nu: NAME (name) Say “Al”, please."

    bot = read(f"topic: ~t ()\n{rules}\ntable: ^rows()\nAGE “Forty.”")

    assert answers(bot) == {"Age": ["Forty."], "Job": ["None."], "Name": ["Say “Al”, please."]}


def test_a_row_that_its_rule_never_looks_up_is_reported():
    bot = read('topic: ~t ()\nu: AGE (old) Forty.\ntable: ^rows()\nAGE "Fifty."')

    assert [(notice.line, "never said" in notice.cause) for notice in bot.notices] == [(4, True)]


def test_a_sample_keeps_a_first_word_in_capitals():
    bot = read("topic: ~t ()\n#!HIV test done?\n#!I need a test\n#!P any test\nu: TEST (test) No.")

    assert bot.corpus.questions[0].variants == ("HIV test done?", "I need a test", "any test")
