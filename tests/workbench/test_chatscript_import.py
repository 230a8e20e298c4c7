import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from authoring.accounts.tokens import create_token
from authoring.base.errors import Refusal
from authoring.editing.characters import create_character, find_character
from authoring.editing.concepts import add_to_concept, edit_concept
from authoring.editing.facts import edit_pair
from authoring.editing.patterns import follow
from authoring.editing.questions import delete_questions, edit_question, fields_of
from authoring.editing.regrouping import merge_questions
from authoring.editing.responses import add_response
from authoring.editing.variants import add_variants, delete_variants
from authoring.exchange.copying import copy_character
from authoring.exchange.exporting import export_character
from authoring.exchange.files import File
from authoring.exchange.gather import gather_content, gather_dialogues
from authoring.exchange.importing import import_readings, preview_import, read_files
from authoring.exchange.package import ChecklistEntry
from authoring.history.undo import undo
from tests.clinic_project import PROJECT
from tests.workbench.conftest import QUESTIONS, create_annotated_patient, import_text

HABITS = "clinic/common/habits.top"
ANN = "clinic/ann/answers.tbl"


def bring(character, texts=PROJECT, *, bot=None, origin="clinic", run=import_readings):
    files = [File(path, text if isinstance(text, bytes) else text.encode(), origin) for path, text in texts.items()]
    return run(character, read_files(files, bot=bot, character=character), by=None)


def changed(*swaps):
    texts = dict(PROJECT)
    for old, new in swaps:
        assert any(old in text for text in texts.values()), old
        texts = {path: text.replace(old, new) for path, text in texts.items()}
    return texts


def zipped(texts=PROJECT):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for path, text in texts.items():
            archive.writestr(path, text)
    return SimpleUploadedFile("clinic.zip", data.getvalue())


def ask(character, text):
    return character.questions.get(text=text)


def answers(character, text):
    return [response.text for response in ask(character, text).response_class.responses.all()]


def edit(character, text, **typed):
    was = fields_of(ask(character, text))
    edit_question(ask(character, text), was | typed, was, by=None)


NO_SMOKING = ('#! are you a smoker\nu: DO_YOU_SMOKE (you *~2 [smoke ~leaf]) ^lookup("No.")\n', "")


@pytest.fixture
def ann(character):
    bring(character)
    return character


def test_a_project_comes_in_as_its_default_bot(character):
    outcome = bring(character)

    assert answers(character, "Do you drink") == ["A glass at weekends."]
    assert character.responses.get(text="A glass at weekends.").tags == ["Nod"]
    assert gather_content(character).facts == {"job": "baker"}
    assert ask(character, "How much").follows.get().previous.text == "Do you drink"
    assert any(notice.startswith("common/habits.top, line 5, column 1:") for notice in outcome.every_notice)


def test_files_beside_a_project_are_named_and_never_read_as_sheets(character):
    outcome = bring(character, PROJECT | {"clinic/q.csv": QUESTIONS, "clinic/x.xlsx": b"PK\0", "clinic/old.txt": '"'})

    assert not character.questions.filter(text="Where does it hurt?").exists()
    assert {"q.csv", "x.xlsx", "old.txt"} <= {notice.file for notice in outcome.located}


def test_a_sheet_chosen_with_scripts_is_imported_and_stray_notes_are_passed_over(character):
    outcome = bring(character, PROJECT | {"q.csv": QUESTIONS, "README.md": "Hi", "old.txt": "u: (hi) Hi."}, origin="")

    assert answers(character, "Where does it hurt?") == ["In my lower back."]
    assert answers(character, "Do you drink") == ["A glass at weekends."]
    assert sum("was ignored" in notice for notice in outcome.notices) == 2


def test_the_grading_table_is_the_checklist_and_survives_a_copy(ann, author):
    expected = [
        ChecklistEntry("Do you drink", "Social history", 1, ("How much",)),
        ChecklistEntry("Do you smoke", "Social history"),
    ]
    restored = create_character("Restored", owner=None)
    import_text(restored, all_json=export_character(ann, ".json"))

    for character in (ann, restored, copy_character(ann, "Copy", by=author.user)):
        assert gather_content(character).checklist == expected


