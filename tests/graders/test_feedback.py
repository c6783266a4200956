import pytest

from graders.errors import GraderFault
from tests.samples import BASICS, NUMPY, OUTER, RIGHT, SPREAD, changed, checked_by

BARE = changed(BASICS, mistakes_py="")


@pytest.mark.parametrize(
    ("name", "body", "explanation"),
    [
        ("spread", "return (x - x.mean()) ** 2", "shape (3,); expected a single number"),
        ("spread", "return np.var(x) / 2", "2 times too small"),
        ("spread", "return np.var(x) * 1.37", "1.37 times too large"),
        ("spread", "return -np.var(x)", "wrong sign"),
        ("spread", "return np.log(-np.var(x))", "NaN"),
        ("spread", "return np.var(x) / 0", "infinity"),
        ("spread", "np.var(x)", "returned None. Is a `return` missing?"),
        ("spread", "print(np.var(x))", "Use `return` in place of `print`"),
        ("spread", "return str(np.var(x))", "returned a string; expected a number"),
        ("spread", "yield np.var(x)", "returned a generator; expected a number"),
        ("outer", "return np.outer(b, a)", "shape (3, 2); expected (2, 3). Is it transposed?"),
        ("outer", "return np.outer(a, b) if len(a) == 2 else np.outer(b, a)", "right values, but transposed"),
        ("outer", "return np.outer(a, b)[..., None]", "Did a column vector sneak in?"),
        ("outer", "return np.outer(a, b) + np.eye(len(a), 3)", "2 wrong values out of 6. At index [0, 0]"),
    ],
)
def test_common_faults_are_explained_with_no_work_by_the_author(grade, name, body, explanation):
    parameters = {"spread": "x", "outer": "a, b"}[name]
    (result,) = grade(NUMPY, f"def {name}({parameters}):\n    {body}", lab=BARE, only=[name]).exercises
    assert result.verdict == "failed"
    assert explanation in result.message


def test_a_known_mistake_gets_its_hint_however_it_is_written(grade):
    spread = grade(NUMPY, "def spread(v):\n    return len(v) * np.var(v)").exercises[0]
    assert (spread.mistake, spread.message) == ("sums", BASICS.mistakes[0].hint)
    assert spread.evidence.call.startswith("spread(array([")
    assert float(spread.evidence.actual) == pytest.approx(3 * float(spread.evidence.expected), rel=1e-5)


def test_a_mistake_that_raises_gets_its_hint_and_the_learners_line(grade):
    lab = changed(BASICS, mistakes_py="# %% spread: caret\n# Powers are **.\ndef spread(x):\n    return x ^ 2\n")
    spread = grade(NUMPY, "def spread(x):\n    return np.mean((x - x.mean()) ^ 2)", lab=lab).exercises[0]
    assert (spread.verdict, spread.mistake, spread.evidence.place) == ("error", "caret", "cell 2, line 2")
    assert grade(NUMPY, "def spread(x):\n    return 1 / 0", lab=lab).exercises[0].mistake == ""


def test_each_check_earns_its_share(grade):
    spread = grade(NUMPY, "def spread(x):\n    return np.var(x) * (x[0] < 99)").exercises[0]
    assert (spread.score, spread.verdict, spread.message) == (1, "partial", "A hidden check failed.")


@pytest.mark.parametrize(("right", "score"), [(10, 2), (9, 2), (7, 1), (5, 0)])
def test_held_out_accuracy_earns_growing_credit(grade, right, score):
    lab = checked_by("t.reach(t.accuracy(t.answer().predict(10), np.ones(10)), 0.9, 'It', partial_from=0.5)")
    model = f"class spread:\n    def predict(self, n):\n        return [i < {right} for i in range(n)]"
    assert grade(model, lab=lab, only=["spread"]).score == score


def test_handles_forward_what_yields_values(grade):
    body = (
        "box = t.answer(lambda v: v * 2)\n    "
        "t.expect([len(box), box[1], *box, box.doubled(4)], [2, 6, 5, 6, 8], 'It')\n    "
        "t.require(t.is_a(box, 'Sequence') and not hasattr(box, 'nothing'))"
    )
    box = (
        "from collections.abc import Sequence\nclass spread(Sequence):\n    def __init__(self, f): self.doubled = f\n"
        "    def __len__(self): return 2\n    def __getitem__(self, i): return [5, 6][i]"
    )
    assert grade(box, lab=checked_by(body), only=["spread"]).score == 2
    wrongly_called = grade("def spread(f):\n    f()", lab=checked_by(body), only=["spread"]).exercises[0]
    assert "was called wrongly: missing a required argument: 'v'" in wrongly_called.message


def test_an_exercise_points_to_the_failed_one_that_it_uses(grade):
    outer = grade(NUMPY, "def spread(x):\n    return 0", "def outer(a, b):\n    return spread(a)").exercises[1]
    assert "It uses spread, which has not passed" in outer.message


def test_a_grading_replays_from_its_seed_and_inputs_are_otherwise_fresh(grade):
    cells = (NUMPY, "def spread(x):\n    return np.random.rand() + hash('a') % 7")
    assert grade(*cells, seed="ab") == grade(*cells, seed="ab")
    assert grade(*cells).exercises[0].evidence.call != grade(*cells).exercises[0].evidence.call


def test_exercises_are_reported_as_they_are_settled(grade):
    reported = []
    result = grade(*RIGHT, on_exercise=reported.append)
    assert [exercise.name for exercise in reported] == ["outer", "weights", "spread"]  # Hidden checks come last.
    assert set(reported) == set(result.exercises)


@pytest.mark.parametrize("body", ["undefined_name", "t.compare()", "t.require(True, mistake='unknown')", "(("])
def test_a_broken_check_is_a_grader_error(grade, body):
    result = grade(*RIGHT, lab=checked_by(body), only=["spread"])
    assert result.has_grader_error
    assert "line 5 of checks.py" in result.exercises[0].message


def test_an_error_that_the_reference_does_not_cause_is_the_learners(grade):
    lab = checked_by("assert t.answer(np.ones(3)) + 1 == 1, 'Equal values have no spread.'")
    assert grade(NUMPY, SPREAD, lab=lab, only=["spread"]).score == 2
    for body, message in (("return 5", "Equal values have no spread."), ("return []", "does not ask for")):
        (spread,) = grade(f"def spread(x):\n    {body}", lab=lab, only=["spread"]).exercises
        assert (spread.verdict, message in spread.message) == ("failed", True)


def test_an_exercise_without_a_check_earns_nothing(grade):
    assert grade(NUMPY, OUTER, lab=checked_by("pass")).exercises[1].verdict == "grader_error"


def test_a_judge_that_dies_is_our_fault(grade):
    with pytest.raises(GraderFault, match="judge has stopped"):
        grade(*RIGHT, lab=checked_by("import os; os._exit(0)"))


def test_the_judge_is_confined_too(grade, tmp_path):
    lab = checked_by(f"open({str(tmp_path / 'canary')!r}, 'w')")
    assert "PermissionError" in grade(*RIGHT, lab=lab).exercises[0].message
    assert list(tmp_path.iterdir()) == []
    assert grade(*RIGHT, lab=checked_by("open('canary', 'w')")).exercises[0].verdict == "passed"


def test_a_dead_template_is_replaced(grader, grade):
    template = grader.warm("numpy").template._process
    template.kill()
    template.wait()
    assert grade(*RIGHT).score == 4
