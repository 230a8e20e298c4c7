import json

import pytest

from authoring.base.wording import join_list, split_list
from authoring.content.hierarchy import Hierarchy
from authoring.editing.concepts import add_to_concept
from authoring.editing.suggestions import suggest_members
from authoring.exchange.gather import gather_content
from authoring.worker.retraining import train_now
from ranking import load_encoder
from tests.workbench.conftest import chat, create_annotated_patient, import_text


@pytest.fixture
def concepts(patient, author):
    author.post("add-concept", name="Drug", words="medicine")
    author.post("add-concept", name="pill", words="tablet", under="drug")
    author.post("add-concept", name="opioid", words="codeine; morphine\nfentanyl patch", under="~pill")
    return lambda name: patient.concepts.get(key=name)


def archive(**concepts):
    entries = [{"name": name, "members": members} for name, members in concepts.items()]
    return json.dumps({"bedside_format": 1, "character": {"concepts": entries}})


def test_a_concept_shows_all_that_it_holds_less_its_exclusions(author, concepts):
    author.post("save-concept", concepts("pill").pk, words="tablet, !codeine", was_words="tablet")

    assert "fentanyl patch, medicine, morphine, tablet" in author.read("concept", concepts("drug").pk)
    assert "codeine, fentanyl patch, morphine" in author.read("concept", concepts("opioid").pk)


def test_a_list_reads_back_as_it_is_shown():
    items = ["1,000", "a; b", "hard cider", 'the "blues"']

    assert split_list(join_list(items)) == items


def test_two_authors_words_are_both_kept(author, owner, concepts):
    author.post("save-concept", concepts("pill").pk, words="tablet, capsule", was_words="tablet")
    owner.post("save-concept", concepts("pill").pk, words="lozenge", was_words="tablet")

    assert concepts("pill").members == ["~opioid", "capsule", "lozenge"]


def test_a_concept_moves_and_may_have_several_parents(author, concepts):
    author.post("add-concept", name="controlled")
    author.post("move-concept", concepts("opioid").pk, under="controlled")
    assert "2 parents" in author.read("concepts")

    author.post("move-concept", concepts("opioid").pk, out_of="pill", under="drug")

    assert [concepts(name).members for name in ("pill", "drug", "controlled")] == [
        ["tablet"],
        ["medicine", "~pill", "~opioid"],
        ["~opioid"],
    ]


@pytest.mark.parametrize(
    ("view", "name", "form"),
    [
        ("move-concept", "drug", {"under": "opioid"}),
        ("save-concept", "opioid", {"words": "~drug"}),
        ("save-concept", "opioid", {"exclusions": "~drug"}),
    ],
)
def test_a_cycle_is_refused_with_its_path(author, patient, concepts, view, name, form):
    before = gather_content(patient)

    response = author.post(view, concepts(name).pk, **form)

    assert "opioid → drug → pill → opioid" in response.json()["message"]
    assert gather_content(patient) == before


@pytest.mark.parametrize("form", [{"name": "/?"}, {"name": "x", "words": "~nothing"}, {"name": "x", "words": "?!"}])
def test_what_could_never_match_is_refused(author, patient, form):
    assert author.post("add-concept", **form).status_code == 422
    assert not patient.concepts.exists()


def test_an_imported_cycle_is_reported_and_loses_the_imported_link(patient, concepts):
    for _ in range(2):
        outcome = import_text(patient, a_json=archive(drug=["~a"], a=["~drug", "x"]))
        assert "go round" in outcome.notices[0]
    import_text(patient, a_json=archive(pill=["~drug"]))

    assert outcome.action is None
    assert concepts("pill").members == ["tablet", "~opioid"]
    assert concepts("drug").members == ["medicine", "~pill", "~a"]
    assert concepts("a").members == ["x"]


def test_a_rename_is_followed_and_undone_whole(author, patient, concepts):
    question = patient.questions.first()
    author.post("save-pattern", question.pk, pattern="(_~pill *~3 ~pills !~Pill)")
    author.post("facts", name="treatment", value="~pill")
    before = gather_content(patient)

    author.post("save-concept", concepts("pill").pk, name="Oral drug", was_name="pill")

    assert patient.questions.first().pattern == "(_~oral_drug *~3 ~pills !~oral_drug)"
    assert concepts("drug").members == ["medicine", "~oral_drug"]
    assert patient.facts.get().value == "~oral_drug"
    author.undo()
    assert gather_content(patient) == before


