import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.html import strip_tags

from authoring.reports.models import Failure
from authoring.reports.templatetags.reports import share
from authoring.worker.retraining import train_now
from tests.workbench.conftest import chat, import_text, run_waiting_jobs

MISLABELLED = "dialogue,text,question\n7,are you a smoker,Do you drink?"
PAGES = """
    questions history models compare report report-questions report-failures report-confusions report-responses
    report-confidence report-evaluation inbox dialogues confident-turns proposals disagreements class grade-review
    checklist
"""


@pytest.fixture
def failure(patient):
    import_text(patient, wrong_csv=MISLABELLED)
    train_now(patient)
    return Failure.objects.get(text="are you a smoker", turn_id__isnull=False)


@pytest.mark.parametrize(
    ("part", "whole", "shown"),
    [
        (0, 0, "too few"),
        (3, 3, "too few (3 of 3)"),
        (8, 8, "all 8 (68–100%)"),
        (0, 8, "none of 8 (0–32%)"),
        (80, 100, "80% (71–87%)"),
        (999, 1000, "&gt;99% (99–100%)"),
    ],
)
def test_a_share_has_an_interval_and_is_never_a_bare_0_or_100(part, whole, shown):
    assert strip_tags(share(part, whole)) == shown


def test_the_report_gives_each_questions_confusions_both_ways(failure, author):
    rows = {row["question"]: row for row in author.get("report-questions").context["rows"]}

    assert len(rows) == 5
    assert "Do you smoke?" in dict(rows["Do you drink?"]["taken_for"])
    assert "Do you drink?" in dict(rows["Do you smoke?"]["mistaken"])
    assert [row["errors"] for row in rows.values()] == sorted((row["errors"] for row in rows.values()), reverse=True)


def test_a_failed_text_shows_the_winning_wording_and_links_to_the_editor(patient, failure, author):
    page = author.read("report-failures", question="Do you drink?", guess="Do you smoke?")

    assert "close to “are you a smoker”" in page
    assert patient.questions.get(text="Do you drink?").get_absolute_url() in page


def test_a_wrong_label_is_fixed_from_its_row_and_the_comparison_shows_it(patient, failure, author):
    author.post("relabel", failure.pk, question=failure.guess)
    assert "Relabelled" in author.read("report-failures", question="Do you drink?")

    train_now(patient)

    comparison = author.get("compare").context["comparison"]
    assert failure in comparison.fixed
    assert comparison.test.fixed == len(comparison.fixed)


def test_questions_that_mean_the_same_are_listed_until_dismissed(patient, author):
    answers = "".join(f"Where does it hurt{mark},It is in my lower back.\n" for mark in ("", "?"))
    import_text(patient, twin_csv=f"question,answer\n{answers}")
    train_now(patient)
    (pair,) = author.get("report-confusions").context["twins"]
    assert (pair["kept"].text, pair["merged"].text) == ("Where does it hurt?", "Where does it hurt")

    author.post("keep-apart", pair["merged"].pk, other=pair["kept"].text)

    assert author.get("report-confusions").context["twins"] == []


def test_the_sliders_counts_add_up(published, author):
    context = author.get("report-confidence").context

    assert {each["answered"] + each["clarified"] + each["refused"] for each in context["settings"]} == {
        context["texts"]
    }


def test_the_full_evaluation_is_split_into_jobs_and_gives_a_learning_curve(published, author):
    author.post("report-evaluation")
    run_waiting_jobs()

    context = author.get("report-evaluation").context
    assert context["finished"].parts.filter(state="done").count() == 5
    assert context["result"]["texts"] == 5
    assert "Learning curve" in author.read("report-evaluation")


def test_no_page_makes_more_queries_as_the_character_grows(published, author):
    def grow(size):
        pairs = [(f"Question {size} {n}?", f"topic {n}") for n in range(size)]
        import_text(
            published,
            q_csv="question,topic,answer\n" + "".join(f"{q},{topic},Yes\n" for q, topic in pairs),
            d_csv="dialogue,text,question\n"
            + "".join(f"{q},do you smoke,{q}\n{q},any {topic} pets,\n" for q, topic in pairs),
        )
        for _, topic in pairs:
            chat(published, "where is the pain", "pain smoke", learner=topic)
        author.post("add-checklist-items", topic=published.topics.get(name="Pain").pk)
        train_now(published)
        author.send("next-cards")
        run_waiting_jobs()

    def queries(page):
        with CaptureQueriesContext(connection) as captured:
            author.read(page)
        return len(captured)

    grow(4)
    small = {page: queries(page) for page in PAGES.split()}
    grow(20)

    assert {page: count for page in small if (count := queries(page)) > small[page] + 2} == {}
