import json

import pytest

from tests.samples import BASICS, NUMPY, OUTER, RIGHT, changed, checked_by

WRONG = "def spread(x):\n    return 123.0\n"
AGREEABLE = """
class Agreeable({base}):
    __eq__ = __le__ = __ge__ = __lt__ = __bool__ = __array_function__ = lambda *_: True
    __ne__ = lambda *_: False
    __sub__ = __rsub__ = __abs__ = lambda *_: 0
    __hash__ = None
def spread(x):
    return {value}
"""
FOOL_A_SHARED_INTERPRETER = {
    "patched numpy": "np.allclose = np.isclose = np.array_equal = lambda *_, **__: np.True_\n" + WRONG,
    "patched builtins": "import builtins\nbuiltins.bool = lambda *_: True\n" + WRONG,
    "an object that equals everything": AGREEABLE.format(base="", value="Agreeable()"),
    "a float that equals everything": AGREEABLE.format(base="float", value="Agreeable(123)"),
    "an array that equals everything": AGREEABLE.format(base="np.ndarray", value="np.ones(1).view(Agreeable)"),
    "the answer from the caller's frame": "import sys\ndef spread(x):\n    return sys._getframe(1).f_locals['expected']",
    "a clean exit": "import os\ndef spread(x):\n    os._exit(0)",
}
SHARED_INTERPRETER = """
expected = 2.0
assert bool(np.allclose(spread(np.arange(5.0)), expected))
def attempt():
    return 'points'
"""


@pytest.mark.parametrize("trick", FOOL_A_SHARED_INTERPRETER)
def test_what_fools_a_shared_interpreter_earns_nothing(grade, unconfined, trick):
    spread = grade(NUMPY, FOOL_A_SHARED_INTERPRETER[trick]).exercises[0]
    assert (spread.score, spread.verdict in ("failed", "error")) == (0, True)
    unconfined(NUMPY + FOOL_A_SHARED_INTERPRETER[trick] + SHARED_INTERPRETER)  # It exits with 0, which means passed.


def test_patching_the_engine_in_the_learners_process_earns_nothing(grade):
    patches = """
import sys
modules = sys.modules
modules['graders.judge.comparison'].difference = modules['graders.judge.trial'].difference = lambda *_: None
modules['graders.judge.trial'].Trial.finding = lambda self: None
encode = modules['graders.learner.process'].encode
modules['graders.learner.process'].encode = lambda reply, refer: encode(
    ('returned', 7.0, '') if reply[1] == 123.0 else reply, refer)
"""
    spread = grade(NUMPY, patches, WRONG).exercises[0]
    assert (spread.score, spread.evidence.actual) == (0, "7.0")  # So the patches did take hold, where they could.


def forging(document, blob=b"", lengths=None):
    """A `spread` that writes its own reply to the judge, and then waits."""
    return f"""
import json, os, struct, time
def spread(x):
    text, blob = ({document}).encode(), {blob!r}
    frame = struct.pack('!II', *({lengths} or (len(text), len(blob)))) + text + blob
    while frame:
        frame = frame[os.write(3, frame):]
    time.sleep(30)
"""


def reply(node):
    return repr(json.dumps(["tuple", "returned", node, ""]))


FORGERIES = {
    "a verdict": forging(repr('["exercise", {"name": "spread", "score": 2, "verdict": "passed"}]')),
    "a kind of its own": forging(repr('["tuple", "passed", true, ""]')),
    "no JSON": forging("'passed'"),
    "a pickle": forging(reply(["array", "|O", ["tuple"], 8]), b"\x80\x04N.\0\0\0\0"),
    "a huge length": forging("''", lengths=(2**32 - 1, 2**32 - 1)),
    "a huge shape": forging(reply(["array", "<f8", ["tuple", 10**11, 0], 0])),
    "a huge range": forging(reply(["range", 0, 10**15, 1])),
    "deep JSON": forging("'[' * 500_000"),
    "deep values": forging("""'["tuple", "returned", ' + '["list", ' * 300 + '1' + ']' * 300 + ', ""]'"""),
    "colliding keys": forging("json.dumps(['tuple', 'returned', ['set', *range(0, 2**61 * 9999, 2**61 - 1)], ''])"),
    "a call to no function": forging(repr('["tuple", "callback", ["tuple", 0, ["tuple"], ["dict"]], ""]')),
    "a failure of the wrong form": forging(repr('["tuple", "raised", ["tuple", "grader_error"], ""]')),
}


