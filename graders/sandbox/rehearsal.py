"""What a spare process does while no job has come for it: the first use of everything, which is the slow one.

A forked process pays a page fault for each page that it first touches. TensorFlow also starts threads on first use,
so a template could not do this on its children's behalf.
"""

import random
import select
import sys

import numpy as np

from graders.code.dependencies import Dependencies
from graders.code.statements import read_statements
from graders.judge.comparison import Tolerance, difference
from graders.notebooks import Cell
from graders.wire.channel import Channel
from graders.wire.decoding import decode
from graders.wire.encoding import encode

_IDLE_SECONDS = 0.1  # A busy worker sends a job sooner than this, and so spends nothing on rehearsing.
_NOTEBOOK = """
import numpy as np
rng = np.random.Generator(np.random.Philox(0))
X = rng.normal(size=(20, 2))
def f(X):
    return [np.mean((X @ X.T - i) ** 2) for i in range(2)]
value = X, f(X), rng.integers(2, size=20)
"""


def rehearse(channel: Channel, role: str) -> None:
    acts = {"judge": [_engine, _estimator], "learner": [_engine, _estimator, _network]}.get(role, [])
    for number, act in enumerate(acts):
        if select.select([channel], [], [], 0 if number else _IDLE_SECONDS)[0]:
            return
        act()


def _engine() -> None:
    Dependencies(read_statements((Cell(1, _NOTEBOOK),))).possible("value")
    random.seed(0)
    np.random.seed(0)
    namespace: dict[str, object] = {}
    exec(_NOTEBOOK, namespace)
    difference(decode(*encode(namespace["value"], str), str), namespace["value"], Tolerance())


def _estimator() -> None:
    if models := sys.modules.get("sklearn.linear_model"):
        models.LinearRegression().fit(np.eye(3), np.arange(3)).predict(np.eye(3))


def _network() -> None:
    if keras := sys.modules.get("keras"):
        model = keras.Sequential([keras.Input((1,)), keras.layers.Dense(2)])
        model.compile("adam", "sparse_categorical_crossentropy")
        model.fit(np.zeros((1, 1)), np.zeros(1), verbose=0)
        keras.backend.clear_session(free_memory=False)
