from dataclasses import replace

import pytest

from ranking.corpus import Corpus, Dialogue, Intention, Question, Response, Turn
from ranking.exchange import Guess
from ranking.questions import HeldOut
from ranking.responses.evaluation import evaluate_responses, held_out_responses
from ranking.responses.experiments import response_experiments

RESPONSES = (
    Response("time", "details", "It starts at {time}.", Intention(focus=("time",))),
    Response("time again", "details", "At {time}.", Intention(focus=("time",))),
    Response("place", "details", "It is at {place}.", Intention(focus=("place",))),
    Response("bye", "goodbye", "Bye."),
)
QUESTIONS = (Question("Tell me the details", response_class="details"), Question("Goodbye", response_class="goodbye"))


def dialogue(focus, response):
    asked = Turn(f"tell me the {focus}", ("Tell me the details",), response=response, focus=(focus,), known=())
    return Dialogue("", (asked, Turn("goodbye now", ("Goodbye",), response="bye")))


CORPUS = Corpus(QUESTIONS, (dialogue("time", "time"), dialogue("place", "place")) * 4, RESPONSES)


def test_the_same_intention_is_right_and_unfilled_slots_stop_nothing():
    test = [dialogue("time", "time again"), dialogue("time", "place")]

    report = evaluate_responses(CORPUS, encoder=None, test=test)

    assert (report.turns, report.response_accuracy, report.response_accuracy_true_class) == (4, 0.75, 0.75)
    assert [(one.dialogue, one.turn, one.response) for one in report.failures] == [(1, 0, "place")]


def test_cross_validation_never_sees_the_reply_that_it_scores():
    responses = tuple(Response(f"r{number}", "details", "Text.", Intention(topic=f"t{number}")) for number in range(5))
    dialogues = tuple(dialogue(f"thing{number}", f"r{number}") for number in range(5))

    report = evaluate_responses(Corpus(QUESTIONS, dialogues, responses), encoder=None)

    assert (report.turns, report.response_accuracy_true_class) == (5, 0)


def test_the_report_tells_a_wrong_question_from_a_wrong_response():
    corpus = replace(CORPUS, dialogues=(*CORPUS.dialogues, dialogue("time", "place")))
    mistaken = HeldOut("", ("Goodbye",), 0, 1, (Guess("Tell me the details", 0.9),), "answer")

    report = held_out_responses(corpus, [mistaken])

    scores = {one.response_class: (one.turns, one.wrong_question) for one in report.classes}
    assert scores == {"details": (9, 0), "goodbye": (9, 1)}
    assert report.classes[0].wrong_response == report.wrong_response >= 1
    assert report.response_accuracy == pytest.approx(report.response_accuracy_true_class - 1 / 18)


def test_with_no_named_response_there_is_nothing_to_report():
    corpus = replace(CORPUS, responses=())

    assert evaluate_responses(corpus, encoder=None) is held_out_responses(corpus, []) is None
    assert response_experiments(corpus, encoder=None) == ""


def test_the_table_compares_the_rankers_by_class():
    lines = response_experiments(CORPUS, encoder=None, test=CORPUS.dialogues[:2]).splitlines()

    assert lines[0].split()[-6:] == ["Trigram", "MaxEnt+LM", "tf-idf", "Paper", "Default", "Chat"]
    # The trigram model does not read the turn, so it can suit only one of the two.
    assert lines[1].split() == ["details", "2", "50.0", "100.0", "100.0", "100.0", "100.0", "100.0"]
