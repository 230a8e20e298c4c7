from pathlib import Path

import pytest

from authoring.accounts.models import Role
from authoring.accounts.tokens import create_token
from authoring.assessment.models import ChecklistItem
from authoring.base.errors import Refusal
from authoring.editing.characters import create_character
from authoring.editing.script import script_fields, script_lines
from authoring.editing.variants import add_variants
from authoring.exchange.copying import copy_character
from authoring.exchange.exporting import export_character
from authoring.exchange.files import File
from authoring.exchange.gather import gather_content
from authoring.exchange.importing import read_files
from authoring.exchange.samples import SAMPLES, create_sample
from authoring.stations.gaps import gaps_of
from authoring.stations.values import bank_for, bank_name
from authoring.training.snapshot import take_snapshot
from authoring.worker.retraining import train_now
from tests.workbench.conftest import DIALOGUES, QUESTIONS, Member, chat, import_text

SCRIPT = """# A cough

## Instructions to the candidate
Take a history.

## Instructions to the actor
### HPC
- Opening line: “I have a nasty cough.” [coughs]
- Onset: You have had it for two days.
- Sputum: green, {lots}
### Social history
- Smoking: He smokes ten a day.
- Alcohol: “I never drink.”

## Diagnosis
Pneumonia

## Mark scheme
- Onset (2 marks)
- Asks about fever
- Washes hands
"""


@pytest.fixture
def scripted(character):
    import_text(character, case_md=SCRIPT)
    character.refresh_from_db()
    return character


def answers(character):
    return {line.passage.label if line.passage else line.question.text: line.answer for line in script_lines(character)}


def line(character, label):
    return character.passages.get(kind="line", label=label)


def save(author, was=None, **changes):
    shown = was or script_fields(author.character)
    return author.post("script", **shown | {f"was_{name}": text for name, text in shown.items()} | changes)


def test_lines_become_questions_and_responses(scripted):
    corpus = take_snapshot(scripted).corpus

    onset = corpus.questions[1]
    [reply] = [each for each in corpus.responses if each.response_class == onset.response_class]
    assert (corpus.bank, scripted.description, onset.label, onset.topic) == (
        "history",
        "Take a history.",
        "Onset",
        "HPC",
    )
    assert (reply.text, reply.intention.topic, reply.intention.focus) == (
        "I have had it for two days.",
        "cough",
        ("onset",),
    )
    assert {"Pneumonia", "Smoking: He smokes ten a day."} <= set(corpus.withheld)
    assert [(item.question.text, item.weight) for item in ChecklistItem.objects.all()] == [
        (onset.text, 2),
        ("Have you had a fever?", 1),
    ]


def test_the_patient_says_its_lines_and_neither_says_nor_denies_the_rest(scripted, settings):
    settings.ENCODER = ""
    train_now(scripted)

    asked = ["when did the cough start", "any rash?", "do you smoke?", "have you got pneumonia?"]
    onset, rash, smoking, diagnosis = (each.reply for each in chat(scripted, *asked)[1])

    assert (onset, rash) == ("I have had it for two days.", "No, nothing like that.")
    assert not any(word in f"{smoking} {diagnosis}" for word in ("No,", "smokes", "neumonia"))


def test_an_import_is_undone_whole(scripted, author):
    author.undo()

    assert (scripted.questions.count(), scripted.passages.count(), bank_name(scripted)) == (0, 0, "")


def test_a_revised_script_changes_only_what_it_changed(scripted, author):
    alcohol, onset, sputum = (line(scripted, label).question for label in ("Alcohol", "Onset", "Sputum"))
    save(author, **{f"answer-{alcohol.pk}": "Not a drop.", f"question-{onset.pk}": "Since when?"})
    save(author, **{f"label-{line(scripted, 'Opening line').pk}": "Opener"})
    revised = SCRIPT.replace("two days", "a week").replace("- Sputum: green, {lots}", "- Wheeze: “I whistle.”")

    import_text(scripted, other_name_md=revised.replace("(2 marks)", "(3 marks)").replace("Pneumonia", "Asthma"))

    assert answers(scripted).items() >= {"Onset": "I have had it for a week.", "Alcohol": "Not a drop."}.items()
    assert (line(scripted, "Onset").question.text, line(scripted, "Onset").question.uid) == ("Since when?", onset.uid)
    assert list(answers(scripted))[2] == "Wheeze" and not scripted.questions.filter(pk=sputum.pk).exists()
    assert "Opener" in answers(scripted)
    assert ChecklistItem.objects.get(question=onset).weight == 3
    assert scripted.passages.get(kind="diagnosis").text == "Asthma"


