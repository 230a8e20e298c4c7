"""Texts that are close to a question and ask another, and questions that are far apart and give one reply."""

from dataclasses import replace

import pytest

from ranking import Concept, Corpus, Dialogue, Question, Response, Turn
from ranking.copies import copy_groups
from ranking.evaluation.folds import split_fold
from ranking.questions.examples import Examples
from tests.ranking.clinic import CLINIC, IBUPROFEN, SMOKE, ask, train

LEG, YEAR, CANCER = "Does your left leg hurt?", "What happened in 2021?", "You have cancer."
PAINKILLERS = "Have you tried painkillers?"


def with_questions(*texts, **changes):
    return replace(CLINIC, questions=(*CLINIC.questions, *map(Question, texts)), **changes)


@pytest.fixture(scope="module", params=["", "history"], ids=["no bank", "bank"])
def ranker(request):
    return train(with_questions(LEG, YEAR, CANCER, bank=request.param)).ranker


@pytest.mark.parametrize(
    "text",
    [
        "does your wife smoke",
        "Is your husband a smoker?",
        "does your left arm hurt",
        "does your right leg hurt",
        "do you take warfarin",
        "what happened in 2020",
        "you don't have cancer",
    ],
)
def test_a_near_miss_is_neither_answered_nor_offered(ranker, text):
    assert not ask(ranker, text).questions


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("you don't smoke?", SMOKE),
        ("is your leg hurting", LEG),
        ("so what happened back in 2021", YEAR),
        ("do you take any ibuprofen", IBUPROFEN),
    ],
)
def test_a_rewording_is_no_near_miss(ranker, text, question):
    assert ask(ranker, text).questions == (question,)


def test_a_near_miss_goes_to_the_question_that_it_fits():
    ranker = train(with_questions("Does your wife use cigarettes?", "What happened in 2020?", YEAR)).ranker

    assert ask(ranker, "does your wife smoke").questions == ("Does your wife use cigarettes?",)
    assert ask(ranker, "and what happened to you in 2020").questions == ("What happened in 2020?",)


def test_a_number_that_varies_among_the_wordings_is_free():
    timer = Question("Set a timer", ("set a timer for 5 minutes", "set a timer for 20 minutes"))

    assert ask(train(Corpus((timer, *CLINIC.questions))).ranker, "set a timer for 9 minutes").questions == (timer.text,)


def test_questions_that_share_an_answer_pool_their_confidence():
    names = "What is your name?", "What is your full name?", "Tell me your name.", "Can I have your name?"

    def confidence(answers):
        questions = (*CLINIC.questions, *(Question(name, response_class=name) for name in names))
        corpus = Corpus(questions, responses=tuple(map(Response, names, names, answers)))
        return ask(train(corpus).ranker, "and your name is what please").guesses[0].confidence

    assert confidence(["Ann Lee."] * 4) > max(confidence(["Ann.", "Ann Lee.", "Lee.", "Mrs Lee."]), 0.75)


@pytest.mark.parametrize("member", ["tylenol", "zorblax"])
def test_a_member_is_never_read_as_its_sibling(member):
    ranker = train(replace(CLINIC, concepts=(Concept("pills", ("ibuprofen", member)),))).ranker

    assert ranker.reader.read([f"do you take {member}"]).texts == [f"do you take {member}"]
    assert ask(ranker, f"do you take {member}").decision != "answer"


@pytest.mark.parametrize(
    "concepts",
    [
        (Concept("painkillers", ("ibuprofen", "calpol")),),
        (Concept("painkillers", ("~paracetamol",)), Concept("paracetamol", ("calpol",))),
        (Concept("painkillers", ("~calpol",)), Concept("calpol")),
        (Concept("painkiller", ("painkiller", "calpol"), named=False),),
    ],
)
def test_a_narrower_member_is_read_as_the_broader_name(concepts):
    ranker = train(with_questions(PAINKILLERS, concepts=concepts)).ranker

    assert ask(ranker, "have you tried calpol").questions == (PAINKILLERS,)


def test_a_chatscript_concepts_name_is_not_one_of_its_words():
    corpus = with_questions(PAINKILLERS, concepts=(Concept("painkillers", ("zorblax",), named=False),))

    assert train(corpus).ranker.reader.read(["tried zorblax"]).texts == ["tried zorblax"]


def test_a_sign_tells_two_questions_apart():
    groups = "Is your blood group A+?", "Is your blood group A-?"
    ranker = train(with_questions(*groups)).ranker

    assert [(each.decision, *each.questions) for each in ranker.interpret(groups)] == [("answer", g) for g in groups]


def test_an_emoji_is_known_in_any_tone_or_number_and_no_other_is_taken_for_it():
    signs = Question("Approve", ("👍",)), Question("Disapprove", ("👎",)), Question("Wave", ("👋",))
    exchanges = train(Corpus((*signs, Question(SMOKE, ("are you a smoker",))))).ranker.interpret(["👎🏾", "👎👎", "🍕"])

    assert [(each.decision, *each.questions) for each in exchanges] == [("answer", "Disapprove")] * 2 + [("fallback",)]


def test_near_copies_of_a_dialogue_share_a_fold():
    spoken = [
        ("hello", "do you smoke", "do you drink", "bye"),
        ("hello", "where does it hurt", "any allergies", "bye"),
        ("hello", "do you smoek", "do you drink", "bye"),
        ("hello",),
        ("hello",),
    ]
    dialogues = tuple(Dialogue(str(at), tuple(Turn(text, (SMOKE,)) for text in each)) for at, each in enumerate(spoken))
    corpus = replace(CLINIC, dialogues=dialogues)

    assert copy_groups(dialogues) == [0, 1, 0, 2, 3]
    assert split_fold(corpus, 0)[2] == [0, 2]
    assert {row.dialogue for row in Examples.of(corpus).rows if row.fold == 0} == {None, 0, 2}
