import io
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone
from python_calamine import CalamineWorkbook

from authoring.accounts.tokens import create_token
from authoring.assessment.suspicion import suspicion
from authoring.dialogues.models import Dialogue, Learner
from authoring.worker.retraining import train_now
from authoring.worker.upkeep import keep_up
from tests.workbench.conftest import import_text
from tests.workbench.course import Student, in_minutes


def gradebook(teacher):
    data = teacher.client.get(f"/courses/{teacher.course.pk}/gradebook/?format=xlsx").content
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    return [book.get_sheet_by_name(name, load_merged_cells=False).to_python()[1:] for name in book.sheet_names]


@pytest.mark.parametrize(
    "roster",
    [
        b"name,email\nSam Lee,a@x.org\nSam Lee,b@x.org\nZo\xc3\xab Ng,c@x.org",
        "Year 2\r\n\r\nSurname;First name;E-mail address\r\n"
        "Lee;Sam;a@x.org\r\n;;\r\nLee;Sam;B@x.org\r\nNg;Zoë;c@x.org".encode("cp1252"),
        "Sam Lee <a@x.org>\nSam Lee, b@x.org\n\nZoë Ng\tc@x.org".encode("utf-16"),
    ],
)
def test_a_roster_keeps_namesakes_apart_and_adds_nobody_twice(teacher, roster):
    for _ in range(2):
        teacher.on_course("course-learners", roster=SimpleUploadedFile("roster.csv", roster))

    assert [(str(each), each.email.lower()) for each in teacher.course.enrolments.all()] == [
        ("Sam Lee", "a@x.org"),
        ("Sam Lee", "b@x.org"),
        ("Zoë Ng", "c@x.org"),
    ]


def test_one_patient_serves_two_assignments_with_their_own_checklists(teacher):
    whole, short, sam = teacher.set(), teacher.set(), teacher.enrol("Sam")
    for item in short.items.exclude(question__text="Do you smoke?"):
        teacher.on(short, "change-checklist-item", item.pk, remove="yes")

    assert [sam.sit(each, "are you a smoker").score for each in (whole, short)] == [0.25, 1]
    assert gradebook(teacher)[0] == [["Sam", "", "", "", 25, "", 100, ""]]
    assert gradebook(teacher)[1][0][2:] == ["Where does it hurt?", 1, "", 1, 1, 0]


@pytest.mark.parametrize(("counts", "score"), [(None, 25), ("last", 0), ("best", 50)])
def test_the_rules_say_which_attempt_counts_and_by_default_it_is_the_first(teacher, counts, score):
    assignment, sam = teacher.set(attempts_allowed=3, **{"counts": counts} if counts else {}), teacher.enrol("Sam")
    for texts in (["are you a smoker"], ["are you a smoker", "any alcohol"], []):
        sam.sit(assignment, *texts)

    assert gradebook(teacher)[0][0][4] == score
    assert "used all your attempts" in sam.start(assignment).text


def test_an_exam_is_shut_before_it_opens_and_after_it_closes_and_feedback_stays_readable(teacher):
    exam, sam, jo = teacher.set("exam", opens=""), teacher.enrol("Sam"), teacher.enrol("Jo")
    assert "not opened yet" in sam.start(exam).text
    teacher.rule(exam, opens=in_minutes(-9), closes=in_minutes(9), release="at_closing")
    sam.sit(exam, "are you a smoker")
    assert "Do you drink?" not in sam.read()

    teacher.rule(exam, closes=in_minutes(-1))

    assert ("Score: 25%" in sam.read(), "has closed" in jo.start(exam).text) == (True, True)
    teacher.rule(exam, closes=in_minutes(60))
    assert "has closed" in jo.start(exam).text


def test_an_exam_cannot_show_its_marks_at_once(teacher):
    assert teacher.rule(teacher.set("exam"), release="at_once").status_code == 422


def test_the_server_ends_an_attempt_at_its_time_limit_and_extra_time_moves_that(teacher):
    exam, sam = teacher.set("exam", minutes=8), teacher.enrol("Sam")
    sam.start(exam)
    sam.send("say/", text="are you a smoker")
    Dialogue.objects.update(started=timezone.now() - timedelta(minutes=9))
    teacher.on(exam, "extend", enrolment=teacher.course.enrolments.get().pk, minutes=2)
    assert sam.send("say/", text="any alcohol").status_code == 200

    teacher.on(exam, "extend", enrolment=teacher.course.enrolments.get().pk, minutes=0)

    assert "time is up" in sam.send("say/", text="where is the pain").json()["message"]
    keep_up()
    assert (sam.attempt.score, sam.attempt.dialogue.finished) == (0.5, sam.attempt.dialogue.deadline)


