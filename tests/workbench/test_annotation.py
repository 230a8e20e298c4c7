import pytest

from authoring.accounts.models import Role
from authoring.content.models import Variant
from authoring.dialogues.models import Annotation, Turn
from authoring.exchange.copying import copy_character
from authoring.exchange.exporting import export_character
from authoring.training.snapshot import take_snapshot
from tests.workbench.conftest import Member, chat, import_text, run_waiting_jobs

LOG = "dialogue,text\n" + "".join(
    f"{number},{text}\n"
    for number in range(10, 13)
    for text in ("Are you a smoker?", "where is the pain", "do you own a parrot", f"odd thing {'xyz'[number - 10]}")
)


@pytest.fixture
def colleague(character):
    return Member("kim", character, Role.ANNOTATOR)


@pytest.fixture
def turn(patient):
    return Turn.objects.get(text="ever drink wine")


@pytest.fixture
def logged(published, annotator):
    import_text(published, log_csv=LOG)
    annotator.send("next-cards")
    run_waiting_jobs()
    return published


def decide(member, turn, *questions, **more):
    ids = [member.character.questions.get(text=text).pk for text in questions]
    return member.send("decide", turns=[turn.pk], questions=ids, **more)


def trained_as(turn):
    corpus = take_snapshot(turn.dialogue.character).corpus.with_ids({})
    return next(each for dialogue in corpus.dialogues for each in dialogue.turns if each.text == turn.text)


def cards(member):
    return member.send("next-cards").json()["cards"]


def test_an_annotation_is_saved_with_who_and_trains(turn, annotator):
    decide(annotator, turn, "Do you drink?", "Do you smoke?")

    assert turn.annotations.get().author == annotator.user
    assert trained_as(turn).questions == ("Do you drink?", "Do you smoke?")


def test_sending_a_decision_twice_saves_it_once(turn, annotator):
    answers = [decide(annotator, turn, "Do you drink?").json() for _ in range(2)]

    assert turn.annotations.count() == 1
    assert answers[1]["undo"] is None


def test_an_annotator_can_change_their_mind_and_undo_that(turn, annotator):
    decide(annotator, turn, "Do you drink?")
    undo = decide(annotator, turn).json()["undo"]
    assert trained_as(turn).out_of_scope

    annotator.client.post(undo, {}, content_type="application/json")
    assert trained_as(turn).questions == ("Do you drink?",)


def test_no_undo_leaves_a_person_with_two_verdicts(patient, turn, author):
    decide(author, turn, "Do you drink?")
    author.post("delete-question", patient.questions.get(text="Do you drink?").pk)
    deletion = patient.actions.first()
    decide(author, turn, "Do you smoke?")
    middle = patient.actions.first()
    decide(author, turn)

    assert [author.undo(action).status_code for action in (middle, deletion)] == [422, 422]
    assert turn.annotations.get().question is None


def test_two_annotators_never_overwrite_each_other(turn, annotator, colleague, author):
    decide(annotator, turn, "Do you drink?")

    assert decide(colleague, turn, "Do you smoke?").json()["disputed"]
    assert trained_as(turn).questions == ()
    assert "ever drink wine" in author.read("disagreements")

    author.post("settle", turn.annotations.get(author=annotator.user).pk)
    assert trained_as(turn).questions == ("Do you drink?",)
    agreement = author.get("disagreements").context["agreement"]
    assert (agreement.compared, agreement.agreed, agreement.disputes) == (1, 0, [])


def test_a_person_overrules_an_imported_label(patient, annotator):
    turn = Turn.objects.get(text="since when")

    assert not decide(annotator, turn, "Do you smoke?").json()["disputed"]
    assert trained_as(turn).questions == ("Do you smoke?",)


def test_a_turn_can_be_kept_out_of_training(turn, annotator):
    decide(annotator, turn, "Do you drink?")
    annotator.send("decide", turns=[turn.pk], kept_out=True)

    assert trained_as(turn).questions == ()


def test_a_response_must_belong_to_the_question(patient, turn, annotator):
    beer, never = (patient.responses.get(text=text) for text in ("A beer on Fridays.", "Never."))

    assert decide(annotator, turn, "Do you drink?", response=never.pk).status_code == 422
    decide(annotator, turn, "Do you drink?", response=beer.pk)
    decide(annotator, turn, "Do you drink?")
    assert trained_as(turn).response == beer.name


def test_a_new_question_never_carries_the_learners_name(published, annotator):
    dialogue, _ = chat(published, "Sam Rivera here, any rash?")
    (card,) = annotator.get("dialogue", dialogue.pk).context["cards"]

    assert "Sam" not in card["suggestion"]
    assert annotator.send("decide", turns=card["turns"], new_question="Sam here, any rash?").status_code == 422
    annotator.send("decide", turns=card["turns"], new_question="Any rash?")
    assert trained_as(dialogue.turns.get()).questions == ("Any rash?",)


def test_an_imported_log_gets_guesses_and_equal_turns_are_grouped(logged, annotator):
    seen = {}
    while batch := cards(annotator):
        for card in batch:
            seen[card["text"]] = card
            annotator.send("decide", turns=card["turns"], questions=[])

    pain = seen["where is the pain"]
    assert len(pain["turns"]) == 3
    assert pain["guesses"][0]["id"] == logged.questions.get(text="Where does it hurt?").pk
    assert [turn["text"] for turn in pain["before"]] == ["Are you a smoker?"]
    assert list(seen).index("do you own a parrot") < list(seen).index("where is the pain")
    assert not Turn.objects.waiting().exists()


