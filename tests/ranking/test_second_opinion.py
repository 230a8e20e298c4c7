from dataclasses import replace

import pytest

from benchmarks import data
from ranking.corpus import Corpus, Dialogue, Question, Turn
from ranking.encoder import DEFAULT_ENCODER, DEFAULT_SECOND_ENCODER, load_encoder
from ranking.evaluation import evaluate_questions, predict_fold
from ranking.questions import QuestionRanker, second_opinion
from ranking.questions.examples import Examples
from tests.ranking.clinic import CLINIC, ask, train

VAGUE = "has anything been troubling you lately"


@pytest.fixture(autouse=True)
def no_patients(monkeypatch):
    monkeypatch.setattr(second_opinion, "PATIENT_SHARE", 2)


@pytest.fixture
def read_again(monkeypatch):
    """The texts that the second encoder is given."""
    texts, network = [], load_encoder(DEFAULT_SECOND_ENCODER).network
    encode = network.encode
    monkeypatch.setattr(network, "encode", lambda own, progress: texts.extend(own) or encode(own, progress))
    return texts


def test_only_a_text_in_doubt_is_read_again(read_again):
    ranker = train().ranker
    read_again.clear()

    ranker.interpret(["do you smoke at all", VAGUE, "any cigarettes"])

    assert ranker.encoder_names == (DEFAULT_ENCODER, DEFAULT_SECOND_ENCODER)
    assert read_again == [VAGUE]


def test_a_saved_ranker_gives_the_same_second_opinion():
    ranker = train().ranker

    assert ask(QuestionRanker.from_arrays(*ranker.to_arrays()), VAGUE) == ask(ranker, VAGUE)
    assert ask(replace(ranker, second=None), VAGUE) != ask(ranker, VAGUE)


def test_a_character_with_many_texts_does_without_it_and_so_do_its_folds(read_again, monkeypatch):
    monkeypatch.setattr(second_opinion, "FEW_TEXTS", len(Examples.of(CLINIC).rows) - 1)

    assert train().ranker.encoder_names == (DEFAULT_ENCODER,)
    assert predict_fold(CLINIC, 0, encoder=load_encoder())
    assert read_again == []


def test_a_patient_does_without_it_and_a_help_desk_does_not(monkeypatch):
    monkeypatch.undo()
    desk = Corpus(tuple(map(Question, ("Where is my card?", "Can you close my account?", "What are your fees?"))))

    assert train().ranker.encoder_names == (DEFAULT_ENCODER,)
    assert train(desk).ranker.encoder_names == (DEFAULT_ENCODER, DEFAULT_SECOND_ENCODER)


def test_turns_that_nobody_annotated_are_neither_counted_nor_read_again(read_again, monkeypatch):
    monkeypatch.setattr(second_opinion, "FEW_TEXTS", len(Examples.of(CLINIC).rows) + 1)
    annotated = Turn("and are you a smoker at all", (CLINIC.questions[0].text,))
    chat = Dialogue("chat", (Turn(VAGUE), Turn("lovely weather today"), annotated))

    ranker = train(replace(CLINIC, dialogues=(*CLINIC.dialogues, chat))).ranker

    assert ranker.encoder_names == (DEFAULT_ENCODER, DEFAULT_SECOND_ENCODER)
    assert annotated.text in read_again
    assert VAGUE not in read_again


def test_it_helps_a_character_with_few_examples(shared):
    corpus = data.intents("clinc150", 5)
    corpus = replace(corpus, questions=tuple(replace(q, variants=q.variants[:2]) for q in corpus.questions))
    test = data.read_dialogues("clinc150/test.csv")[::9]

    alone, both = (evaluate_questions(corpus, encoder=load_encoder(n), test=test) for n in (DEFAULT_ENCODER, None))

    assert both.accuracy > alone.accuracy + 0.01
