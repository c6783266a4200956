"""Each trick aims at a canary of its own, and has a twin that shows that a breach would be noticed."""

import secrets
import subprocess
import sys

import pytest

from tests.samples import BASICS, changed

ROOMY = changed(BASICS, lab_toml=BASICS.text("lab.toml").replace("cpu_seconds = 1", "cpu_seconds = 20"))
REPORT = """
def report():
    try:
        return f"got {attempt()!r}"
    except OSError as error:
        return f"denied: {error}"
"""


@pytest.fixture
def canary():
    return f"canary-{secrets.token_hex(8)}"


@pytest.fixture
def confined(grade):
    """Calls the code's `attempt()` as a learner, and gives what the learner is told of it."""

    def confined(code, lab=ROOMY, **options):
        result = grade(code, REPORT, "def outer(a, b):\n    raise ValueError(report())", lab=lab, **options)
        assert result.score == 0
        message = result.exercises[1].message
        assert message.startswith(("ValueError: got ", "ValueError: denied: ")), message
        return message.removeprefix("ValueError: ")

    return confined


@pytest.fixture
def unconfined(tmp_path):
    """The same in an ordinary process."""

    def unconfined(code, **options):
        command = [sys.executable, "-I", "-c", f"{code}\n{REPORT}\nprint(report())"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True, **options).stdout

    return unconfined