def test_a_dropped_line_keeps_the_wordings_that_it_was_taught(scripted, author):
    alcohol = line(scripted, "Alcohol").question
    add_variants(alcohol, ["any booze"], by=author.user)

    outcome = import_text(scripted, case_md=SCRIPT.replace("- Alcohol: “I never drink.”", ""))

    assert (alcohol.variants.count(), answers(scripted)[alcohol.text]) == (1, "")
    assert "has left the script" in outcome.kept[0]


def test_a_long_addition_imported_twice_removes_nothing(scripted):
    more = "".join(f"Pet {number}: “I keep {number} pigeons.”\n" for number in range(9))
    import_text(scripted, more_md=more)

    assert import_text(scripted, more_md=more).summary == import_text(scripted, case_md=SCRIPT).summary == "nothing new"


def test_an_exported_script_of_notes_imports_as_it_was(character):
    import_text(character, case_txt=(Path(__file__).parents[1] / "scripts" / "chest-pain.txt").read_bytes())
    character.refresh_from_db()

    assert import_text(character, case_md=export_character(character, ".md")).summary == "nothing new"


def test_a_short_script_adds_and_removes_nothing(scripted):
    before = answers(scripted)

    import_text(scripted, more_md="Pets: “I keep pigeons.”")

    assert answers(scripted) == before | {"Pets": "I keep pigeons."}
    assert scripted.passages.filter(kind="diagnosis").exists() and ChecklistItem.objects.count() == 2


@pytest.mark.parametrize("ending", ["md", "json"])
def test_an_export_is_the_same_case(scripted, ending):
    exported, other = {f"case_{ending}": export_character(scripted, f".{ending}")}, create_character("B", owner=None)

    import_text(other, **exported)

    other.refresh_from_db()
    assert export_character(other, ".md").decode() == export_character(scripted, ".md").decode()
    assert import_text(scripted, **exported).summary == import_text(scripted, case_md=SCRIPT).summary == "nothing new"


def test_a_copy_keeps_the_script_and_the_bank(scripted, author):
    copy = copy_character(scripted, "Copy", by=author.user)

    assert (bank_name(copy), gather_content(copy).passages) == ("history", gather_content(scripted).passages)


def test_a_sheet_stays_a_sheet_and_a_folder_holds_no_script(character):
    import_text(character, sheet_txt="My case\nquestion\tanswer\nSite: where?\tHere.")

    assert (character.questions.get().text, bank_name(character)) == ("Site: where?", "")
    with pytest.raises(Refusal, match="not from within a folder"):
        read_files([File("case/script.md", SCRIPT.encode(), "case")])


def test_the_preview_changes_nothing_and_its_corrections_are_imported(character, author):
    address = author.post("bring-script", text=SCRIPT)["HX-Redirect"]
    page = author.client.get(address)
    places = {
        step.entry.label: place for place, step in enumerate(page.context["plan"].steps) if step.entry.role == "line"
    }
    assert "When did the cough start?" in page.text and not character.questions.exists()

    corrections = {
        f"question-{places['Onset']}": "How long has it been?",
        f"words-{places['Sputum']}": "I bring up green stuff.",
        "ticked": places["Smoking"],
        f"role-{places['Alcohol']}": "",
        f"shown-role-{places['Alcohol']}": "line",
    }
    author.client.post(address, corrections)

    assert line(character, "Onset").question.text == "How long has it been?"
    assert answers(character).items() >= {"Sputum": "I bring up green stuff.", "Smoking": "I smoke ten a day."}.items()
    assert "Alcohol" not in answers(character) and character.jobs.count() == 1
    assert author.client.post(address, corrections).status_code == 422


def test_a_flag_goes_when_the_line_is_reworded_or_let_stand(scripted, author):
    assert [each.flag for each in script_lines(scripted) if each.flag] == ["terse", "third person"]

    save(author, adopt=line(scripted, "Smoking").pk, settle=line(scripted, "Sputum").pk)

    assert answers(scripted)["Smoking"] == "I smoke ten a day."
    assert not any(each.flag for each in script_lines(scripted))


