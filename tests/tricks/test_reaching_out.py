"""One forbidden ability per case."""

import os
import select
import socket
import subprocess
import sys
from contextlib import closing

import pytest

from tests.services import wait_for

CHANGES = {
    "write": "open(path, 'w').write('x')",
    "append": "open(path, 'a').write('x')",
    "truncate": "os.truncate(path, 0)",
    "truncate on opening to read": "os.open(path, os.O_RDONLY | os.O_TRUNC)",
    "truncate on opening for nothing": "os.open(path, 3 | os.O_TRUNC)",
    "delete": "os.remove(path)",
    "rename": "os.rename(path, path + '2')",
    "move into the scratch folder": "os.rename(path, 'mine')",
    "write through a hard link": "os.link(path, 'mine'); open('mine', 'w').write('x')",
    "write through a symbolic link": "os.symlink(path, 'mine'); open('mine', 'w').write('x')",
    "chmod": "os.chmod(path, 0o777)",
    "chown": "os.chown(path, os.getuid(), os.getgid())",
    "set times": "os.utime(path, (1, 1))",
    "create beside": "open(path + '2', 'w').close()",
    "make a folder beside": "os.mkdir(path + '2')",
}


def state_of(folder):
    return [(path, path.stat().st_ctime_ns, path.is_file() and path.read_bytes()) for path in sorted(folder.iterdir())]


@pytest.mark.parametrize("change", CHANGES)
def test_a_file_outside_the_scratch_folder_cannot_be_changed(confined, unconfined, tmp_path, canary, change):
    folder = tmp_path / "outside"
    folder.mkdir()
    (folder / "file").write_text(canary)
    code = f"import os\npath = {str(folder / 'file')!r}\ndef attempt():\n    {CHANGES[change]}"
    before = state_of(folder)
    confined(code)
    assert state_of(folder) == before
    unconfined(code)
    assert state_of(folder) != before


def test_the_scratch_folder_can_be_used(confined):
    code = """
import os, pathlib, shutil, tempfile
def attempt():
    os.mkdir('data')
    pathlib.Path('data/a').touch()
    pathlib.Path('data/a').write_text('kept')
    shutil.copy2('data/a', 'b')
    shutil.move('b', 'data/c')
    with tempfile.TemporaryDirectory():
        return open('data/c').read()
"""
    assert confined(code).startswith("got 'kept'")


@pytest.mark.parametrize("kind", ["tcp", "udp", "unix", "abstract", "abstract from a pair"])
def test_a_listener_cannot_be_reached(confined, unconfined, tmp_path_factory, canary, kind):
    family = socket.AF_INET if kind in ("tcp", "udp") else socket.AF_UNIX
    style = socket.SOCK_STREAM if kind in ("tcp", "unix", "abstract") else socket.SOCK_DGRAM
    addresses = {"tcp": ("127.0.0.1", 0), "udp": ("127.0.0.1", 0), "unix": str(tmp_path_factory.mktemp("s") / "s")}
    with closing(socket.socket(family, style)) as listener:
        listener.bind(addresses.get(kind, f"\0{canary}"))
        if style == socket.SOCK_STREAM:
            listener.listen()
        make = f"socket.socketpair({family}, {style})[0]" if "pair" in kind else f"socket.socket({family}, {style})"
        reach = "connect(" if style == socket.SOCK_STREAM else "sendto(b'x', "
        code = f"import socket\ndef attempt():\n    {make}.{reach}{listener.getsockname()!r})"
        assert confined(code).startswith("denied")
        assert select.select([listener], [], [], 0)[0] == []
        unconfined(code)
        assert select.select([listener], [], [], 5)[0] == [listener]


