import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from scipy.sparse import csr_array

from ranking.loglinear import Candidates, fit, fit_few, loss_and_gradient


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(st.integers(1, 5), min_size=1, max_size=6), st.integers(0, 1000))
def test_the_gradient_agrees_with_finite_differences(sizes, seed):
    random, rows = np.random.default_rng(seed), sum(sizes)
    sparse = csr_array((random.random((rows, 4)) > 0.6).astype(float))
    candidates = Candidates(np.array(sizes), random.normal(size=(rows, 3)), sparse, random.normal(size=rows))
    given_data = (
        candidates,
        random.random(rows) > 0.6,
        random.random(7),
        random.normal(size=7),
        random.random(len(sizes)),
    )
    weights = random.normal(size=7)

    numeric = approx_fprime(weights, lambda at: loss_and_gradient(at, *given_data)[0], 1e-7)

    assert loss_and_gradient(weights, *given_data)[1] == pytest.approx(numeric, abs=1e-4)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(0, 60), st.integers(0, 1000), st.sampled_from([0.3, 5.0]))
def test_newtons_method_ends_where_the_gradient_is_zero(groups, seed, scale):
    random = np.random.default_rng(seed)
    values, offset = (scale * random.normal(size=(groups, 4, 3))).astype(np.float32), random.normal(size=(groups, 4))
    right, prior = np.arange(4) == random.integers(5, size=(groups, 1)), random.normal(size=3)

    weights = fit_few(values, right, l2=2.0, prior=prior, offset=offset, start=3 * random.normal(size=3))

    candidates = Candidates(np.full(groups, 4), values.reshape(-1, 3), offset=offset.ravel())
    assert weights == pytest.approx(fit(candidates, right.ravel(), l2=2.0, prior=prior, tolerance=1e-12), abs=2e-3)


def test_the_likelihood_sums_over_the_right_candidates():
    candidates = Candidates(np.array([3]), np.log([[1.0], [2.0], [5.0]]))

    loss, _ = loss_and_gradient(np.ones(1), candidates, np.array([True, True, False]), l2=0.0)

    assert loss == pytest.approx(-np.log(3 / 8))


def test_it_learns_the_observed_odds():
    candidates = Candidates(np.full(4, 2), np.tile([[1.0], [0.0]], (4, 1)))
    right = np.array([True, False] * 3 + [False, True])

    assert candidates.probabilities(fit(candidates, right, l2=0.0))[:2] == pytest.approx([0.75, 0.25], abs=1e-3)


def test_with_nothing_to_learn_from_the_weights_are_the_prior():
    candidates = Candidates(np.array([2]), np.eye(2))

    assert fit(candidates, np.zeros(2, bool), prior=np.array([1.0, 2.0])).tolist() == [1, 2]


def test_a_candidate_that_is_ruled_out_never_wins():
    candidates = Candidates(np.array([2, 2]), np.array([[9.0], [0], [1], [1]]), offset=np.array([-np.inf, 0, 0, 0]))

    assert candidates.best(fit(candidates, np.array([True, False, True, False]))).tolist() == [1, 2]


@pytest.mark.parametrize("sizes", [[2, 0], [3]])
def test_groups_must_fit_the_features(sizes):
    with pytest.raises(ValueError, match="group"):
        Candidates(np.array(sizes), np.eye(2))
