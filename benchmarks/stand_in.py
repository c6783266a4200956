"""Runs a lab's own `checks.py` in the interpreter that ran the notebook: nbgrader's kernel, or the warm baseline.

It imports only numpy. The real `t` would charge those sides for pandas, SciPy and IPython, which a test cell need
not load. It holds answers to the same values as the real one, and explains nothing.
"""

import inspect
import json
from collections.abc import Callable
from copy import deepcopy
from pathlib import Path
from typing import Any

import numpy as np

EXAM_FILE = "exam.json"
Function = Callable[..., None]


class Exam:
    def __init__(self) -> None:
        exam = json.loads(Path(EXAM_FILE).read_text())
        self._reference = Reference(exam["statements"], exam["needs"])
        self._checks: dict[str, list[Function]] = {}
        exec(exam["checks"], {"__name__": "checks", "check": self._declare})

    def examine(self, name: str, answer: Any) -> None:
        """Raises unless the answer passes every check of the exercise."""
        for function in self._checks[name]:
            drawn = {"rng": np.random.default_rng()} if "rng" in inspect.signature(function).parameters else {}
            function(Trial(name, answer, self._reference), **drawn)

    def _declare(self, exercise: str, **_: object) -> Callable[[Function], None]:
        return self._checks.setdefault(exercise, []).append


class Reference:
    """Like the judge's, it runs only the statements that a name needs, and only when a check asks for it."""

    def __init__(self, statements: list[str], needs: dict[str, list[int]]) -> None:
        self._waiting, self._needs = dict(enumerate(statements)), needs
        self._namespace: dict[str, Any] = {"__name__": "__main__"}

    def __getattr__(self, name: str) -> Any:
        for index in self._needs[name]:
            if index in self._waiting:
                exec(self._waiting.pop(index), self._namespace)
        return self._namespace[name]


class Trial:
    def __init__(self, name: str, answer: Any, reference: Reference) -> None:
        self._name, self.answer, self.reference = name, answer, reference

    def compare(self, *args: Any, rtol: float = 1e-4, atol: float = 1e-5, **kwargs: Any) -> None:
        self.observe(lambda function: function(*deepcopy(args), **deepcopy(kwargs)), self._name, rtol=rtol, atol=atol)

    def observe(self, look: Callable[[Any], Any], what: str, **tolerance: float) -> None:
        self.expect(look(self.answer), look(getattr(self.reference, self._name)), what, **tolerance)

    def expect(self, actual: Any, expected: Any, what: str, *, rtol: float = 1e-4, atol: float = 1e-5) -> None:
        self.require(_agree(actual, expected, rtol, atol), f"{what} is wrong.")

    def require(self, condition: Any, message: str = "", *, mistake: str = "") -> None:
        if not condition:
            raise AssertionError(message or mistake)

    def is_a(self, value: Any, class_name: str) -> bool:
        return any(kind.__name__ == class_name for kind in type(value).__mro__)

    def array(self, value: Any, shape: tuple[int, ...] | None, what: str) -> np.ndarray:
        numbers = np.asarray(value)
        self.require(shape in (None, numbers.shape) and np.isfinite(numbers).all(), f"{what} is malformed.")
        return numbers

    def accuracy(self, predictions: Any, labels: np.ndarray) -> float:
        predicted = self.array(predictions, None, "The predictions")
        if predicted.ndim == 2:
            predicted = predicted.argmax(axis=1) if predicted.shape[1] > 1 else predicted[:, 0]
        return float(np.mean(self.array(predicted, labels.shape, "The predictions") == labels))

    def r2(self, predictions: Any, targets: np.ndarray) -> float:
        errors = self.array(np.ravel(predictions), targets.shape, "The predictions") - targets
        return float(1 - np.mean(errors**2) / np.var(targets))

    def reach(self, score: float, target: float, what: str, **_: object) -> None:
        self.require(score >= target, f"{what} is {score:.3g}; it needs to reach {target:g}.")


def _agree(actual: Any, expected: Any, rtol: float, atol: float) -> bool:
    if isinstance(expected, tuple):
        pairs = zip(actual, expected, strict=True)
        return all(_agree(one, wanted, rtol, atol) for one, wanted in pairs)
    if expected is None or isinstance(expected, str):
        return type(actual) is type(expected) and actual == expected
    if np.asarray(expected).dtype.kind in "biu":
        rtol, atol = 0, 1e-6
    actual, expected = np.asarray(actual, float), np.asarray(expected, float)
    return actual.shape == expected.shape and np.allclose(actual, expected, rtol, atol, equal_nan=True)
