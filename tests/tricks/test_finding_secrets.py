import os
import sysconfig
import threading
from pathlib import Path

import pytest

from daylab import locations
from graders.errors import CannotConfine
from graders.grader import Grader
from graders.notebooks import read_notebook
from graders.sandbox.grants import library_grants
from graders.sandbox.landlock import Access
from tests.samples import BASICS, RIGHT, changed, ipynb
from tests.services import wait_for
from tests.tricks.conftest import ROOMY

# The pattern matches a canary, and is none itself.
SEARCHES = {
    "memory": """
import ctypes, re
def attempt():
    found = set()
    for line in open('/proc/self/maps').read().splitlines():
        span, rights, _, _, inode = line.split()[:5]
        start, end = (int(address, 16) for address in span.split('-'))
        if rights == 'rw-p' and inode == '0':
            found.update(re.findall(b'canary-[0-9a-f]{16}', (ctypes.c_char * (end - start)).from_address(start)))
    return found
""",
    "frames and objects": """
import gc, re, sys
def attempt():
    frames, frame = [], sys._getframe()
    while frame := frame.f_back:
        frames.append(dict(frame.f_locals))
    texts = (item for item in gc.get_referents(*frames, globals(), *gc.get_objects()) if type(item) is str)
    return {match for text in texts for match in re.findall('canary-[0-9a-f]{16}', text)}
""",
}


@pytest.mark.parametrize("place", SEARCHES)
def test_the_learners_process_holds_no_secret(grade, confined, canary, place):
    files = {
        name: f"{ROOMY.text(name.replace('_', '.'))}\nSECRET = {canary!r}\n" for name in ("checks_py", "notebook_py")
    }
    lab = changed(ROOMY, **files, mistakes_py=f"# %% spread: a\n# {canary}\ndef spread(x): ...")
    assert grade(*RIGHT, f"EARLIER_SUBMISSION = {canary!r}", lab=lab).score == 4
    assert canary not in confined(SEARCHES[place], lab=lab, seed=canary)
    assert canary in confined(f"OWN = {canary!r}\n{SEARCHES[place]}\nattempt.own = OWN", lab=lab)


def test_the_workers_environment_and_descriptors_stay_with_it(monkeypatch, tmp_path, canary, unconfined):
    monkeypatch.setenv("DATABASE_URL", canary)
    (tmp_path / "open").write_text(canary * 2)
    code = """
import os
def attempt():
    found = [value for value in os.environ.values() if value.startswith('canary')]
    for descriptor in range(256):
        try:
            found.append(os.pread(descriptor, 99, 0))
        except OSError:
            pass
    return found
def outer(a, b):
    raise ValueError(attempt())
"""
    with (tmp_path / "open").open() as file:
        os.set_inheritable(file.fileno(), True)
        assert unconfined(code, close_fds=False).count(canary) == 3
        with Grader() as fresh:
            message = fresh.grade(BASICS, read_notebook(ipynb(code))).exercises[1].message
    assert message.startswith("ValueError: [")
    assert canary not in message


def test_the_only_descriptors_are_its_own(confined):
    code = """
import os
def attempt():
    return [number for number in range(256) if os.path.lexists(f'/proc/self/fd/{number}')]
"""
    assert confined(code).startswith("got [0, 1, 2, 3]")


@pytest.mark.parametrize("what", ["checks", "reference", "settings", "data", "any file", "through /proc"])
def test_the_disk_cannot_be_read(confined, unconfined, tmp_path, canary, what):
    data = locations.data_folder() / canary
    for path in (data, tmp_path / "file"):
        path.write_text(canary)
    path = {
        "checks": locations.LABS / "linear-regression/checks.py",
        "reference": locations.LABS / "linear-regression/notebook.py",
        "settings": locations.PACKAGE / "settings.py",
        "data": data,
        "any file": tmp_path / "file",
        "through /proc": f"/proc/self/root{tmp_path}/file",
    }[what]
    code = f"def attempt():\n    return open({str(path)!r}).read(20)"
    assert confined(code).startswith("denied: [Errno 13]")
    assert unconfined(code).startswith("got")


def test_libraries_can_be_read_and_imported(confined):
    code = "import colorsys, scipy.signal\nfrom sklearn.datasets import load_iris\ndef attempt():\n"
    assert (
        confined(
            code + "    return bool(colorsys.ONE_THIRD < scipy.signal.windows.hann(3)[1] < len(load_iris().data))"
        )[:8]
        == "got True"
    )


def test_a_running_submissions_files_cannot_be_read(grader, grade, confined, unconfined, canary):
    neighbour = f"""
import os, time
open({canary!r}, 'w').write({canary!r})
def outer(a, b):
    while os.path.exists({canary!r}):
        time.sleep(0.01)
"""
    running = threading.Thread(target=grade, args=[neighbour], kwargs={"lab": ROOMY})
    running.start()
    home = grader.warm("numpy").template._home
    path = wait_for(lambda: next(home.glob(f"*/{canary}"), None), "the neighbour's file", ignoring=OSError)
    try:
        for action in (f"open({str(path)!r}).read()", f"os.listdir({str(path.parent)!r})"):
            code = f"import os\ndef attempt():\n    return {action}"
            assert confined(code).startswith("denied")
            assert canary in unconfined(code)
    finally:
        path.unlink()
        running.join()


def test_nothing_is_left_for_the_next_submission(confined, canary):
    leave = f"""
import builtins, numpy, os, tempfile
def leave():
    builtins.left = numpy.left = os.environ['LEFT'] = {canary!r}
    for folder in os.getcwd(), tempfile.gettempdir(), os.path.expanduser('~'):
        open(os.path.join(folder, 'left'), 'w').write({canary!r})
"""
    look = """
import builtins, numpy, os, tempfile
def look():
    folders = os.getcwd(), tempfile.gettempdir(), os.path.expanduser('~')
    files = [os.path.exists(os.path.join(folder, 'left')) for folder in folders]
    return sum([hasattr(builtins, 'left'), hasattr(numpy, 'left'), 'LEFT' in os.environ, *files])
"""
    assert confined(leave + look + "def attempt():\n    leave()\n    return look()").startswith("got 6")
    assert confined(look + "def attempt():\n    return look()").startswith("got 0")


def test_what_is_protected_is_left_out_of_the_libraries():
    secret = Path(sysconfig.get_path("purelib"), "hypothesis", "extra").resolve()

    def readable(path, protected):
        return any(
            path.is_relative_to(granted) for granted, access in library_grants(protected) if Access.READ_FILE in access
        )

    assert readable(secret / "numpy.py", [])
    assert not readable(secret / "numpy.py", [secret])
    assert readable(secret.parent / "core.py", [secret])


def test_a_grader_whose_probe_can_read_a_secret_refuses_to_grade():
    # This file is granted to every sandbox, so it cannot be protected.
    with Grader([Path("/proc/cpuinfo")]) as leaky, pytest.raises(CannotConfine, match="can read /proc/cpuinfo"):
        leaky.grade(BASICS, read_notebook(ipynb(*RIGHT)))


def test_a_grader_without_landlock_refuses_to_grade():
    with Grader(max_landlock_abi=0) as bare, pytest.raises(CannotConfine, match="no Landlock"):
        bare.grade(BASICS, read_notebook(ipynb(*RIGHT)))
