import pytest

from authoring.base.errors import Refusal
from authoring.dialogues.models import Turn
from authoring.editing.questions import fields_of
from authoring.editing.topics import rename_topic
from authoring.editing.variants import edit_variant
from authoring.exchange.exporting import export_character
from tests.workbench.conftest import DIALOGUES, QUESTIONS, import_text


@pytest.fixture
def site(patient):
    return patient.questions.get(text="Where does it hurt?")


@pytest.fixture
def onset(patient):
    return patient.questions.get(text="When did it start?")


def variants(question):
    return [variant.text for variant in question.variants.all()]


def form(question, /, **changes):
    shown = fields_of(question)
    return shown | {f"was_{name}": value for name, value in shown.items()} | changes


def current(question):
    return fields_of(question.character.questions.get(pk=question.pk))


def test_typing_an_answer_makes_its_class_and_response(character, author):
    author.post("add-question", question="Any rash?", answer="No rash.", topic="Skin")

    assert fields_of(character.questions.get()) == {"question": "Any rash?", "topic": "Skin", "answer": "No rash."}
    assert character.actions.get().author == author.user


@pytest.mark.parametrize("text", ["where  DOES it hurt? ", "", "(Out of scope)", "x" * 601])
def test_a_twin_or_unusable_question_is_refused(patient, author, text):
    assert author.post("add-question", question=text).status_code == 422
    assert patient.questions.count() == 5


def test_a_pasted_list_adds_each_new_wording_once(site, author):
    author.post("add-variants", site.pk, variants="1. point to it\r\n\n- Point  to it\n• is it here\nWHERE IS THE PAIN")

    assert variants(site)[3:] == ["point to it", "is it here"]


def test_a_wording_under_two_questions_is_flagged_and_allowed(site, onset, author):
    assert "Where does it hurt?" in author.post("check-wordings", onset.pk, variants="Where is the pain?").text

    author.post("add-variants", onset.pk, variants="Where is the pain?")

    assert "Also a wording of" in author.read("question", onset.pk)
    assert "When did it start?" in author.read("questions", show="shared")
    author.post("change-variant", onset.variants.last().pk, accept="")
    assert "Also a wording of" not in author.read("question", onset.pk)


def test_two_people_who_edit_one_answer_are_told_and_neither_loses_text(site, author, owner):
    mine, theirs = form(site, answer="In my knee."), form(site, answer="In my hip.")
    owner.post("save-question", site.pk, **theirs)

    clash = author.post("save-question", site.pk, **mine)

    assert (clash.status_code, clash.json()["current"]) == (409, {"answer": "In my hip."})
    assert current(site)["answer"] == "In my hip."
    author.post("save-question", site.pk, **mine | {"was_answer": "In my hip."})
    assert current(site)["answer"] == "In my knee."
    author.undo()
    assert current(site)["answer"] == "In my hip."


def test_two_people_who_edit_different_fields_both_keep_theirs(site, author, owner):
    mine, theirs = form(site, answer="In my knee."), form(site, topic="Complaint")
    owner.post("save-question", site.pk, **theirs)
    author.post("save-question", site.pk, **mine)

    assert current(site) == {"question": "Where does it hurt?", "topic": "Complaint", "answer": "In my knee."}


def test_a_merge_takes_variants_and_annotations_along(site, onset, author):
    author.merge(onset.pk, site.text)

    assert {"When did it start?", "when did the pain begin"} < set(variants(site))
    assert site.annotations.count() == 3
    assert current(site)["answer"] == "In my lower back."


def test_importing_the_old_sheets_again_does_not_undo_a_merge_or_rename(patient, site, onset, author):
    author.merge(onset.pk, site.text)
    author.post("save-question", site.pk, **form(site, question="Where is it?"))

    assert import_text(patient, questions_csv=QUESTIONS, dialogues_csv=DIALOGUES).is_empty


def test_a_split_takes_the_ticked_variants_and_turns(patient, site, author):
    author.post("regroup", site.pk, do="split", to="Is it sore?", ticked=["which part hurts", "where is it sore"])

    new = patient.questions.get(text="Is it sore?")
    assert (variants(new), new.annotations.count(), new.topic) == (["which part hurts"], 2, site.topic)
    assert not site.annotations.exists()


def test_a_bulk_action_can_cover_every_match(patient, author):
    author.post("bulk-questions", do="topic", topic="Lifestyle", everything="q=do+you")

    assert {q.text for q in patient.questions.filter(topic__name="Lifestyle")} >= {"Do you smoke?", "Do you drink?"}
    assert patient.questions.get(text="Where does it hurt?").topic.name == "Pain"


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ({"q": "SMOKER"}, "Do you smoke?"),
        ({"q": "fridays"}, "Do you drink?"),
        ({"show": "unanswered"}, "Any allergies?"),
    ],
)
def test_the_list_searches_variants_and_answers(patient, author, query, found):
    assert [question.text for question in author.get("questions", **query).context["questions"]] == [found]


