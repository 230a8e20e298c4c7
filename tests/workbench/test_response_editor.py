import pytest

from authoring.editing.responses import fields_of
from authoring.exchange.gather import gather_content
from authoring.worker.retraining import train_now
from ranking.corpus import Condition, Intention
from tests.workbench.conftest import chat, import_text


@pytest.fixture
def smoke(patient):
    return patient.questions.get(text="Do you smoke?")


def save(author, response, **typed):
    was = fields_of(response)
    return author.post("change-response", response.pk, **was | typed, **{f"was_{k}": v for k, v in was.items()})


def replies(character, *texts):
    train_now(character)
    return [exchange.reply for exchange in chat(character, *texts)[1]]


def test_conditions_chosen_from_lists_decide_what_is_said(author, patient, smoke):
    here = smoke.response_class_id
    author.post("response-class", here, text="As I said, never.", kind="asked_again")
    author.post("response-class", here, text="Only when I drink.", kind="after_question", question="do you drink?")

    said = replies(patient, smoke.text, smoke.text, "Do you drink?", smoke.text)

    assert said == ["Never.", "As I said, never.", "A beer on Fridays.", "Only when I drink."]
    assert "It has 2 more responses" in author.read("question", smoke.pk)


@pytest.mark.parametrize(
    "form", [{"kind": "often"}, {"kind": "after_question"}, {"kind": "fact", "fact": "age"}, {"kind": "first_time"}]
)
def test_a_condition_that_could_never_hold_is_refused(author, smoke, form):
    response = smoke.response_class.responses.get()
    author.post("add-condition", response.pk, kind="asked_again")

    assert author.post("add-condition", response.pk, **form).status_code == 422
    assert "Every response has a condition" in author.read("response-class", smoke.response_class_id)
    author.post("remove-condition", response.conditions.get().pk)
    assert not response.conditions.exists()


def test_an_intention_is_saved_and_a_typed_name_joins_the_vocabulary(author, patient, smoke):
    save(author, smoke.response_class.responses.get(), speech_act="boast", focus="tobacco, past use", tags="Big grin")

    [response] = [each for each in gather_content(patient).responses if each.text == "Never."]
    assert (response.intention, response.tags) == (Intention("", ("tobacco", "past_use"), "boast"), ("Big grin",))
    page = author.read("fallback-class")
    assert '<option value="boast">' in page
    assert '<option value="inform">' in page


def test_an_empty_text_and_a_clash_are_refused(author, owner, smoke):
    response = smoke.response_class.responses.get()
    assert save(author, response, text=" ").status_code == 422
    save(author, response, text="No.")

    assert save(owner, response, text="Nope.").status_code == 409
    assert smoke.response_class.responses.get().text == "No."


def test_questions_share_a_class_and_part_again(author, patient, smoke):
    drink = patient.questions.get(text="Do you drink?")

    author.post("set-class", drink.pk, **{"class": "do you smoke?"})
    assert "This answer is shared with" in author.read("question", smoke.pk)
    assert "A beer on Fridays." in author.read("response-classes", show="unused")
    assert replies(patient, drink.text) == ["Never."]

    author.post("set-class", drink.pk, own="")
    assert replies(patient, drink.text) == ["A beer on Fridays."]


def test_a_class_is_made_renamed_found_and_deleted(author, patient):
    author.post("add-class", name="Denies")
    row = patient.response_classes.get(name="Denies")
    author.post("response-class", row.pk, text="No, nothing like that.")
    author.post("change-class", row.pk, question="Any allergies?")
    for taken in ("do you smoke?", "(Fallback)"):
        assert author.post("change-class", row.pk, name=taken, was_name="Denies").status_code == 422
    author.post("change-class", row.pk, name="Denies it", was_name="Denies")

    page = author.read("response-classes", q="allergies nothing")
    assert "Denies it" in page
    assert "Never." not in page
    author.post("change-class", row.pk, delete="")
    assert patient.questions.unanswered().get().text == "Any allergies?"


def test_the_fallback_and_clarify_classes_are_there_before_they_are_written(author, patient):
    assert "Do you mean {options}?" in author.read("clarify-class")
    author.post("clarify-class", text="Was that {options}?")
    author.post("fallback-class", text="Come again, doc?")

    assert "missing fact" not in author.read("clarify-class")
    assert replies(patient, "Any allergies?") == ["Come again, doc?"]
    assert author.post("change-class", patient.response_classes.get(key="(fallback)").pk, delete="").status_code == 422


def test_a_missing_fact_is_flagged_everywhere_and_stops_nothing(author, patient, smoke):
    import_text(patient, q_csv="question,answer\nDo you smoke?,Not for {quit years} years.")

    assert "no fact fills" in author.read("question", smoke.pk)
    assert "no fact fills" in author.read("response-class", smoke.response_class_id)
    assert "Do you smoke?" in author.read("response-classes", show="missing")
    assert "fill in 1 missing fact" in author.read("history")
    assert "Value of quit_years" in author.read("facts")
    assert "{" not in replies(patient, smoke.text)[0]
    assert patient.models.get().is_published

    author.post("facts", name="Quit_years", value="six")
    for view in ("questions", "response-classes"):
        assert "Not for six years." in author.read(view)
        assert "missing" not in author.read(view).split('id="status"')[1].split("</section>")[0]


def test_a_facts_new_name_is_followed_and_its_deletion_is_flagged(author, patient, smoke):
    author.post("facts", name="pack", value="ten")
    author.post(
        "response-class", smoke.response_class_id, text="{Pack} {{pack}}", kind="fact", fact="pack", value="ten"
    )
    author.post("save-pattern", smoke.pk, pattern="($pack? $packs)")
    fact = patient.facts.get()

    author.post("change-fact", fact.pk, name="per day", was_name="pack", value="ten", was_value="ten")

    response = gather_content(patient).responses[-1]
    assert (response.text, response.conditions) == ("{per day} {{pack}}", (Condition("fact", "per day", "ten"),))
    assert patient.questions.get(pk=smoke.pk).pattern == "($per_day? $packs)"
    assert author.post("facts", name="Per_Day", value="x").status_code == 422
    author.post("change-fact", fact.pk, delete="")
    assert "There is no such fact" in author.read("response-class", smoke.response_class_id)