@pytest.mark.parametrize(
    ("texts", "bot", "message"),
    [
        (PROJECT, "cy", "no bot named “cy”. It holds ann, bo"),
        ({"q.csv": QUESTIONS}, "ann", "no ChatScript file"),
        ({"a.top": "Dear diary"}, None, "may not be ChatScript"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(character, texts, bot, message):
    with pytest.raises(Refusal, match=message):
        bring(character, texts, bot=bot)


def test_importing_twice_changes_nothing_and_keeps_the_bot(character):
    bring(character, bot="bo")

    outcome = bring(character)

    assert (outcome.summary, outcome.action) == ("nothing new", None)
    assert answers(character, "Do you drink") == ["Never touch it."]


EVERY_CHANGE = (
    NO_SMOKING,
    ("A glass at weekends.", "Two glasses."),
    ("\\[ Nod \\] ", ""),
    ("#! do you ever have a beer", "#! any wine"),
    ("[drink ~tipple]", "[drink sip ~tipple]"),
    ("(beer wine ~spirits)", "(beer cider ~spirits)"),
    ("concept: ~leaf (cigar pipe)", "concept: ~brew (tea)"),
    ("$job = baker", "$job = null"),
    ("replace: alchol alcohol", ""),
    ("u: YOUR_JOB", "u: ANY_PETS (pet) A cat.\nu: YOUR_JOB"),
    ("topic: ~work", "topic: ~life"),
)


def test_a_changed_project_gives_what_a_fresh_import_would_and_is_undone_whole(ann, author):
    before, fresh = gather_content(ann), create_character("Fresh", owner=None)
    bring(fresh, changed(*EVERY_CHANGE))

    outcome = bring(ann, changed(*EVERY_CHANGE))

    ours, theirs = gather_content(ann), gather_content(fresh)
    assert (set(ours.questions), set(ours.responses)) == (set(theirs.questions), set(theirs.responses))
    assert {c.name: set(c.members) for c in ours.concepts} == {c.name: set(c.members) for c in theirs.concepts}
    for part in ("facts", "replacements", "checklist"):
        assert getattr(ours, part) == getattr(theirs, part)
    assert set(ann.topics.values_list("name")) == set(fresh.topics.values_list("name"))
    assert "Question: Do you smoke" in outcome.gone
    assert bring(ann, changed(*EVERY_CHANGE)).action is None
    undo(outcome.action, by=author.user)
    assert gather_content(ann) == before
    assert bring(ann).action is None


def test_a_preview_changes_nothing(ann):
    before = gather_content(ann)

    assert bring(ann, changed(*EVERY_CHANGE), run=preview_import).removed["question"] == 1
    assert gather_content(ann) == before


def test_an_edit_stays_and_a_clash_is_reported(ann):
    edit(ann, "Do you drink", answer="Only at weddings.")
    delete_variants(ann, list(ask(ann, "Do you drink").variants.all()), by=None)
    assert bring(ann).action is None

    outcome = bring(ann, changed(("A glass at weekends.", "Two glasses."), ("[drink ~tipple]", "[sip ~tipple]")))

    assert answers(ann, "Do you drink") == ["Only at weddings."]
    assert "sip" in ask(ann, "Do you drink").pattern
    assert not ask(ann, "Do you drink").variants.exists()
    assert outcome.kept == ["Your response for “Do you drink” is kept. The file now has “Two glasses.”."]


def test_a_deleted_question_stays_deleted_with_all_that_names_it(ann):
    delete_questions(ann, [ask(ann, "Do you drink")], by=None)

    outcome = bring(
        ann, changed(("A glass at weekends.", "Two."), ("   a: HOW_MUCH", "   a: WHEN (when) Late.\n   a: HOW_MUCH"))
    )

    assert not ann.questions.filter(text="Do you drink").exists()
    assert not ann.responses.filter(text="Two.").exists()
    assert answers(ann, "When") == ["Late."]
    assert "stays deleted" in outcome.kept[0]


def test_changes_follow_renamed_questions_concepts_and_facts(ann):
    edit(ann, "Do you drink", question="Any alcohol?")
    edit_concept(ann.concepts.get(key="tipple"), {"name": "booze"}, {"name": "tipple"}, by=None)
    edit_pair(ann.facts.get(), {"name": "trade", "value": "baker"}, {"name": "job", "value": "baker"}, by=None)
    assert bring(ann).action is None

    swaps = ("weekends", "dinner"), ("[drink ~tipple]", "[sip ~tipple]"), ("beer wine", "ale wine"), ("baker", "cook")
    outcome = bring(ann, changed(*swaps, ("I am a $job", "I work as a $job")))

    assert answers(ann, "Any alcohol?") == ["A glass at dinner."]
    assert "[sip ~booze]" in ask(ann, "Any alcohol?").pattern
    assert ann.concepts.get(key="booze").members == ["wine", "~spirits", "ale"]
    assert not ann.concepts.filter(key="tipple").exists()
    assert gather_content(ann).facts == {"trade": "cook"}
    assert answers(ann, "Your job") == ["I work as a {trade}."]
    assert outcome.kept == []


def test_a_merge_stays_and_new_samples_follow_it(ann):
    merge_questions([ask(ann, "Do you smoke")], into=ask(ann, "Do you drink"), by=None)

    bring(ann, changed(("#! are you a smoker", "#! are you a smoker\n#! any cigars"), ('"No."', '"Yes."')))

    assert not ann.questions.filter(text="Do you smoke").exists()
    assert ask(ann, "Do you drink").variants.filter(text="any cigars").exists()
    assert answers(ann, "Do you drink") == ["A glass at weekends."]


@pytest.mark.parametrize(
    "work",
    [
        lambda ann: add_variants(ask(ann, "Do you smoke"), ["any tobacco"], by=None),
        lambda ann: edit(ann, "Do you smoke", answer="I gave up."),
        lambda ann: edit(ann, "Do you smoke", question="Do you smoke", topic="Lungs"),
        lambda ann: import_text(ann, d_csv="dialogue,text,question\n1,cigs?,Do you smoke"),
    ],
)
def test_a_dropped_question_that_was_worked_on_is_kept_with_its_answer(ann, work):
    work(ann)
    before = answers(ann, "Do you smoke")

    outcome = bring(ann, changed(NO_SMOKING, ("concept: ~leaf (cigar pipe)", "")))

    assert answers(ann, "Do you smoke") == before
    assert ann.concepts.filter(key="leaf").exists()
    assert "no longer has the question “Do you smoke”" in outcome.kept[0]


def test_new_responses_never_overwrite_the_authors(ann):
    for text in ("Nope.", "Not me."):
        add_response(ask(ann, "Do you smoke").response_class, text, {}, by=None)
    add_to_concept(ann, "tipple", "mead", by=None)

    bring(ann, changed(('^lookup("No.")', "[No.] [Never.]"), ("beer wine", "wine")))

    assert answers(ann, "Do you smoke") == ["No.", "Nope.", "Not me.", "Never."]
    assert ann.concepts.get(key="tipple").members == ["wine", "~spirits", "mead"]


def test_a_first_import_replaces_an_answer_rather_than_take_turns_with_it(character):
    import_text(character, q_csv="question,answer\nDo you smoke,Ten a day.")

    assert bring(character).replaced[-1][1:] == ("Ten a day.", "No.")
    assert answers(character, "Do you smoke") == ["No."]


def test_one_changed_file_is_read_among_the_rest_of_its_project(ann):
    outcome = bring(ann, {"habits.top": changed(NO_SMOKING)[HABITS]}, origin="")

    assert outcome.removed["question"] == 1
    assert answers(ann, "Do you drink") == ["A glass at weekends."]
    assert answers(ann, "Your job") == ["I am a {job}."]
    with pytest.raises(Refusal, match=r"could be a new version of ann/answers\.tbl or bo/answers\.tbl"):
        bring(ann, {"answers.tbl": PROJECT[ANN]}, origin="")


def test_a_file_gone_from_the_folder_is_removed_and_an_unrelated_one_removes_nothing(ann):
    assert not +bring(ann, {"pets.top": "topic: ~pets ()\nu: ANY_PETS (pet) A cat."}, origin="").removed

    bring(ann, {path: text for path, text in PROJECT.items() if not path.endswith("work.top")})

    assert set(ann.questions.values_list("text", flat=True)) == {"Do you drink", "How much", "Do you smoke", "Any pets"}


def test_an_exported_top_file_reads_back_the_same(character):
    demo = create_annotated_patient()
    script = export_character(demo, "demo.top")

    bring(character, {"demo.top": script}, origin="")

    ours, theirs = gather_content(character), gather_content(demo)
    for part in ("questions", "responses", "concepts"):
        assert set(getattr(ours, part)) == set(getattr(theirs, part))
    assert ours.facts == theirs.facts
    assert bring(demo, {"demo.top": script}, origin="").is_empty


def test_the_page_previews_any_bot_and_imports_each(author, character):
    page = author.post("preview-import", files=[zipped()])

    assert all(words in page.text for words in ("has 2 bots", "add 4 questions", "Line 5, column 1", "Mr Lee (bo)"))
    assert "Mr Lee (ann)" in author.post("import-job", page.context["job"].pk, bot="bo").text
    assert not character.questions.exists()
    author.confirm(page, "all", bot="ann")
    assert answers(character, "Do you drink") == ["A glass at weekends."]
    assert answers(find_character("Mr Lee (bo)"), "Do you drink") == ["Never touch it."]


def test_importing_each_bot_never_writes_to_a_strangers_character(author, character, owner):
    theirs = create_character("Mr Lee (bo)", owner=owner.user)

    author.confirm(author.post("preview-import", files=[zipped()]), "all")

    assert not theirs.questions.exists()
    assert author.user.memberships.get(character__name=theirs.name).character.questions.exists()


def test_the_api_imports_a_bot_and_exports_it(character, owner):
    api = Client(headers={"Authorization": f"Bearer {create_token(character, 'course', 'full', by=owner.user)}"})

    result = api.post("/api/import?bot=bo", {"files": [zipped()]}).json()

    assert (result["added"]["question"], result["bots"]) == (4, ["ann", "bo"])
    assert b"Never touch it." in api.get("/api/export?format=top").content


PIECES = [
    b"topic: ~t ()",
    b"u: A (a) x",
    b"u: a (~c) ^reuse(A)",
    b"a: ()",
    b"concept: ~c (~c \0 !x)",
    b"#! ",
    b"\n",
    b"[",
]


@settings(derandomize=True, max_examples=60, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from(PIECES) | st.binary(max_size=4), max_size=12).map(b" ".join))
def test_any_bytes_are_refused_or_imported_once(character, data):
    try:
        bring(character, {"any.top": data}, origin="")
    except Refusal as refusal:
        assert str(refusal).startswith("any.top")
    else:
        assert bring(character, {"any.top": data}, origin="").action is None


@pytest.mark.parametrize("asked", ["Do you smoke,Your job", "Your job,Do you smoke"])
def test_a_dropped_question_that_is_one_of_a_turns_two_is_kept(ann, asked):
    import_text(ann, d_csv=f"dialogue,text,question,second_question\n1,cigs at work?,{asked}")

    bring(ann, changed(NO_SMOKING))

    assert gather_dialogues(ann)[0].turns[0].labels[0].questions == tuple(asked.split(","))


def test_a_dropped_question_that_an_author_made_another_follow_is_kept(ann):
    follow(ask(ann, "Your job"), ask(ann, "Do you smoke"), by=None)

    bring(ann, changed(NO_SMOKING))

    assert ask(ann, "Your job").follows.get().previous.text == "Do you smoke"
