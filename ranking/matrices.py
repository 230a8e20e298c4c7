"""Small array helpers that the feature families share."""

from collections.abc import Sequence
from itertools import accumulate, chain

import numpy as np
from scipy.sparse import csr_array

from ranking.encoder import Vectors
from ranking.loglinear import Floats


def unit_rows(matrix: Floats) -> Vectors:
    """Each row scaled to length one. A row of zeros stays so."""
    return (matrix / np.maximum(np.linalg.norm(matrix, axis=-1, keepdims=True), 1e-9)).astype(np.float32, copy=False)


def with_values(matrix: csr_array, values: Floats) -> csr_array:
    """The same filled cells, holding other values."""
    return csr_array((values.astype(np.float32, copy=False), matrix.indices, matrix.indptr), shape=matrix.shape)


def row_numbers(matrix: csr_array) -> np.ndarray:
    """The row of each filled cell."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def filled_columns(matrix: csr_array, row: int) -> np.ndarray:
    return matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]]


def scaled_rows(matrix: csr_array, column_weights: Floats, *, power: int) -> csr_array:
    """The columns weighted, and then each row scaled to sum to one (`power` 1) or to length one (`power` 2)."""
    values, rows = matrix.data * column_weights[matrix.indices], row_numbers(matrix)
    return with_values(matrix, values / np.maximum(np.bincount(rows, values**power)[rows], 1e-12) ** (1 / power))


def indicator(rows: Sequence[Sequence[int]], width: int) -> csr_array:
    """A 1 in each row's listed columns. One that is listed twice counts twice in a product."""
    columns = np.fromiter(chain.from_iterable(rows), dtype=np.int32)
    starts = np.fromiter(accumulate(map(len, rows), initial=0), dtype=np.int32)
    return csr_array((np.ones(len(columns), dtype=np.float32), columns, starts), shape=(len(rows), width))


def inverse_frequency(matrix: csr_array) -> Floats:
    """The paper's IDF of each column, with a row as a document, and a floor so that no column counts for nothing."""
    holders = np.bincount(matrix.indices, minlength=matrix.shape[1])
    return (np.log((matrix.shape[0] + 1) / (holders + 1)) + 0.2).astype(np.float32)
