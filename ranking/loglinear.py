"""A log-linear ranker over groups of candidates, fitted with an L2 penalty.

Several candidates of a group may be right. Which of them explains the example is a hidden choice, so the likelihood
sums over them (Jaffe, White, Schuler, Fosler-Lussier, Rosenfeld and Danforth, 2015, equations 1 to 3).
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Floats = NDArray[np.floating]
Integers = NDArray[np.integer]
Booleans = NDArray[np.bool_]

MOST_NEWTON_STEPS = 50
CLOSE_ENOUGH = 1e-4
"""Twice the gain in log likelihood that a last Newton step promises."""


@dataclass(frozen=True, slots=True)
class Candidates:
    """One row for each candidate, with a group's rows together. Weights list the dense columns, then the sparse."""

    sizes: Integers
    """The number of candidates in each group, at least one."""
    dense: Floats | None = None
    sparse: csr_array | None = None
    offset: Floats | None = None
    """A fixed part of each score. Minus infinity rules a candidate out."""

    def __post_init__(self) -> None:
        if (self.sizes < 1).any():
            raise ValueError("Every group needs at least one candidate.")
        rows = self.sizes.sum()
        if any(part is not None and part.shape[0] != rows for part in (self.dense, self.sparse, self.offset)):
            raise ValueError(f"The groups hold {rows} candidates, but the features have another number of rows.")

    @property
    def width(self) -> int:
        return sum(part.shape[1] for part in (self.dense, self.sparse) if part is not None)

    def scores(self, weights: Floats) -> Floats:
        total = np.zeros(self.sizes.sum()) if self.offset is None else self.offset.astype(np.float64)
        if self.dense is not None:
            total += self.dense @ weights[: self.dense.shape[1]].astype(self.dense.dtype)
        if self.sparse is not None:
            total += self.sparse @ weights[len(weights) - self.sparse.shape[1] :].astype(self.sparse.dtype)
        return total

    def probabilities(self, weights: Floats) -> Floats:
        """Each candidate's probability within its group."""
        return _normalise(self.scores(weights), self.sizes)[0]

    def best(self, weights: Floats) -> Integers:
        """The row of each group's best candidate. The first wins a tie."""
        groups = np.repeat(np.arange(len(self.sizes)), self.sizes)
        return np.lexsort((-self.scores(weights), groups))[_starts(self.sizes)]

    def weighted_sum(self, row_weights: Floats) -> Floats:
        """The sum of the feature rows, each times its weight."""
        parts = [row_weights.astype(part.dtype) @ part for part in (self.dense, self.sparse) if part is not None]
        return np.concatenate(parts, dtype=np.float64)


def loss_and_gradient(
    weights: Floats,
    candidates: Candidates,
    right: Booleans,
    l2: float | Floats = 1.0,
    prior: float | Floats = 0.0,
    group_weights: Floats | None = None,
) -> tuple[float, Floats]:
    """The negative log likelihood plus `l2 / 2 * (weights - prior) ** 2`. A group with no right row is ignored."""
    sizes = candidates.sizes
    scores = candidates.scores(weights)
    counts = np.logical_or.reduceat(right & np.isfinite(scores), _starts(sizes)).astype(np.float64)
    expected, log_total = _normalise(scores, sizes)
    observed, log_right = _normalise(np.where(right | np.repeat(counts == 0, sizes), scores, -np.inf), sizes)
    if group_weights is not None:
        counts *= group_weights
    pull = l2 * (weights - prior)
    loss = counts @ (log_total - log_right) + pull @ (weights - prior) / 2
    return float(loss), candidates.weighted_sum((expected - observed) * np.repeat(counts, sizes)) + pull


def fit(
    candidates: Candidates,
    right: Booleans,
    *,
    l2: float | Floats = 1.0,
    prior: Floats | None = None,
    group_weights: Floats | None = None,
    max_iterations: int = 200,
    tolerance: float = 1e-7,
) -> Floats:
    """Find the weights that make the `right` rows most likely. With nothing to learn from, they are the `prior`.

    `l2` is one strength or one for each weight.
    """
    # Answering never fits anything, and this import is slow.
    from scipy.optimize import minimize

    start = np.zeros(candidates.width) if prior is None else prior.astype(np.float64)
    if not right.any() or not len(start):
        return start
    result = minimize(
        loss_and_gradient,
        start,
        args=(candidates, right, l2, start.copy(), group_weights),
        jac=True,
        method="L-BFGS-B",
        options={"maxiter": max_iterations, "ftol": tolerance},
    )
    return result.x


def fit_few(
    values: Floats,
    right: Booleans,
    *,
    l2: float | Floats,
    prior: Floats,
    offset: Floats | float = 0.0,
    start: Floats | None = None,
) -> Floats:
    """As `fit`, by Newton's method, for a few dense features in groups of one size.

    `values` is (groups, candidates, features), and `right` and `offset` are (groups, candidates). It converges
    fully, so neither `start` nor rounding in the values moves the result by more than rounding.
    """
    counted = right.any(axis=1)
    if not counted.any() or not len(prior):
        return prior.astype(np.float64)
    offsets = np.broadcast_to(offset, right.shape)[counted].astype(values.dtype)
    values, right = values[counted], right[counted]
    rows, pull = values.reshape(-1, len(prior)), np.broadcast_to(l2, prior.shape)
    groups, rights = np.nonzero(right)[0], values[right]

    def measure(weights: Floats) -> tuple[float, Floats, Floats]:
        scores = (rows @ weights.astype(rows.dtype)).reshape(right.shape) + offsets
        expected, log_total = _normalise(scores.ravel(), np.full(len(right), right.shape[1]))
        observed, log_right = _normalise(scores[right], np.bincount(groups))
        loss = (log_total - log_right).sum(dtype=np.float64) + pull @ (weights - prior) ** 2 / 2
        return float(loss), expected, observed

    weights = (prior if start is None else start).astype(np.float64)
    loss, expected, observed = measure(weights)
    for _ in range(MOST_NEWTON_STEPS):
        weighted = rows * expected[:, None]
        means = (expected.reshape(len(right), 1, -1) @ values)[:, 0]
        gradient = means.sum(axis=0, dtype=np.float64) - observed @ rights + pull * (weights - prior)
        # The curvature among several right candidates is left out, which keeps this positive definite.
        step = np.linalg.solve(rows.T @ weighted - means.T @ means + np.diag(pull), gradient)
        if gradient @ step < CLOSE_ENOUGH:
            return weights - step
        # Near the end, a gain is too small to show in the loss.
        while (found := measure(weights - step))[0] > loss and gradient @ step > 1:
            step /= 2
        weights, (loss, expected, observed) = weights - step, found
    return weights


def _starts(sizes: Integers) -> Integers:
    return np.cumsum(sizes) - sizes


def _normalise(scores: Floats, sizes: Integers) -> tuple[Floats, Floats]:
    """The softmax within each group, and the log of each group's normaliser."""
    starts = _starts(sizes)
    peaks = np.maximum.reduceat(scores, starts)
    shifted = np.exp(scores - np.repeat(peaks, sizes))
    totals = np.add.reduceat(shifted, starts)
    return shifted / np.repeat(totals, sizes), peaks + np.log(totals)
