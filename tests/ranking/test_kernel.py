from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

from ranking.corpus import Turn
from ranking.matrices import unit_rows
from ranking.questions import prototypes
from ranking.questions.examples import Example, Examples
from ranking.questions.inverse import invert, update
from ranking.questions.kernel import Points
from ranking.questions.regression import TURN_RIDGE, Regression

SIZE, QUESTIONS = 80, 4


def random_points(random):
    vectors, context = (unit_rows(random.normal(size=(SIZE, 12))) for _ in range(2))
    return Points.of(vectors, csr_array(unit_rows(random.random((SIZE, 30)) > 0.7) * 0.7), context)


def random_examples(random):
    folds, labels = random.integers(-1, 3, SIZE), random.integers(QUESTIONS, size=SIZE)
    rows = tuple(Example(Turn(""), (int(label),), int(fold), 0, 0) for label, fold in zip(labels, folds, strict=True))
    return Examples(rows, folds, np.ones(SIZE, bool), np.zeros(SIZE, bool), ("",) * QUESTIONS)


def fitted(points, examples, earlier=None):
    return Regression(points, examples, earlier, lambda done: None)


@pytest.mark.parametrize("most", [SIZE, 40])
def test_held_out_scores_are_those_of_a_regression_without_the_fold(most, monkeypatch):
    monkeypatch.setattr(prototypes, "MOST_PROTOTYPES", most)
    random = np.random.default_rng(0)
    points, examples = random_points(random), random_examples(random)
    groups = [row.group for row in examples.rows]
    shares = prototypes.average_like_texts(points.dense, groups).toarray() if most < SIZE else np.eye(SIZE)

    regression = fitted(points, examples)

    known, sizes = regression.ridge.prototypes, (shares > 0).sum(axis=1)
    assert most * 0.8 < len(known) <= most
    matrix, labels = known.kernel(known) + np.diag(TURN_RIDGE / sizes), shares @ examples.targets.toarray()
    for fold in range(3):
        seen = ~shares[:, examples.folds == fold].any(axis=1)
        coefficients = np.linalg.solve(matrix[seen][:, seen], labels[seen])
        expected = points.kernel(known)[examples.folds == fold][:, seen] @ coefficients
        assert regression.scores_without(fold) == pytest.approx(expected, abs=1e-3)


def test_only_texts_of_one_group_are_averaged_and_an_edit_moves_no_other_group(monkeypatch):
    monkeypatch.setattr(prototypes, "MOST_PROTOTYPES", 40)
    random = np.random.default_rng(1)
    vectors, groups = random_points(random).dense, random.integers(8, size=SIZE).tolist()

    before = prototypes.average_like_texts(vectors, groups).toarray()
    after = prototypes.average_like_texts(np.vstack([vectors, vectors[:1]]), [*groups, groups[0]]).toarray()

    assert all(len({groups[text] for text in np.flatnonzero(row)}) == 1 for row in before)
    elsewhere = np.array(groups) != groups[0]
    assert np.array_equal(*(each[:, :SIZE][:, elsewhere].T @ each[:, :SIZE][:, elsewhere] for each in (before, after)))


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.integers(0, 1000), st.integers(0, 6), st.integers(0, 6))
def test_an_updated_inverse_is_that_of_the_new_points(seed, removed, added):
    random = np.random.default_rng(seed)
    points, ridges = random_points(random), random.choice([0.05, 0.2], SIZE).astype(np.float32)
    # Drawn with repeats, since learners often type the same.
    before = random.integers(SIZE, size=70)
    after = random.permutation([*before[removed:], *random.integers(SIZE, size=added)])
    base = invert(points.take(before), ridges[before], lambda done: None).base

    inverse = update(base, points.take(after), ridges[after])

    expected = np.linalg.inv(points.take(after).kernel(points.take(after)).astype(float) + np.diag(ridges[after]))
    everything, identity = np.arange(len(after)), np.eye(len(after), dtype=np.float32)
    assert inverse.change.shape[1] <= removed + added
    assert inverse.block(everything) == pytest.approx(expected, abs=5e-3)
    assert inverse.times(csr_array(identity)) == pytest.approx(expected, abs=5e-3)
    assert inverse.columns_times(everything[:9], identity[:9, :9]) == pytest.approx(expected[:, :9], abs=5e-3)


@pytest.mark.parametrize("damage", [lambda m: m * 0, lambda m: m * np.nan, lambda m: m + np.eye(SIZE, k=7, dtype="f")])
def test_a_damaged_inverse_is_not_used(damage):
    random = np.random.default_rng(0)
    points, examples = random_points(random), random_examples(random)
    afresh = fitted(points, examples)

    again = fitted(points, examples, replace(afresh.inverted, matrix=damage(afresh.inverted.matrix)))

    assert np.array_equal(again.ridge.coefficients, afresh.ridge.coefficients)
    assert fitted(points, examples, afresh.inverted).inverted is afresh.inverted