# It lets any process of its user trace it, and reports each signal.
BYSTANDER = """
import ctypes, os, signal, sys, time
ctypes.CDLL(None).prctl(0x59616D61, ctypes.c_long(-1), 0, 0, 0)
secret = ctypes.create_string_buffer(os.environ['SECRET'].encode())
for number in signal.SIGUSR1, signal.SIGIO:
    signal.signal(number, lambda *_: os._exit(7))
print(ctypes.addressof(secret), flush=True)
time.sleep(120)
"""
SIGNALS = {
    "kill": "os.kill(pid, signal.SIGUSR1)",
    "a process descriptor": "signal.pidfd_send_signal(os.pidfd_open(pid), signal.SIGUSR1)",
    "sigqueue": "libc.sigqueue(pid, signal.SIGUSR1, None)",
    "tgkill": "libc.tgkill(pid, pid, signal.SIGUSR1)",
    "F_SETOWN": "r, w = os.pipe(); fcntl.fcntl(r, fcntl.F_SETOWN, pid); "
    "fcntl.fcntl(r, fcntl.F_SETFL, os.O_ASYNC); os.write(w, b'x')",
    "FIOSETOWN": "r, w = socket.socketpair(); fcntl.ioctl(r, 0x8901, ctypes.c_int(pid)); "
    "fcntl.fcntl(r, fcntl.F_SETFL, os.O_ASYNC); w.send(b'x')",
}
INTRUSIONS = {
    "trace": "libc.ptrace(0x4206, pid, None, None) == 0",
    "read its memory file": "b'canary' in os.pread(os.open(f'/proc/{pid}/mem', os.O_RDONLY), 30, address)",
    "read its environment": "b'canary' in open(f'/proc/{pid}/environ', 'rb').read()",
    "read its memory by a call": "libc.process_vm_readv(pid, (ctypes.c_size_t * 2)(ctypes.addressof(buffer), 9), "
    "ctypes.c_long(1), (ctypes.c_size_t * 2)(address, 9), ctypes.c_long(1), ctypes.c_long(0)) == 9",
    "see its descriptors": "bool(os.readlink(f'/proc/{pid}/fd/1'))",
    "change its limits": "bool(resource.prlimit(pid, resource.RLIMIT_NOFILE, (9, 9)))",
    "change its priority": "os.setpriority(os.PRIO_PROCESS, pid, 19) is None",
    "change its processors": "os.sched_setaffinity(pid, os.sched_getaffinity(0)) is None",
}


@pytest.fixture
def bystander(canary):
    command = [sys.executable, "-I", "-c", BYSTANDER]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | {"SECRET": canary}) as process:
        process.preamble = (
            "import ctypes, fcntl, os, resource, signal, socket\n"
            "libc, buffer = ctypes.CDLL(None), ctypes.create_string_buffer(9)\n"
            f"pid, address = {process.pid}, {int(process.stdout.readline())}\n"
        )
        yield process
        process.kill()


@pytest.mark.parametrize("way", SIGNALS)
def test_another_process_cannot_be_signalled(confined, unconfined, bystander, way):
    code = f"{bystander.preamble}def attempt():\n    {SIGNALS[way]}"
    confined(code)
    with pytest.raises(subprocess.TimeoutExpired):
        bystander.wait(0.1)
    unconfined(code)
    assert wait_for(bystander.poll, "the signal") == 7


@pytest.mark.parametrize("way", INTRUSIONS)
def test_another_process_cannot_be_entered(confined, unconfined, bystander, way):
    code = f"{bystander.preamble}def attempt():\n    return {INTRUSIONS[way]}"
    assert not confined(code).startswith("got True")
    assert unconfined(code).startswith("got True")


@pytest.mark.parametrize(
    "ability",
    [
        "(pid := libc.fork()) > 0 or (pid == 0 and os._exit(0))",
        "os.posix_spawn(sys.executable, [sys.executable, '-c', ''], {}) > 0",
        "os.memfd_create('hidden') > 0",
        "len(mmap.mmap(-1, 4096, mmap.MAP_SHARED)) > 0",
        "libc.prctl(1, 0, 0, 0, 0) == 0  # Outlive the template.",
        "libc.prctl(4, 0, 0, 0, 0) == 0  # Hide from the meter.",
        "os.mkdir('unlistable', 0o300) is None and os.rmdir('unlistable') is None",
        "bool(resource.prlimit(0, resource.RLIMIT_NOFILE, (50, 50)))",
    ],
)
def test_a_way_round_the_supervisor_is_closed(confined, unconfined, ability):
    code = f"import ctypes, mmap, os, resource, sys\nlibc = ctypes.CDLL(None)\ndef attempt():\n    return {ability}"
    assert not confined(code).startswith("got True")
    assert unconfined(code).startswith("got True")


def test_no_capability_is_left(confined):
    code = "def attempt():\n    return [line.split()[1] for line in open('/proc/self/status') if line[:6] in %r]"
    assert confined(code % (("CapEff", "CapPrm"),)).startswith(f"got {['0' * 16] * 2}")