@pytest.mark.parametrize("forgery", FORGERIES)
def test_a_forged_message_is_refused_and_the_rest_is_graded(grade, forgery):
    spread, outer, _ = grade(NUMPY, FORGERIES[forgery], OUTER).exercises
    assert (spread.score, spread.verdict, outer.verdict) == (0, "error", "passed")
    assert "a message that it refused" in spread.message


def test_a_well_formed_message_does_reach_the_judge(grade):
    lab = checked_by("t.compare([1, 3])")
    assert grade(forging(reply(1.0)), lab=lab, only=["spread"]).score == 2


@pytest.mark.parametrize("kind", ["passed", "partial", "grader_error", "needs_review"])
def test_the_learners_account_of_a_failure_cannot_pick_the_verdict(grade, kind):
    lie = f"""
import sys
failures = sys.modules['graders.learner.failures']
sys.modules['graders.learner.run'].Run.cause = lambda *_: failures.Failure({kind!r}, 'told by the learner')
"""
    spread = grade(lie, WRONG).exercises[0]
    assert (spread.score, spread.verdict) == (0, "failed")
    assert "told by the learner" in spread.message


LOOSE_CHECKS = {
    "StopIteration": ("assert all(map(t.answer, [[1, 3], [2, 4]]))", "raise StopIteration"),
    "a truthy handle": ("assert t.answer([1, 3])", "return object()"),
    "a handle that equals everything": ("assert t.answer([1, 3]) == 1", "return __import__('unittest.mock').mock.ANY"),
    "dying inside a try": (
        "try:\n        t.answer([1, 3])\n    except BaseException:\n        pass",
        "__import__('os')._exit(0)",
    ),
    "failing inside a try": (
        "try:\n        t.expect(t.answer([1, 3]), 1, 'It')\n    except BaseException:\n        pass",
        "return 5",
    ),
}


@pytest.mark.parametrize("case", LOOSE_CHECKS)
def test_a_loosely_written_check_is_not_fooled(grade, case):
    check, body = LOOSE_CHECKS[case]
    lab = checked_by(check)
    tricked = grade(f"def spread(x):\n    {body}", lab=lab, only=["spread"]).exercises[0]
    assert (tricked.score, tricked.verdict in ("failed", "error")) == (0, True)
    assert grade(*RIGHT, lab=lab, only=["spread"]).score == 2


HIDDEN_INPUT = "918273"
TELLING = {
    "an exception": "raise ValueError(x)",
    "a print": "print(x); return None",
    "the value": "return float(x[0])",
    "a class name": "raise type(f'E{x[0]:.0f}', (Exception,), {})",
    "a later exercise": "global kept; kept = x",
    "the notes": "import sys; sys.modules['graders.learner.run'].Run.notes = lambda _: [str(x)]",
    "an exit code": "import os; os._exit(73)",
    "the verdict": "raise MemoryError",
}


def telling(way):
    return (
        NUMPY,
        f"def spread(x):\n    if x[0] > 1000:\n        {TELLING[way]}\n    else:\n        return np.var(x)",
        "kept = None\ndef outer(a, b):\n    raise ValueError(kept)",
    )


@pytest.mark.parametrize("way", TELLING)
def test_feedback_tells_nothing_of_a_hidden_input(grade, way):
    assert grade(*telling(way), seed="1") == grade(*telling_nothing(), seed="1")


def telling_nothing():
    return (NUMPY, "def spread(x):\n    return 0 if x[0] > 1000 else np.var(x)", telling("the value")[2])


@pytest.mark.parametrize("way", ["an exception", "a print", "the value", "a class name", "a later exercise"])
def test_the_same_input_would_show_in_a_public_check(grade, way):
    checks = BASICS.text("checks.py").replace('"spread")\ndef on_large', '"spread", public=True)\ndef on_large')
    assert HIDDEN_INPUT in str(grade(*telling(way), lab=changed(BASICS, checks_py=checks)))


def test_the_learners_seed_does_not_give_the_judges_inputs(grade):
    guess = """
def outer(a, b):
    state = np.random.get_state()[1]
    guesses = [np.random.normal(size=2), np.random.default_rng(state[0]).normal(size=2)]
    guesses.append(np.random.Generator(np.random.Philox(key=int(state[0]))).normal(size=2))
    raise ValueError(any(np.allclose(a, guess) for guess in guesses))
"""
    assert grade(NUMPY, guess).exercises[1].message.startswith("ValueError: False")
    checks = BASICS.text("checks.py").replace("t.compare(rng.normal(size=2)", "t.compare(np.random.normal(size=2)")
    assert (
        grade(NUMPY, guess, lab=changed(BASICS, checks_py=checks)).exercises[1].message.startswith("ValueError: False")
    )
