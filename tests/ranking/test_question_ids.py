from dataclasses import replace

import pytest

from ranking import Condition, Model, Question, Response, Turn, train
from ranking.chatscript.writer import write_top
from ranking.evaluation import evaluate_questions
from ranking.evaluation.twins import find_twins
from tests.ranking.clinic import CLINIC, COUGH, COUGH_START, DRINK, SMOKE, changed, offered, with_dialogues

BY_TEXT = replace(
    with_dialogues(
        changed(changed(CLINIC, COUGH_START, follows=(COUGH,)), DRINK, response_class="drink"),
        [("do you smoke at all", SMOKE), Turn("and drink", (DRINK,), response="too", matched=(DRINK,))],
        [("coughing much", COUGH), ("since when", COUGH_START), Turn("wine", (DRINK,), response="plain")],
    ),
    responses=(
        Response("plain", "drink", "A little."),
        Response("too", "drink", "That too.", conditions=(Condition("after_question", SMOKE),)),
    ),
)
# They sort the other way round from the questions, and are words that the texts use.
IDS = {question.text: f"pain {99 - place}" for place, question in enumerate(CLINIC.questions)}
BY_ID = BY_TEXT.with_ids(IDS)
INTERVIEW = ["are you a smoker", "do you drink", "do you have a cough", "when did the cough start", "is it sore"]


@pytest.fixture(scope="module")
def trainings():
    return train(BY_TEXT, encoder=None), train(BY_ID, encoder=None)


def test_a_question_with_no_id_is_known_by_its_text():
    assert (Question(SMOKE).key, Question(SMOKE, id="7").key) == (SMOKE, "7")


def test_ids_can_be_taken_off_again():
    assert BY_ID != BY_TEXT == BY_ID.with_ids({})


def test_ids_change_nothing_but_the_keys(trainings):
    [by_text], [by_id] = (each.model.answer_dialogues([INTERVIEW]) for each in trainings)

    assert by_id[1].reply == "That too."
    for plain, keyed in zip(by_text, by_id, strict=True):
        assert (keyed.reply, keyed.focus) == (plain.reply, plain.focus)
        assert keyed.guesses == tuple(replace(guess, question=IDS[guess.question]) for guess in plain.guesses)
    assert evaluate_questions(BY_ID, encoder=None, folds=2) == evaluate_questions(BY_TEXT, encoder=None, folds=2)


def test_people_are_shown_texts_and_never_ids(trainings):
    model = Model.from_bytes(trainings[1].model.to_bytes())

    assert model.texts[IDS[SMOKE]] == SMOKE
    assert model.responses.respond(offered(IDS[SMOKE], IDS[DRINK])).reply == f"Do you mean “{SMOKE}” or “{DRINK}”?"
    assert model.responses.explain(model.answer("do you drink"))[-1].reason == f"It is said only after “{SMOKE}”."
    assert write_top(BY_ID) == write_top(BY_TEXT)


def test_twins_are_named_by_their_keys():
    training = train(
        corpus := replace(CLINIC, questions=(Question(SMOKE, id="a"), Question(SMOKE, id="b"))), encoder=None
    )

    [twins] = find_twins(corpus, training.held_out, training.model.questions.vectors([SMOKE, SMOKE]))

    assert {twins.kept, twins.merged} == {"a", "b"}
