from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ranking.corpus import Concept, Corpus, Question, Turn
from tests.ranking.clinic import (
    ALLERGIES,
    CLINIC,
    COUGH,
    COUGH_START,
    DRINK,
    IBUPROFEN,
    JOB,
    RASH,
    RASH_START,
    SMOKE,
    WHERE,
    answered,
    ask,
    changed,
    offered,
    train,
    with_dialogues,
    with_variant,
)


@pytest.fixture(scope="module")
def ranker():
    return train().ranker


@pytest.fixture(scope="module", params=["encoder", "words"])
def either(request, ranker):
    return ranker if request.param == "encoder" else train(encoder=None).ranker


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("where exactly does it hurt", WHERE),
        ("DO YOU SMOKE???", SMOKE),
        ("doyou smoke", SMOKE),
        ("any alergies", ALLERGIES),
        ("dö you smöke", SMOKE),
        ("Hello Mr. Smith, I'm Sam, a student. What do you do for a living?", JOB),
        ("hi there mr smith what do you do for a living", JOB),
        ("ok so are you a smoker", SMOKE),
    ],
)
def test_it_copes_with_what_students_type(either, text, question):
    assert (ask(either, text).decision, ask(either, text).questions) == ("answer", (question,))


def test_the_encoder_understands_a_wording_with_other_words(ranker):
    assert ask(ranker, "what's your occupation").guesses[0].question == JOB


@pytest.mark.parametrize(
    "text", ["", "  ", "?!", "asdf qwer zxcv", "who won the world cup in 1998", "😀", "x" * 99_999]
)
def test_gibberish_and_other_subjects_fall_back_but_keep_their_guesses(either, text):
    exchange = ask(either, text)

    assert (exchange.decision, exchange.questions, len(exchange.guesses)) == ("fallback", (), 5)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text(st.characters(), max_size=40) | st.text("do you smk?,. andr", max_size=40))
def test_any_text_gets_ordered_probabilities(ranker, text):
    confidences = [guess.confidence for guess in ask(ranker, text).guesses]

    assert confidences == sorted(confidences, reverse=True)
    assert 0 <= confidences[-1] <= confidences[0] <= 1


def test_other_scripts_are_told_apart():
    corpus = Corpus(
        (Question("Где болит?"), Question("Вы курите?"), Question("你吸烟吗"), Question("Où travaillez-vous ?"))
    )
    ranker = train(corpus, encoder=None).ranker

    found = ranker.interpret(["где болит", "ВЫ КУРИТЕ", "你吸烟吗?", "ou travaillez vous"])

    assert [exchange.questions for exchange in found] == [(question.text,) for question in corpus.questions]


@pytest.mark.parametrize(
    ("text", "questions"),
    [
        ("do you smoke or drink?", (SMOKE, DRINK)),
        ("Do you drink? Do you smoke?", (DRINK, SMOKE)),
        ("where does it hurt and what is your job", (WHERE, JOB)),
        ("how much beer or wine do you have", (DRINK,)),
        ("do you smoke or use tobacco", (SMOKE,)),
    ],
)
def test_a_turn_gets_two_answers_only_if_it_asks_two_questions(ranker, text, questions):
    assert ask(ranker, text).questions == questions


@pytest.mark.parametrize(
    ("reply", "questions"),
    [
        ("Yes", (COUGH,)),
        ("yes, please", (COUGH,)),
        ("that one", (COUGH,)),
        ("the first one", (COUGH,)),
        ("the second", (RASH,)),
        ("No, the second one.", (RASH,)),
        ("both", (COUGH, RASH)),
        ("no", ()),
        ("neither of those", ()),
        ("I meant spots on your skin", (RASH,)),
        ("do you smoke", (SMOKE,)),
    ],
)
def test_the_reply_to_a_clarifying_question_is_understood(ranker, reply, questions):
    exchange = ask(ranker, reply, offered(COUGH, RASH))

    assert (exchange.decision, exchange.questions) == ("answer" if questions else "fallback", questions)


def test_yes_means_nothing_without_an_offer(ranker):
    assert ask(ranker, "yes", answered(COUGH)).decision == "fallback"


def test_a_history_may_name_what_this_model_lacks(ranker):
    assert ask(ranker, "do you smoke", answered("Gone?", response="gone-1")).questions == (SMOKE,)
    assert ask(ranker, "yes", offered("Gone?", RASH)).decision == "fallback"


def test_a_wording_under_two_questions_is_settled_only_by_the_dialogue():
    shared = with_variant(CLINIC, "when did it start", COUGH_START, RASH_START)
    interviews = [
        [(symptom, symptom), ("when did it start", start)]
        for symptom, start in [(COUGH, COUGH_START), (RASH, RASH_START)] * 10
    ]
    untaught, taught = train(shared).ranker, train(with_dialogues(shared, *interviews)).ranker

    for ranker in (untaught, taught):
        alone = ask(ranker, "When did it start?")
        assert (alone.decision, set(alone.questions)) == ("clarify", {COUGH_START, RASH_START})
    assert ask(taught, "when did it start", answered(COUGH)).questions == (COUGH_START,)
    assert ask(taught, "when did it start", answered(RASH)).questions == (RASH_START,)
    assert ask(untaught, "when did it start", answered(RASH)).guesses[0].question == RASH_START


def test_the_reply_before_is_context_too():
    opening = [Turn("hello", (JOB,), response=name) for name in ("mentions-cough", "mentions-rash")]
    interviews = [[opening[0], ("since when", COUGH_START)], [opening[1], ("since when", RASH_START)]] * 15
    ranker = train(with_dialogues(CLINIC, *interviews)).ranker

    assert ask(ranker, "since when", answered(JOB, "hello", "mentions-cough")).questions == (COUGH_START,)
    assert ask(ranker, "since when", answered(JOB, "hello", "mentions-rash")).questions == (RASH_START,)