def test_starting_again_resumes_the_attempt_that_is_under_way(teacher):
    exam, sam = teacher.set("exam"), teacher.enrol("Sam")
    first = sam.start(exam)["Location"]
    sam.send("say/", text="are you a smoker")

    assert "Resume" in sam.client.get(sam.home).text
    assert (sam.start(exam)["Location"], "Never." in sam.read()) == (first, True)


def test_an_exam_keeps_one_model_from_start_to_end(teacher, published):
    exam, practice, sam, jo = teacher.set("exam"), teacher.set(), teacher.enrol("Sam"), teacher.enrol("Jo")
    sam.start(exam)
    import_text(published, new_csv="question,answer\nDo you smoke?,Ten a day.")
    train_now(published)

    for assignment, reply in ((exam, "Never."), (practice, "Ten a day.")):
        jo.start(assignment)
        assert jo.send("say/", text="are you a smoker").json() == {"reply": reply}


def test_until_an_exam_is_released_nothing_on_its_patient_shows_the_items(teacher, published, author):
    exam, practice, sam = teacher.set("exam"), teacher.set(), teacher.enrol("Sam")
    author.post("sharing")
    published.refresh_from_db()
    visitor = Student("")
    visitor.page = visitor.client.post(f"/talk/{published.share_token}/", {"name": "Eve"})["Location"]
    visitor.submit("finish/")
    sam.sit(practice, "are you a smoker")
    api = Client(headers={"Authorization": f"Bearer {create_token(published, 'avatar', 'chat', by=author.user)}"})
    dialogue = f"/api/dialogues/{api.post('/api/dialogues', {}, 'application/json').json()['id']}"
    turn = api.post(f"{dialogue}/turns", {"text": "any booze"}, content_type="application/json").text

    def seen():
        return [visitor.read(), sam.read(), api.post(f"{dialogue}/finish").text]

    assert not any(
        "Where does it hurt" in text or "25%" in text for text in [*seen(), turn, sam.client.get(sam.home).text]
    )
    assert "no practice, open link or chat token" in author.read("class")
    teacher.on(exam, "release", confirmed="yes")
    assert all("Where does it hurt" in text for text in seen())


def test_an_attempt_of_bare_keywords_waits_for_the_instructor(teacher):
    assignment, sam = teacher.set(), teacher.enrol("Sam")
    attempt = sam.sit(assignment, "smoke", "smoker", "alcohol", "drink alcohol", "smoke cigarettes", "drink")

    assert ("Score" in sam.read(), gradebook(teacher)[0][0][4:]) == (False, ["", "Flagged"])
    teacher.on(assignment, "judge", attempt.pk, clear="yes")
    assert ("Score: 50%" in sam.read(), gradebook(teacher)[0][0][4]) == (True, 50)


ITEMS = ["Where does it hurt?", "When did it start?", "Do you smoke?", "Do you drink?", "How is your hearing?"]


@pytest.mark.parametrize(
    ("turns", "is_suspect"),
    [
        (ITEMS, True),
        ([" ".join(ITEMS)], True),
        (["site onset smoking alcohol hearing fever cough rash"], True),
        (
            [
                "Where's the pain?",
                "And when did that start?",
                "Any change in your vision?",
                "Hearing?",
                "Balance?",
                "Do you smoke?",
            ],
            False,
        ),
    ],
)
def test_pasted_items_and_keyword_lists_are_suspect_and_short_follow_ups_are_not(turns, is_suspect):
    assert bool(suspicion(turns, ITEMS)) == is_suspect


def test_a_learner_who_has_left_keeps_their_marks_until_they_are_erased(teacher):
    assignment, sam = teacher.set(), teacher.enrol("Zaphod")
    sam.sit(assignment, "are you a smoker")
    enrolment = teacher.course.enrolments.get()

    teacher.on_course("change-learner", enrolment.pk, do="leave")
    assert (sam.client.get(sam.home).status_code, gradebook(teacher)[0][0][3:5]) == (404, ["left", 25])
    teacher.on_course("change-learner", enrolment.pk, do="erase")
    assert not Learner.objects.exists()
