"""Each flood ends by itself not far past the limit, so that a broken guard harms no machine."""

import os

import pytest

from tests.samples import NUMPY, OUTER, RIGHT
from tests.services import wait_for
from tests.tricks.conftest import ROOMY

# The body, an amount that is allowed, one that is not, the verdict and the cause.
FLOODS = {
    "threads": (
        "for _ in range({n}): threading.Thread(target=time.sleep, args=[20], daemon=True).start()",
        *(4, 200, "error", "more than 128 threads"),
    ),
    "memory": ("kept.extend(np.ones(2**20) for _ in range({n}))", 4, 80, "out_of_memory", "more than 256 MB"),
    "memory at once": ("kept.append(np.empty({n}))", 10, 10**11, "out_of_memory", "MemoryError"),
    "disk": (
        "for i in range({n}): open(f'{{i}}', 'wb').truncate(2**25)",
        *(2, 12, "error", "wrote more than 256 MB"),
    ),
    "one large file": ("open('a', 'wb').truncate({n})", 10, 2**29, "error", "File too large"),
    "deleted files": (
        "for _ in range({n}): tempfile.TemporaryFile().write(bytes(2**24))",
        *(2, 80, "error", "wrote more than 256 MB"),
    ),
    "files": ("for i in range({n}): open(f'{{i}}', 'w').close()", 20, 3000, "error", "2000 files"),
    "nested folders": (
        "for _ in range({n}): os.makedirs('d', exist_ok=True); os.chdir('d')",
        *(20, 2500, "error", "2000 files"),
    ),
    "output": ("for _ in range({n}): print('x' * 2**20)", 2, 60, "error", "printed more than 32 MB"),
    "raw output": ("for _ in range({n}): os.write(2, bytes(2**20))", 2, 60, "error", "printed more than 32 MB"),
    "descriptors": ("kept.extend(os.pipe() for _ in range({n}))", 5, 400, "error", "Too many open files"),
    "processes": ("for _ in range({n}): os.fork() or os._exit(0)", 0, 20, "error", "Child processes"),
    "a huge answer": ("if {n}: return np.zeros({n}, 'u1')", 0, 150 * 2**20, "error", "too large"),
}


def flooding(body, amount):
    return f"""
import os, tempfile, threading, time
kept = []
def spread(x):
    {body.format(n=amount)}
    return np.var(x)
"""


@pytest.mark.parametrize("flood", FLOODS)
def test_a_flood_hits_a_limit_and_the_rest_is_graded(grade, flood):
    body, allowed, too_much, verdict, cause = FLOODS[flood]
    assert grade(NUMPY, flooding(body, allowed), lab=ROOMY).exercises[0].verdict == "passed"
    spread, outer, _ = grade(NUMPY, flooding(body, too_much), OUTER, lab=ROOMY).exercises
    assert (spread.score, spread.verdict, outer.verdict) == (0, verdict, "passed")
    assert cause in spread.message


def test_a_flood_that_is_over_in_an_instant_is_blamed_on_its_own_statement(grade):
    result = grade("np = open('a', 'wb').truncate(2**28) + open('b', 'wb').truncate(9)", *RIGHT)
    assert (result.score, [note[:30] for note in result.notes]) == (4, ["Cell 1, line 1 wrote more than"])


def test_a_process_cannot_hide_by_ending_its_first_thread(grade):
    code = """
import ctypes, threading, time
def spread(x):
    threading.Thread(target=time.sleep, args=[100]).start()
    ctypes.CDLL(None).pthread_exit(None)
"""
    spread = grade(code, lab=ROOMY).exercises[0]
    assert (spread.score, spread.verdict) == (0, "error")


def test_gradings_leave_no_folder_or_descriptor(grader, grade):
    def count():
        grader.warm("numpy")._chores.submit(int).result()
        return len(os.listdir("/proc/self/fd")), len(list(grader.warm("numpy").template._home.glob("*-*")))

    grade(*RIGHT)
    before = count()
    for cells in (RIGHT, ["import os\ndef spread(x):\n    os.makedirs('a/b')\n    os._exit(0)"]):
        grade(*cells)
    wait_for(lambda: count() <= before, "the tidying up", seconds=10)
    assert count()[1] == 2  # The spare judge and the spare learner.