def test_a_rejoinder_is_answered_only_after_its_question():
    rejoinders = (
        Question("How many a day?", ("how much",), follows=(SMOKE,)),
        Question("How many glasses?", ("how much",), follows=(DRINK,)),
    )
    ranker = train(replace(CLINIC, questions=(*CLINIC.questions, *rejoinders))).ranker

    assert ask(ranker, "how much", answered(SMOKE)).questions == ("How many a day?",)
    assert ask(ranker, "how much", answered(DRINK)).questions == ("How many glasses?",)
    assert ask(ranker, "how much", answered(JOB)).decision != "answer"


@pytest.mark.parametrize("brand", ["advil", "zorblax", "blue wonder"])
@pytest.mark.parametrize("options", [{}, {"encoder": None}])
def test_a_new_concept_member_works_although_no_variant_has_it(brand, options):
    others = tuple(Question(f"Do you take {drug}?") for drug in ("aspirin", "insulin", "vitamins"))
    concepts = Concept("ibuprofen", (brand,)), Concept("drug", ("~ibuprofen", "aspirin", "insulin"))
    corpus = replace(CLINIC, questions=(*CLINIC.questions, *others), concepts=concepts)

    assert ask(train(corpus, **options).ranker, f"do you take {brand}").questions == (IBUPROFEN,)


def test_a_new_member_is_read_by_its_narrowest_concept():
    names = "Do you have a boyfriend?", "Do you have siblings?", "Is your sister well?"
    concepts = (
        Concept("sibling", ("sibling", "sister", "brother")),
        Concept("man", ("boyfriend", "brother", "father", "uncle", "nephew")),
    )
    corpus = replace(CLINIC, questions=(*CLINIC.questions, *map(Question, names)), concepts=concepts)

    assert ask(train(corpus).ranker, "do you have a brother").guesses[0].question == "Do you have siblings?"


def test_a_new_member_of_a_broad_concept_is_not_taken_for_one_of_the_others():
    questions = (*CLINIC.questions, Question("Do you take aspirin?"))
    corpus = replace(CLINIC, questions=questions, concepts=(Concept("drug", ("ibuprofen", "aspirin", "zorblax")),))

    # Read as either of them, it would be that question's own wording, and all but certain.
    assert ask(train(corpus).ranker, "do you take zorblax").guesses[0].confidence < 0.85
    assert ask(train(corpus, encoder=None).ranker, "do you take zorblax").decision != "answer"


def test_replacements_apply_before_ranking():
    ranker = train(replace(CLINIC, replacements={"etoh": "alcohol"})).ranker

    assert ask(ranker, "any EtOH").questions == (DRINK,)


def test_a_pattern_is_trusted_at_first_and_less_once_it_proves_wrong():
    text = "do you ever light up"
    hopeful = changed(CLINIC, SMOKE, pattern='(you * "light up")')
    careless = changed(CLINIC, SMOKE, pattern="(you)")
    turns = [
        (f"{variant} {word}", q.text) for q in CLINIC.questions for variant in q.variants for word in ("sir", "now")
    ]

    assert ask(train().ranker, text).decision != "answer"
    assert ask(train(hopeful).ranker, text).questions == (SMOKE,)
    assert ask(train(with_dialogues(careless, *[[turn] for turn in turns])).ranker, "do you cough").questions == (
        COUGH,
    )


def test_a_new_variant_changes_the_answer(ranker):
    text = "do you take anything stronger"

    assert ask(ranker, text).questions != (DRINK,)
    assert ask(train(with_variant(CLINIC, text, DRINK)).ranker, text).questions == (DRINK,)


def test_an_answer_does_not_depend_on_the_batch_or_the_thread(ranker):
    texts = [f"{variant} at all" for question in CLINIC.questions for variant in question.variants]

    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(lambda text: ask(ranker, text), texts))

    for one, batched in zip(alone, ranker.interpret(texts), strict=True):
        assert (one.questions, one.guesses[0].question) == (batched.questions, batched.guesses[0].question)
        assert one.guesses[0].confidence == pytest.approx(batched.guesses[0].confidence, abs=1e-4)


def test_whole_dialogues_go_as_they_would_turn_by_turn(ranker):
    dialogues = [["any cough", "when did it start", "the first", "do you smoke or drink"], [], ["a rash?", "how long"]]

    for texts, batched in zip(dialogues, ranker.interpret_dialogues(dialogues), strict=True):
        history = []
        for text in texts:
            history.append(ask(ranker, text, *history))
        assert [each.questions for each in history] == [each.questions for each in batched]
        assert [each.guesses[0].confidence for each in history] == pytest.approx(
            [each.guesses[0].confidence for each in batched], abs=1e-4
        )


def test_vectors_are_units_that_put_like_texts_together(either):
    vectors = either.vectors(["do you smoke", "are you smoking", "where is the pain", ""])

    assert vectors.dtype == np.float32
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-3)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2]


def test_a_match_is_explained_by_a_wording_and_reasons(ranker):
    variant, reasons = ranker.explain("do you use any tobacco")

    assert variant == "do you use tobacco"
    assert "overall meaning" in dict(reasons)


def test_empty_batches_are_fine_and_uneven_ones_are_refused(ranker):
    assert (ranker.interpret([]), ranker.interpret_dialogues([[]]), len(ranker.vectors([]))) == ([], [[]], 0)
    with pytest.raises(ValueError, match="2 texts and 1 histories"):
        ranker.interpret(["a", "b"], [[]])
