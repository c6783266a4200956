"""The linear regression lab's reference solution reproduces the figures that its lesson quotes."""

from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import mean_squared_error

from graders.judge.reference import Reference
from graders.labs.lab import Lab

FOLDER = Path(__file__).parents[2] / "labs" / "linear-regression"


@pytest.fixture(scope="module")
def reference():
    return Reference(Lab.from_folder(FOLDER).reference)


def test_mse_of_the_fifty_generated_points(reference):
    generator = np.random.RandomState(42)
    x = generator.rand(50) * 100
    y = 3.5 * x + generator.rand(50) * 20

    predictions = reference.fit_line(x, y).predict(x[:, None])

    assert reference.mse(y, predictions) == pytest.approx(36.764638874837246, rel=1e-12)
    assert mean_squared_error(y, predictions) == pytest.approx(36.764638874837246, rel=1e-12)
    assert reference.generated_mse == pytest.approx(36.764638874837246, rel=1e-12)


@pytest.mark.parametrize(
    ("steps", "row"),
    [(0, (2, 1, 2.333)), (1, (2.433, 1.2, 0.687)), (2, (2.624, 1.293, 0.360)), (1000, (2.5, 2, 0.25))],
)
def test_table_of_the_descent(reference, steps, row):
    rides = reference.distances, reference.fares

    w, b = reference.descend(*rides, 2.0, 1.0, reference.compute_gradient, 0.1, steps)

    assert (w, b, reference.compute_cost(*rides, w, b)) == pytest.approx(row, abs=5e-4)
