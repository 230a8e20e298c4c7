from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import data
from ranking.corpus import Corpus, Question, Turn
from ranking.evaluation import (
    HeldOut,
    calibration_bins,
    calibration_error,
    choose_thresholds,
    coverage,
    evaluate_questions,
    mcnemar,
    metrics,
    predict_fold,
    wilson_interval,
)
from ranking.exchange import Guess
from tests.ranking.clinic import CLINIC, JOB, SMOKE, WHERE, train, with_dialogues

INTERVIEWS = with_dialogues(
    CLINIC,
    [("hello",), ("where is it", WHERE), ("blorp", SMOKE)],
    [("not annotated",)],
    [("do you smoke", SMOKE), Turn("qwerty", out_of_scope=True)],
    [("your job", JOB)],
)


def outcome(truth, guesses, confidence, decision):
    return HeldOut("", tuple(truth), None, None, tuple(Guess(name, confidence) for name in guesses), decision)


def test_metrics_count_what_they_say():
    held_out = [
        *[outcome("a", "abcde", 0.95, "answer")] * 6,
        outcome("a", "bcade", 0.85, "answer"),
        outcome("b", "acdeb", 0.45, "clarify"),
        outcome("cd", "dabce", 0.45, "clarify"),
        outcome("", "abcde", 0.05, "fallback"),
    ]

    found = metrics(held_out)

    assert (found.turns, found.accuracy, found.top3, found.top5) == (10, 0.8, 0.9, 1)
    assert (found.rare_turns, found.rare_accuracy) == (2, 0.5)
    assert (found.coverage, found.answered, found.clarified, found.wrong_answers) == (0.6, 0.7, 0.2, 1 / 7)
    assert (found.out_of_scope_turns, found.out_of_scope_refused) == (1, 1)
    assert found.calibration_error == pytest.approx((6 * 0.05 + 0.85 + 2 * 0.05 + 0.05) / 10)


def test_folds_cover_every_annotated_turn_once():
    places = [(x.dialogue, x.turn) for fold in range(2) for x in predict_fold(INTERVIEWS, fold, 2, encoder=None)]

    assert sorted(places) == [(0, 1), (0, 2), (2, 0), (2, 1), (3, 0)]


def test_no_label_of_a_dialogue_reaches_its_own_predictions():
    first, *others = INTERVIEWS.dialogues
    relabelled = replace(first, turns=tuple(replace(turn, questions=turn.questions and (JOB,)) for turn in first.turns))

    before, after = (
        predict_fold(replace(INTERVIEWS, dialogues=(own, *others)), 0, encoder=None) for own in (first, relabelled)
    )

    assert [each.guesses for each in before] == [each.guesses for each in after]


def test_without_dialogues_the_variants_are_held_out():
    corpus = Corpus((Question("one", ("alpha", "once")), Question("two", ("omega",))))

    held_out = [each for fold in range(10) for each in predict_fold(corpus, fold, encoder=None)]

    assert [(each.text, each.dialogue) for each in held_out] == [("alpha", None), ("once", None), ("omega", None)]
    assert held_out[0].decision == "fallback"
    assert evaluate_questions(Corpus((Question("one"),)), encoder=None).turns == 0


def test_a_test_sheet_is_scored_by_one_model_and_may_name_unknown_questions():
    test = with_dialogues(CLINIC, [("do you smoke", SMOKE), ("any pets", "Do you have pets?")]).dialogues

    found = evaluate_questions(CLINIC, encoder=None, test=test)

    assert (found.turns, found.accuracy) == (2, 0.5)


def test_mcnemar_and_wilson_give_the_textbook_values():
    test = mcnemar([True] * 2 + [False] * 8 + [True] * 50, [False] * 2 + [True] * 58)

    assert (test.fixed, test.broken, test.p_value) == (8, 2, pytest.approx(112 / 1024))
    assert mcnemar([True], [True]).p_value == 1
    assert wilson_interval(8, 10) == pytest.approx((0.4902, 0.9433), abs=1e-4)
    assert wilson_interval(0, 0) == pytest.approx((0, 1))


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.tuples(st.floats(0, 1), st.booleans()), max_size=30), st.floats(0, 1))
def test_statistics_stay_in_range(pairs, error_rate):
    confidences, right = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    thresholds = choose_thresholds(confidences, right, error_rate)

    assert sum(each.count for each in calibration_bins(confidences, right)) == len(pairs)
    assert 0 <= calibration_error(confidences, right) <= 1
    assert 0 <= coverage(confidences, right) <= 1
    assert 0 < thresholds.clarify <= thresholds.answer <= 1


def test_coverage_cannot_part_equal_confidences():
    assert coverage([0.9, 0.5, 0.5], [True, True, False]) == 1 / 3


@pytest.mark.parametrize("error_rate", [0.02, 0.05, 0.1])
def test_the_threshold_keeps_the_error_rate_on_new_texts(error_rate):
    random = np.random.default_rng(0)
    confidences = random.random((2, 20_000))
    right = random.random(confidences.shape) < confidences

    answered = confidences[1] >= choose_thresholds(confidences[0], right[0], error_rate).answer

    assert 1 - right[1][answered].mean() == pytest.approx(error_rate, abs=0.015)


def test_hard_variants_do_not_make_a_character_ask_back_at_every_turn():
    confidences, right = [0.99] * 10 + [0.85] * 200, [True] * 10 + [True, True, True, False] * 50

    assert choose_thresholds(confidences, right, 0.05).answer > 0.85
    assert choose_thresholds(confidences, right, 0.05, authored=True).answer == pytest.approx(0.8)


def test_a_few_easy_texts_do_not_make_a_character_bold():
    assert choose_thresholds([0.9] * 20, [True] * 20, 0.05).answer == pytest.approx(0.75)
    assert choose_thresholds([0.9] * 200, [True] * 200, 0.05).answer == pytest.approx(0.6)


def test_the_real_patient_is_ranked_well_with_honest_confidence(shared):
    found = metrics(train(data.patient()).held_out)

    assert (found.turns, found.rare_turns) == (4330, 861)
    assert found.accuracy > 0.79  # A 95% interval is about 0.012 either way.
    assert found.calibration_error < 0.035
    assert found.answered > 0.6
    assert found.wrong_answers < 0.06