def test_deleting_keeps_the_concepts_inside_and_names_the_patterns_left(author, patient, concepts):
    author.post("save-pattern", patient.questions.first().pk, pattern="~pill")

    author.post("delete-concept", concepts("pill").pk)

    assert [row.name for row in Hierarchy(patient).roots()] == ["drug", "opioid"]
    assert concepts("drug").members == ["medicine"]
    assert "still named in 1 pattern" in patient.actions.first().summary


def test_a_cycle_that_an_undo_closes_stays_in_sight(author, patient, concepts):
    author.post("move-concept", concepts("pill").pk, out_of="drug")
    taken_out = patient.actions.first()
    author.post("move-concept", concepts("drug").pk, under="pill")

    author.undo(taken_out)

    assert "Words of drug" in author.read("concepts")


def test_search_finds_names_and_words(author, concepts):
    assert "Words of opioid" in author.read("concepts", q="MORPH")
    assert "Words of drug" not in author.read("concepts", q="pill")


def test_a_tangled_hierarchy_gives_a_page_of_bounded_size(author, character):
    layers = {f"c{level}_{n}": [f"~c{level + 1}_{m}" for m in range(10)] for level in range(30) for n in range(10)}
    import_text(character, a_json=archive(**layers))

    assert author.read("concepts").count('class="branch"') < 600
    assert "Words of c8_9" in author.read("concepts", under=character.concepts.get(key="c7_0").pk)


def test_a_concept_lists_the_questions_that_it_touches(author, patient):
    author.post("add-concept", name="tobacco", words="cigarette")

    page = author.read("concept-questions", patient.concepts.get().pk)

    assert "Do you smoke?" in page
    assert "Do you drink?" not in page


def test_with_no_encoder_a_word_in_a_members_place_is_suggested(author, patient):
    author.post("add-variants", patient.questions.get(text="Do you drink?").pk, variants="do you drink cider")
    author.post("add-concept", name="booze", words="alcohol")

    assert "Add cider" in author.read("concept-suggestions", patient.concepts.get().pk)


def test_suggestions_are_close_in_meaning_and_never_a_learners_name(published):
    chat(published, "hello, Brandy here", "do you like whisky", "any vodka", learner="Brandy Jones")
    chat(published, "hi I'm Sherry", "do you own a bicycle", learner="S")
    add_to_concept(published, "booze", "wine, gin, rum, cognac, !vodka", by=None)

    words = suggest_members(published.concepts.get(), Hierarchy(published).index(["booze"]), load_encoder())

    assert {"whisky", "beer"} <= set(words)
    assert not {"brandy", "sherry", "bicycle", "vodka", "wine"} & set(words)


def test_a_new_member_finds_its_question_after_retraining(settings):
    settings.ENCODER = ""
    demo, texts = create_annotated_patient(), ("do you take advil", "do you take zorvaxa")
    train_now(demo)
    ibuprofen = demo.questions.get(text="Do you take ibuprofen?").uid
    assert chat(demo, texts[1])[1][0].questions != (ibuprofen,)

    add_to_concept(demo, "anti_inflammatories", "advil, zorvaxa", by=None)
    train_now(demo)

    for text in texts:
        [exchange] = chat(demo, text)[1]
        assert (exchange.decision, exchange.questions) == ("answer", (ibuprofen,))


def test_a_failed_text_offers_its_word_to_a_concept(author, published):
    published.models.get().report.failures.update(word="sore")

    assert 'name="words" value="sore"' in author.read("report-failures")


def test_replacements_are_added_edited_and_deleted(author, character):
    author.post("replacements", name="SOB", value="breathless")
    row = character.replacements.get()
    assert author.post("replacements", name="sob", value="cry").status_code == 422

    author.post("change-replacement", row.pk, name="SOB", was_name="SOB", value="short of breath", was_value=row.value)
    assert "short of breath</textarea>" in author.read("replacements")
    author.post("change-replacement", row.pk, delete="")
    assert not character.replacements.exists()
