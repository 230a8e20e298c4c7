"""Every mark can be defended, and none moves unseen."""

import pytest

from authoring.assessment.conduct import observations
from authoring.assessment.marking import read_log, turns_to_review
from authoring.dialogues.models import Turn
from authoring.exchange.exporting import export_character
from authoring.worker.upkeep import keep_up
from tests.workbench.conftest import import_text


@pytest.fixture
def assignment(teacher):
    return teacher.set(pass_mark=50)


@pytest.fixture
def sam(teacher, assignment):
    """They asked two items of four, and a third that the patient did not understand."""
    student = teacher.enrol("Sam")
    student.sit(assignment, "are you a smoker", "where is the pain", "xqzv wibble")
    return student


def pk(member, text):
    return member.character.questions.get(text=text).pk


def key(member, text):
    return f"q{pk(member, text)}"


def test_each_mark_links_to_the_turn_that_earned_it(sam):
    assert f'href="#turn-{Turn.objects.get(text="are you a smoker").pk}"' in sam.read()


def test_a_missed_critical_item_fails_an_attempt_and_says_why_it_matters(teacher, assignment, sam):
    assert ">Pass<" in sam.read()

    item = assignment.items.get(question__text="Do you drink?")
    teacher.on(assignment, "change-checklist-item", item.pk, critical="on", why="It inflames the pancreas.")

    assert all(words in sam.read() for words in (">Fail<", "A critical item was missed", "It inflames the pancreas."))


def test_the_instructor_ticks_adjusts_with_a_reason_and_comments(teacher, assignment, sam, author):
    teacher.on(assignment, "judge", sam.attempt.pk, covered=key(author, "Do you drink?"))
    teacher.on(assignment, "judge", sam.attempt.pk, missed=key(author, "Do you smoke?"))
    assert teacher.on(assignment, "judge", sam.attempt.pk, points="1").status_code == 422
    teacher.on(assignment, "judge", sam.attempt.pk, points="0,5", reason="A kind manner", comment="Well <done>")

    assert (sam.attempt.score, sam.attempt.has_moved) == (0.625, False)
    assert all(
        words in sam.read() for words in ("+0.5: A kind manner", "Well &lt;done&gt;", "marked by the instructor")
    )


def test_a_turn_that_was_not_understood_is_up_for_review(teacher, assignment, sam):
    assert "xqzv wibble" in teacher.on(assignment, "grade-review").text


def test_an_appeal_goes_to_review_and_its_verdict_is_an_annotation(teacher, assignment, sam, author):
    turn = sam.attempt.dialogue.turns.get(text="where is the pain")
    sam.submit("appeal/", item=key(author, "When did it start?"), turn=turn.pk)
    assert "I did ask that" in teacher.on(assignment, "grade-review").text

    asked = [pk(author, text) for text in ("Where does it hurt?", "When did it start?")]
    teacher.on(assignment, "correct-turn", turn.pk, question=asked, other="do you drink")

    assert (sam.attempt.score, turn.annotations.get().also_asked.count()) == (1, 2)
    assert "has looked at your query" in sam.read()
    assert "I did ask that" not in teacher.on(assignment, "grade-review").text


def test_no_annotator_overrules_the_instructor_and_their_other_changes_are_flagged(
    teacher, assignment, sam, author, annotator
):
    settled, other = sam.attempt.dialogue.turns.all()[:2]
    teacher.on(assignment, "correct-turn", settled.pk, question=pk(author, "Do you smoke?"))

    assert annotator.send("decide", turns=[settled.pk], questions=[]).status_code == 422
    annotator.send("decide", turns=[other.pk], questions=[])

    assert "from 50% to 25%" in teacher.on(assignment, "class").text
    teacher.on(assignment, "accept-changes", attempts=sam.attempt.pk)
    assert not sam.attempt.has_moved


def test_an_import_that_moves_a_grade_is_flagged_too(sam, published):
    sheet = export_character(published, ".dialogues.csv").replace(
        b"are you a smoker,", b"are you a smoker,Any allergies?"
    )
    import_text(published, edited_csv=sheet)
    keep_up()

    assert (sam.attempt.known_score, sam.attempt.score) == (0.5, 0.25)


def test_deleting_a_checklist_question_says_first_how_many_grades_move(sam, author):
    assert "changes 1 finished grade" in author.post("delete-question", pk(author, "Do you drink?")).json()["message"]
    assert sam.attempt.score == 0.5

    author.post("delete-question", pk(author, "Do you drink?"), confirmed="yes")

    assert (sam.attempt.score, sam.attempt.has_moved) == (pytest.approx(2 / 3), False)


def test_a_merge_shows_what_goes_lets_the_author_choose_and_keeps_the_larger_weight(teacher, assignment, sam, author):
    smoking = pk(author, "Do you smoke?")
    teacher.on(
        assignment, "change-checklist-item", assignment.items.get(question=smoking).pk, weight="3", was_weight="1"
    )

    asked = author.post("merge-question", smoking, into="Do you drink").json()
    author.post("merge-question", smoking, into="Do you drink", confirmed=smoking)

    assert all(words in asked["message"] for words in ("“Never.”", "“A beer on Fridays.”", "changes 1 finished grade"))
    assert {each.text for each in author.character.responses.all()} == {"In my lower back.", "Four days ago.", "Never."}
    assert sorted(assignment.items.values_list("weight", flat=True)) == [1, 1, 3]


def test_a_merge_from_the_list_asks_for_its_target(patient, author):
    ticked = [pk(author, text) for text in ("Do you smoke?", "Do you drink?")]

    choices = author.post("bulk-questions", ticked=ticked, do="merge").json()["choices"]
    author.post("bulk-questions", ticked=ticked, do="merge", confirmed=ticked[1])

    assert list(choices.values()) == ["Merge into “Do you smoke?”", "Merge into “Do you drink?”"]
    assert list(patient.questions.filter(pk__in=ticked).values_list("pk", flat=True)) == ticked[1:]


def test_feedback_counts_how_the_learner_interviewed():
    said = [
        ("Hello, I'm Sam, a medical student.", "Hello."),
        ("What brings you in?", "My back. I'm worried that it is cancer."),
        ("I'm sorry to hear that. When did it start?", "Monday. I'm not worried about work."),
        ("Do you smoke?", "No. My father died last year."),
        ("So, to summarise: back pain since Monday.", "Okay."),
    ]
    turns = [Turn(pk=n + 1, position=n, text=text, log={"reply": reply}) for n, (text, reply) in enumerate(said)]

    assert [(each.finding, [turn.pk for turn in each.turns]) for each in observations(turns)] == [
        ("Found in the first 3 turns", [1]),
        ("1 open and 2 closed questions; the first was open", [2]),
        ("Sympathy followed 1 of the patient’s 2 concerns", [2, 4]),
        ("Summed up 1 time", [5]),
    ]


def test_a_line_that_the_patient_kept_back_is_credited_and_reviewed_unless_it_denied():
    log = {"decision": "clarify", "questions": [], "guesses": [{"question": "a", "confidence": 0.25}], "certainty": 0}
    asked_back, denied = (read_log(1, log | {"acts": [act]}) for act in ("ask-back", "deny"))

    assert (asked_back.earned, turns_to_review([asked_back], ["a"])) == ({"a"}, [1])
    assert not denied.earned