def test_two_annotators_get_different_turns(logged, annotator, colleague):
    mine, theirs = ({pk for card in cards(member) for pk in card["turns"]} for member in (annotator, colleague))

    assert mine
    assert theirs
    assert not mine & theirs


def test_a_skipped_turn_goes_to_the_back(logged, annotator):
    first = cards(annotator)[0]

    annotator.send("decide", turns=first["turns"], skip=True)

    assert first["text"] not in [card["text"] for card in cards(annotator)]


def test_one_undo_takes_back_an_accepted_batch(logged, annotator):
    offered = annotator.get("confident-turns").context["questions"]
    ticked = [f"{q.pk}:{' '.join(map(str, turns))}" for q, samples in offered.items() for _, turns in samples]

    annotator.post("confident-turns", ticked=ticked)
    assert Annotation.objects.filter(author=annotator.user, question__text="Do you smoke?").count() == 3

    annotator.undo()
    assert not Annotation.objects.filter(author=annotator.user).exists()


def test_a_turn_that_asks_two_questions_is_never_accepted_as_one(published, annotator):
    dialogue, _ = chat(published, "do you smoke or drink")
    annotator.send("next-cards")
    run_waiting_jobs()

    (card,) = annotator.get("dialogue", dialogue.pk).context["cards"]

    assert [published.questions.get(pk=pk).text for pk in card["answered"]] == ["Do you smoke?", "Do you drink?"]
    assert "smoke or drink" not in annotator.read("confident-turns")


def test_turns_that_fit_no_question_are_proposed_as_one(logged, annotator):
    clusters = annotator.get("proposals").context["clusters"]
    ((_, turns),) = next(each["texts"] for each in clusters if "parrot" in each["suggestion"])

    annotator.post("proposals", ticked=f":{' '.join(map(str, turns))}", question="Any pets?")

    assert logged.questions.get(text="Any pets?").annotations.count() == 3


@pytest.fixture
def replies(patient, turn, annotator, colleague):
    """Two annotators agree on the turn's question, and pick different responses."""
    import_text(patient, r_csv="response,class,text\nwine,Do you drink?,No wine.")
    picks = list(patient.responses.filter(response_class__name="Do you drink?"))
    for member, response in zip((annotator, colleague), picks, strict=True):
        decide(member, turn, "Do you drink?", response=response.pk)
    return picks


def test_a_disagreement_over_the_response_is_no_label_in_a_sheet_or_a_copy(patient, turn, replies, author):
    assert trained_as(turn).questions == ()
    assert "2,ever drink wine,,r" in export_character(patient, ".dialogues.csv").decode()
    assert not Variant.objects.filter(
        question__character=copy_character(patient, "Copy", by=author.user), text=turn.text
    )


def test_settling_the_question_also_ends_a_disagreement_over_the_response(patient, turn, replies, author):
    author.post("correct-turn", turn.pk, question=patient.questions.get(text="Do you drink?").pk)

    assert (trained_as(turn).questions, trained_as(turn).response) == (("Do you drink?",), "")


def test_a_disagreement_can_be_settled_after_its_question_has_changed_class(patient, turn, replies, author):
    drink = patient.questions.get(text="Do you drink?")
    author.post("set-class", drink.pk, **{"class": "Do you smoke?"})

    author.post("settle", turn.annotations.first().pk)

    assert trained_as(turn).questions == ("Do you drink?",)


@pytest.mark.parametrize("asked", [("Do you smoke?", "Do you drink?"), ("Do you drink?", "Do you smoke?")])
def test_deleting_one_of_two_questions_keeps_the_other_and_its_response(patient, turn, author, asked):
    beer = patient.responses.get(text="A beer on Fridays.")
    decide(author, turn, *asked, response=beer.pk)

    author.post("delete-question", patient.questions.get(text="Do you smoke?").pk)

    assert (trained_as(turn).questions, trained_as(turn).response) == (("Do you drink?",), beer.name)


def test_moving_one_of_two_questions_keeps_the_others_response(patient, turn, author):
    beer, smoking = patient.responses.get(text="A beer on Fridays."), patient.questions.get(text="Do you smoke?")
    decide(author, turn, "Do you smoke?", "Do you drink?", response=beer.pk)

    author.post("regroup", smoking.pk, do="move", ticked=turn.text, to="Any allergies?")

    assert (trained_as(turn).questions, trained_as(turn).response) == (("Any allergies?", "Do you drink?"), beer.name)


def test_a_deleted_questions_response_leaves_the_turn_even_if_its_class_stays(patient, turn, author):
    never = patient.responses.get(text="Never.")
    author.post("set-class", patient.questions.get(text="Any allergies?").pk, **{"class": "Do you smoke?"})
    decide(author, turn, "Do you drink?", "Do you smoke?", response=never.pk)

    author.post("delete-question", patient.questions.get(text="Do you smoke?").pk)

    assert (trained_as(turn).questions, trained_as(turn).response) == (("Do you drink?",), "")


def test_a_list_is_not_called_empty_until_the_model_has_read_the_turns(published, annotator):
    chat(published, "where does it hurt")

    assert "Nothing to propose" not in annotator.get("proposals").text
    run_waiting_jobs()
    assert "Nothing to propose" in annotator.get("proposals").text


def test_agreement_is_also_given_as_kappa(patient, annotator, colleague):
    for number, turn in enumerate(Turn.objects.all()):
        decide(annotator, turn, "Do you smoke?" if number < 3 else "Do you drink?")
        decide(colleague, turn, "Do you smoke?" if number < 2 else "Do you drink?")

    assert annotator.get("disagreements").context["agreement"].kappa == pytest.approx(2 / 3)