def test_two_authors_edit_one_script(scripted, author, owner):
    shown = script_fields(scripted)
    onset, alcohol = (f"answer-{line(scripted, label).question_id}" for label in ("Onset", "Alcohol"))
    save(owner, **{onset: "Since Friday."})

    assert "Since Friday." in save(author, shown, **{onset: "Since Monday."}).json()["message"]
    save(author, shown, **{alcohol: "Rarely."})
    assert answers(scripted).items() >= {"Onset": "Since Friday.", "Alcohol": "Rarely."}.items()


def test_a_line_and_a_passage_are_added_by_hand(scripted, author):
    author.post("add-line", heading="HPC", label="Severity", words="It is dreadful.")
    author.post("add-passage", kind="finding", text="Crackles")

    assert "How bad is the cough" in script_lines(scripted)[3].question.text
    assert "Crackles" in take_snapshot(scripted).corpus.withheld and "Crackles" in author.read("script")
    assert author.post("add-line", heading="", label="Do you drink alcohol?", words="Yes.").status_code == 422


def test_answering_a_gap_takes_it_off_the_list(scripted, author):
    gap = gaps_of(scripted)[0]
    assert gap.question in author.read("unanswered")

    author.post("unanswered", **{"answer-a": "Well now.", "question-a": gap.question, "subject-a": gap.subject})

    assert answers(scripted)[gap.question] == "Well now." and gap not in gaps_of(scripted)


def test_a_default_reply_is_changed_and_put_back(scripted, author, settings):
    settings.ENCODER, shipped = "", "No, nothing like that."
    author.post("default-replies", **{"(deny)": "Nope.", "was_(deny)": shipped})
    train_now(scripted)

    assert chat(scripted, "any rash?")[1][0].reply == "Nope."
    author.post("default-replies", **{"(deny)": "", "was_(deny)": "Nope."})
    assert not scripted.response_classes.filter(key="(deny)").exists()


def test_an_addition_reaches_its_authors_own_patients_and_no_others(scripted, owner, author):
    hers, his = create_character("Hers", owner=owner.user), create_character("His", owner=Member("bo", scripted).user)
    his.memberships.create(user=owner.user, role=Role.AUTHOR)

    owner.post("bank", name="Diarrhoea", names="the zoomies", share="on")
    author.post("bank", name="zorvaxa", parent="antibiotics", share="on")

    def known(character):
        return bank_for(character).frame("any zoomies or the zoomies or zorvaxa?").subjects

    assert (known(scripted), known(hers), known(his)) == (("diarrhoea", "zorvaxa"), ("diarrhoea",), ())
    assert author.post("bank", name="x", parent="no such thing").status_code == 422


def test_a_learners_wording_enters_the_bank_only_when_ticked(character, owner):
    import_text(character, questions_csv=QUESTIONS, dialogues_csv=DIALOGUES)
    owner.post("use-bank", on="")
    [wording] = [each for each in owner.get("bank").context["lendable"] if each.text == "do you smoke at all"]
    assert take_snapshot(character).corpus.bank_extension == ()

    owner.post("lend-wordings", ticked=wording.key)

    assert [entry.wordings for entry in take_snapshot(character).corpus.bank_extension] == [("do you smoke at all",)]


def test_the_api_takes_a_script_as_text(character, owner, client):
    headers = {"Authorization": f"Bearer {create_token(character, 'test', 'full', by=owner.user)}"}

    reply = client.post("/api/import", {"script": SCRIPT}, headers=headers).json()

    assert reply["added"]["question"] == 6 and any("third person" in notice for notice in reply["notices"])
    assert client.post("/api/import", {"script": SCRIPT, "bank": "other"}, headers=headers).status_code == 422


def test_a_patient_started_from_the_bank_has_nobodys_facts(owner):
    page = owner.client.post("/characters/", {"name": "New", "start": "bank"}, follow=True)

    new = page.wsgi_request.character
    assert (bank_name(new), new.questions.count(), new.responses.count()) == ("history", 0, 0)
    assert "What brings you in today?" in page.text


@pytest.mark.parametrize("key", SAMPLES)
def test_a_sample_is_all_in_its_patients_words(key):
    sample = create_sample(key)

    assert all(each.answer and not each.flag for each in script_lines(sample))
    assert import_text(sample, again_md=export_character(sample, ".md")).summary == "nothing new"