CHANGES = {
    "edit": lambda author, site, onset: author.post(
        "save-question", site.pk, **form(site, question="Where?", answer="")
    ),
    "delete": lambda author, site, onset: author.post("delete-question", site.pk),
    "merge": lambda author, site, onset: author.post(
        "bulk-questions", do="merge", ticked=[site.pk, onset.pk], confirmed=site.pk
    ),
    "split": lambda author, site, onset: author.post(
        "regroup", site.pk, do="split", to="New", ticked="where is it sore"
    ),
    "move": lambda author, site, onset: author.post("regroup", site.pk, do="move", to=onset, ticked="which part hurts"),
    "delete a variant": lambda author, site, onset: author.post("change-variant", site.variants.first().pk, delete=""),
    "delete a topic": lambda author, site, onset: author.post("change-topic", site.topic_id, delete=""),
    "join topics": lambda author, site, onset: author.post(
        "change-topic", site.topic_id, name="habits", was_name="Pain"
    ),
    "error rate": lambda author, site, onset: author.post("set-error-rate", percent=10),
    "import": lambda author, site, onset: import_text(
        site.character, a_csv="question,answer\nDo you smoke?,Yes.\nNew,Hm.", b_csv="dialogue,text,question\n9,hi,New"
    ),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_can_be_undone_and_redone_exactly(patient, site, onset, author, change):
    author.post("add-checklist-items", topic=site.topic_id)
    author.post("pin-check", onset.pk, text="since when")
    before = export_character(patient, ".json")
    CHANGES[change](author, site, onset)
    after = export_character(patient, ".json")
    assert after != before

    author.undo()
    assert export_character(patient, ".json") == before
    author.undo()
    assert export_character(patient, ".json") == after


def test_an_undo_never_sweeps_away_later_work(character, author, owner):
    author.post("add-question", question="Any rash?")
    addition = character.actions.get()
    owner.post("add-variants", character.questions.get().pk, variants="any spots")

    assert "later changes build on it" in author.undo(addition).json()["message"]
    assert variants(character.questions.get()) == ["any spots"]


def test_a_variant_cannot_come_back_to_a_deleted_question(patient, site, author):
    author.post("change-variant", site.variants.first().pk, delete="")
    deletion = patient.actions.first()
    author.post("delete-question", site.pk)

    assert author.undo(deletion).status_code == 422


def test_an_annotator_cannot_undo_an_authors_edit(site, author, annotator):
    author.post("add-variants", site.pk, variants="point to it")

    assert annotator.undo().status_code == 403


def test_markup_in_a_question_stays_text(character, author):
    author.post("add-question", question="<script>alert(1)</script>", answer="<img src=x>", topic='"><b>')
    question = character.questions.get()

    for page in (author.read("questions"), author.read("question", question.pk), author.read("history")):
        assert "&lt;script&gt;" in page
        assert not any(markup in page for markup in ("<script>alert", "<img src=x", '"><b>'))


def test_a_copy_keeps_variants_and_leaves_dialogues(patient, author):
    author.post("copy-character", name="Mrs Lee")

    copy = patient.copies.get()
    assert variants(copy.questions.get(text="Where does it hurt?"))[-2:] == ["which part hurts", "where is it sore"]
    assert not copy.dialogues.exists()
    assert copy.memberships.get().user == author.user


def test_a_bulk_action_on_a_search_that_finds_nothing_is_refused(patient, author):
    assert author.post("bulk-questions", do="merge", everything="q=nothing+like+it").status_code == 422


def test_an_empty_bullet_in_a_pasted_list_is_passed_over(site, author):
    author.post("add-variants", site.pk, variants="- point to it\n- \n-\n2. \n3. and where")

    assert variants(site)[3:] == ["point to it", "and where"]


def test_the_history_holds_no_character_that_a_database_would_refuse(patient, author):
    author.post("add-question", question="Any\0 rash?")

    assert patient.actions.first().summary == "Added the question “Any rash?”"


def test_editing_what_someone_has_just_deleted_is_refused(site):
    variant, topic = site.variants.first(), site.topic
    site.variants.all().delete()
    site.character.topics.all().delete()

    with pytest.raises(Refusal, match="just deleted or merged “where is the pain”"):
        edit_variant(variant, {"variant": "where"}, {"variant": variant.text}, by=None)
    with pytest.raises(Refusal, match="just deleted or merged “Pain”"):
        rename_topic(topic, {"name": "Ache"}, {"name": topic.name}, by=None)


def test_the_list_counts_a_questions_turns_as_its_editor_does(site, author, annotator):
    annotator.send("decide", turns=[each.turn_id for each in site.annotations.all()], questions=[site.pk])
    other = Turn.objects.get(text="ever drink wine")
    annotator.send("decide", turns=[other.pk], questions=[site.character.questions.last().pk, site.pk])

    assert author.get("questions").context["questions"].get(pk=site.pk).turn_count == 3
    assert author.get("question", site.pk).context["turn_count"] == 3
