import pytest

from authoring.editing.patterns import try_pattern
from authoring.editing.questions import add_question
from authoring.editing.regrouping import merge_questions
from ranking.chatscript.patternset import PatternSet


@pytest.fixture
def hurt(patient):
    return patient.questions.get(text="Where does it hurt?")


def test_a_faulty_pattern_is_refused_with_its_place(author, patient, hurt):
    form = {"pattern": "\n(where\n  [hurt sore)"}

    assert author.post("save-pattern", hurt.pk, **form).json()["message"].startswith("Line 3, column 13:")
    assert "<mark>)</mark>" in author.post("check-pattern", hurt.pk, **form).text
    assert patient.questions.get(pk=hurt.pk).pattern == ""


def test_a_pattern_is_saved_unless_someone_else_changed_it(author, owner, patient, hurt):
    author.post("save-pattern", hurt.pk, pattern="(where * sore)")

    assert owner.post("save-pattern", hurt.pk, pattern="(where)").status_code == 409
    assert "(where * sore)</textarea>" in author.read("question", hurt.pk)


def test_logged_turns_are_sorted_into_right_wrong_missed_and_unannotated(author, hurt):
    author.post("add-concept", name="ache", words="sore")

    trial = try_pattern(hurt, "[~ache smoke capital wine]")

    assert trial.right == {("where is it sore", ""): 2}
    assert set(trial.wrong) == {
        ("do you smoke at all", "Do you smoke?"),
        ("what is the capital of Peru", "out of scope"),
    }
    assert set(trial.unannotated) == {("ever drink wine", "")}
    assert try_pattern(hurt, "hurt").missed == {("where is it sore", ""): 2}


def test_parts_that_can_never_hold_are_named(author, hurt):
    page = author.post("check-pattern", hurt.pk, pattern="(~nothing $job? %length<3 ~number)").text

    assert all(part in page for part in ("~nothing is not defined", "$job is not defined", "%length&lt;3 needs"))
    assert "~number" not in page


def test_a_question_follows_another_until_that_is_removed(author, patient, hurt):
    start = patient.questions.get(text="When did it start?")
    assert author.post("relate-question", start.pk, other=start.text).status_code == 422
    for _ in range(2):
        author.post("relate-question", start.pk, other=hurt.text)
    assert start.follows.get().previous == hurt
    assert "is followed by" in author.read("question", hurt.pk)

    author.client.post(f"{author.url('relate-question', start.pk)}?do=unfollow", {"other": hurt.text})

    assert not start.follows.exists()


def test_many_merged_patterns_make_one_that_matches_what_each_did(character):
    questions = [add_question(character, f"Question {number}", by=None)[0] for number in range(20)]
    for number, question in enumerate(questions):
        character.questions.filter(pk=question.pk).update(pattern=f"(you * w{number} !not) # a comment")

    merge_questions(questions, into=questions[0], by=None)

    joined = PatternSet([character.questions.get().pattern])
    assert all(joined.match(f"do you have w{number}") for number in range(20))
    assert not joined.match("do you have w3 or not")
