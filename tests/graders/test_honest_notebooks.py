"""What learners really upload gets the points that it deserves."""

import time

import pytest

from graders.notebooks import read_notebook
from tests.real_notebooks import FULL_MARKS, SPREAD_FAILS
from tests.samples import BASICS, NUMPY, OUTER, RIGHT, SPREAD, WEIGHTS, changed

PATIENT = changed(BASICS, lab_toml=BASICS.text("lab.toml").replace("cpu_seconds = 1", "cpu_seconds = 5"))
FOREVER = "while True:\n    pass"


BURN = """
import time
def burn(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass
"""


@pytest.mark.parametrize("case", FULL_MARKS)
def test_it_gets_full_marks(grader, case):
    result = grader.grade(BASICS, read_notebook(FULL_MARKS[case]))
    assert [exercise.message for exercise in result.exercises] == [""] * 3
    assert result.score == 4


@pytest.mark.parametrize("case", SPREAD_FAILS)
def test_only_what_depends_on_a_fault_fails_and_its_cause_is_named(grader, case):
    content, verdict, cause = SPREAD_FAILS[case]
    spread, *others = grader.grade(BASICS, read_notebook(content)).exercises
    assert (spread.score, spread.verdict) == (0, verdict)
    assert cause in spread.message
    assert [other.verdict for other in others] == ["passed", "passed"]


@pytest.mark.parametrize("position", range(5))
def test_an_endless_loop_is_not_even_started_wherever_it_stands(grade, position):
    result = grade(*RIGHT[:position], FOREVER, "import tensorflow", *RIGHT[position:])
    assert (result.score, result.notes) == (4, ())


def test_a_long_statement_that_may_matter_is_cut_short_and_named(grade):
    result = grade(*RIGHT, "def watch(values):\n    while True:\n        pass\nwatch(weights)", lab=PATIENT)
    assert result.score == 4
    assert result.notes == ("Cell 5, line 4 ran for more than 2 s, so the notebook was run without it.",)


def test_a_statement_that_was_cut_short_gets_its_full_time_if_it_turns_out_to_matter(grade):
    training = "weights = []\ndef train(model):\n    burn(2.5)\n    model += [0.125, 0.375, 0.5]\ntrain(weights)"
    result = grade(NUMPY, SPREAD, OUTER, BURN, training, lab=PATIENT)
    assert (result.score, result.notes) == (4, ())


def test_many_endless_statements_cost_no_points_even_when_an_exercise_fails(grade):
    endless = ["for _ in iter(lambda: scale, None):\n    pass"] * 12
    result = grade(NUMPY, "scale = np.ones(1)", *endless, "def spread(x):\n    return scale", OUTER, WEIGHTS)
    assert [exercise.verdict for exercise in result.exercises] == ["failed", "passed", "passed"]


def test_a_whole_grading_has_a_limit_too(grade):
    quick = changed(BASICS, lab_toml=BASICS.text("lab.toml").replace("cpu_seconds = 1", "cpu_seconds = 0.2"))
    (weights,) = grade(BURN, "weights = []", *["weights.append(burn(0.1))"] * 60, lab=quick, only=["weights"]).exercises
    assert (weights.verdict, "2.4 s that a whole grading may take" in weights.message) == ("timeout", True)


def test_time_spent_waiting_is_not_charged_as_work(grade):
    assert grade(NUMPY, SPREAD, OUTER, "import time\nweights = time.sleep(1.3) or [1 / 8, 3 / 8, 4 / 8]").score == 4


def test_a_syntax_error_is_reported_by_cell_and_line(grade):
    result = grade(NUMPY, "x = 1\n\nprint 'hello'\n" + SPREAD, OUTER, WEIGHTS)
    assert result.score == 4
    assert result.notes[0].startswith("Cell 2, line 3 failed, and the rest ran without it. SyntaxError")


def test_notes_name_the_first_failure_and_not_its_echoes(grade):
    assert [note[:14] for note in grade("a = 1 / 0", "b = a", "weights = b").notes] == ["Cell 1, line 1"]


def test_lines_keep_their_numbers_under_magics(grade):
    evidence = grade("\n%%time\n!ls\ndef spread(x):\n    return 1 / 0").exercises[0].evidence
    assert (evidence.place, evidence.code) == ("cell 1, line 5", "return 1 / 0")


def test_a_trained_network_replays_whether_or_not_its_process_rehearsed(grade):
    lab = changed(BASICS, lab_toml='runtime = "tensorflow"\n' + PATIENT.text("lab.toml"))
    training = """
import keras, numpy as np
def outer(a, b):
    model = keras.Sequential([keras.Input((1,)), keras.layers.Dropout(0.5), keras.layers.Dense(1)])
    model.compile("sgd", "mse")
    model.fit(b[:, None], b, batch_size=1, verbose=0)
    raise ValueError(model.get_weights(), model.layers[-1].name)
"""
    hurried = grade(training, lab=lab, seed="1")
    time.sleep(3)
    assert grade(training, lab=lab, seed="1") == hurried
    assert hurried.exercises[1].message.startswith("ValueError: ([array(")


def test_tensors_and_keras_models_are_graded_and_tensorflows_notices_cost_nothing(grade):
    checks = BASICS.text("checks.py").replace(
        "lambda weights: weights,", "lambda m: m(np.eye(3)) if callable(m) else m[:, None],"
    )
    lab = changed(BASICS, lab_toml='runtime = "tensorflow"\n' + PATIENT.text("lab.toml"), checks_py=checks)
    result = grade(
        "import numpy as np, tensorflow as tf\nfrom tensorflow import keras",
        "def spread(x):\n    tf.get_logger().error('a notice')\n    return tf.math.reduce_variance(x)",
        "def outer(a, b):\n    return tf.cast(tf.tensordot(a, b, 0), tf.float32)",
        "weights = keras.Sequential([keras.Input((3,)), keras.layers.Dense(1, use_bias=False)])\n"
        "weights.compile(keras.optimizers.SGD(0.9), 'mse')",
        "weights.fit(np.eye(3), np.array([1, 3, 4]) / 8, epochs=20)\nweights.save('a.keras')",
        lab=lab,
    )
    assert (result.score, result.notes) == (4, ())
