import numpy as np
import pytest
from scipy.sparse import csr_array

from ranking.matrices import indicator, unit_rows
from ranking.questions import kernel


@pytest.mark.parametrize(("solve", "tolerance"), [(kernel._solve_exactly, 1e-3), (kernel._solve_on_landmarks, 0.06)])
def test_held_out_scores_are_those_of_a_regression_without_the_fold(solve, tolerance):
    random = np.random.default_rng(0)
    vectors, context = (unit_rows(random.normal(size=(60, 12))) for _ in range(2))
    terms = csr_array(unit_rows(random.random((60, 30)) > 0.7) * 0.7)
    points = kernel.Points.of(vectors, terms, context, np.eye(12, dtype=np.float32))
    targets = indicator(random.integers(4, size=(60, 1)).tolist(), 4)
    folds, ridges = random.integers(-1, 3, size=60), random.choice([0.05, 0.2], 60).astype(np.float32)

    *_, held_out = solve(points.for_many(), targets, ridges, folds, lambda done: None)

    whole = points.kernel(points).astype(float)
    for fold in range(3):
        seen = folds != fold
        coefficients = np.linalg.solve(whole[seen][:, seen] + np.diag(ridges[seen]), targets.toarray()[seen])
        assert held_out[~seen] == pytest.approx(whole[~seen][:, seen] @ coefficients, abs=tolerance)
