"""The inverse of a regression's kernel matrix. It is the dear part of a training, and an edit changes little of it."""

import hashlib
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ranking.encoder import Vectors
from ranking.loglinear import Floats, Integers
from ranking.questions.kernel import CHUNK, Points
from ranking.threads import in_parallel

MOST_CHANGED = 0.25
"""With more than this share of the points added or removed, starting again is about as quick."""


@dataclass(frozen=True, eq=False)
class Inverted:
    """(K + λ)⁻¹, worked out from nothing. Later trainings all start from it, so their rounding never piles up."""

    digests: NDArray[np.uint8]
    """A row for each point, with its λ."""
    matrix: Vectors


@dataclass(frozen=True, eq=False)
class Inverse:
    """(K + λ)⁻¹ for some points: their rows and columns of `base`, plus `change @ diag(signs) @ change.T`."""

    base: Inverted
    places: Integers
    """Each point's row in `base`, or -1."""
    change: Vectors
    signs: Vectors

    def times(self, targets: csr_array) -> Vectors:
        """The product with a (points, questions) matrix."""
        kept = np.flatnonzero(self.places >= 0)
        cells = np.ones(len(kept), np.float32), (kept, self.places[kept])
        by_question = csr_array(targets.T @ csr_array(cells, shape=(len(self.places), len(self.base.matrix))))
        return self._changed(by_question @ self.base.matrix, targets.T @ self.change)

    def columns_times(self, columns: Integers, values: Vectors) -> Vectors:
        """The product of some of its columns with a matrix that has a row for each."""
        kept = self.places[columns] >= 0
        of_base = values[kept].T @ self.base.matrix[self.places[columns[kept]]]
        return self._changed(of_base, values.T @ self.change[columns])

    def block(self, rows: Integers) -> Vectors:
        places, change = self.places[rows], self.change[rows]
        of_base = self.base.matrix[places].take(places, axis=1)
        of_base[places < 0], of_base[:, places < 0] = 0, 0
        return of_base + (change * self.signs) @ change.T

    def _changed(self, of_base: Vectors, of_change: Vectors) -> Vectors:
        product = of_base.T[self.places]
        product[self.places < 0] = 0
        product += self.change @ (of_change * self.signs).T
        return product


def invert(points: Points, ridges: Floats, progress: Callable[[float], None]) -> Inverse:
    from scipy.linalg import cholesky, lapack

    size, quick = len(points), points.with_dense_terms(points.common_terms())
    matrix, starts = np.zeros((size, size), dtype=np.float32), range(0, size, CHUNK)

    def fill(start: int) -> None:
        rows, columns = slice(start, start + CHUNK), slice(start + CHUNK)
        matrix[rows, columns] = quick.take(rows).kernel(quick.take(columns))

    for done, _ in enumerate(in_parallel(fill, starts)):
        progress(0.3 * done / len(starts))
    matrix[np.diag_indices(size)] += ridges
    # Transposed, it is in LAPACK's order, so all of this happens in place and on the lower triangle.
    factor = cholesky(matrix.T, overwrite_a=True, check_finite=False)
    progress(0.6)
    matrix = lapack.spotri(factor, overwrite_c=True)[0].T
    for start in starts:
        below = np.tril(matrix[start:, start : start + CHUNK], -1)
        matrix[start : start + CHUNK, start:] += below.T
    unchanged = np.zeros((size, 0), np.float32), np.zeros(0, np.float32)
    return Inverse(Inverted(_digests(points, ridges), matrix), np.arange(size), *unchanged)


def update(base: Inverted, points: Points, ridges: Floats) -> Inverse | None:
    """What `invert` gives, at a cost in step with the points that came or went since `base`. None if too many did."""
    unused = defaultdict(list)
    for place, digest in enumerate(base.digests):
        unused[digest.tobytes()].append(place)
    found = (unused.get(digest.tobytes()) for digest in _digests(points, ridges))
    places = np.array([same.pop() if same else -1 for same in found])
    added, removed = np.flatnonzero(places < 0), np.setdiff1d(np.arange(len(base.matrix)), places)
    if len(added) + len(removed) > MOST_CHANGED * len(points):
        return None
    # Without the points R, the inverse H becomes H - H[:, R] H[R, R]⁻¹ H[R, :].
    rows = base.matrix[removed]
    leaving = _over_root(rows[:, removed], rows[:, places] * (places >= 0))
    without = Inverse(base, places, leaving, np.full(len(removed), -1, np.float32))
    if not len(added):
        return without
    # With the points A, it gains V S⁻¹ Vᵀ, where V is H K[:, A] with -I in A's rows, and S is A's Schur complement.
    kernel = points.kernel(points.take(added))
    scattered = np.zeros((len(added), len(base.matrix)), np.float32)
    scattered[:, places[places >= 0]] = kernel[places >= 0].T
    solved = without._changed(scattered @ base.matrix, kernel.T @ leaving)
    complement = kernel[added] + np.diag(ridges[added]) - kernel.T @ solved
    solved[added, np.arange(len(added))] = -1
    change = np.hstack([leaving, _over_root(complement, solved.T)])
    return Inverse(base, places, change, np.append(without.signs, np.ones(len(added), np.float32)))


def _over_root(symmetric: Vectors, rows: Vectors) -> Vectors:
    """C, such that C Cᵀ is `rows.T @ inverse(symmetric) @ rows`."""
    from scipy.linalg import cholesky, solve_triangular

    factor = cholesky(symmetric, lower=True, check_finite=False)
    return np.ascontiguousarray(solve_triangular(factor, rows, lower=True, check_finite=False).T)


def _digests(points: Points, ridges: Floats) -> NDArray[np.uint8]:
    fixed = np.column_stack([points.dense, points.context, ridges])
    terms = np.column_stack([points.terms.indices.astype(np.float32), points.terms.data])
    bounds = points.terms.indptr.tolist()
    digests = (
        hashlib.sha256(row.tobytes() + terms[start:end].tobytes()).digest()
        for row, start, end in zip(fixed, bounds, bounds[1:], strict=False)
    )
    return np.frombuffer(b"".join(digests), np.uint8).reshape(len(points), -1)
