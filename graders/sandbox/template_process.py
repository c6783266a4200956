"""The template: imports a runtime once, then forks confined children. It never sees a lab or a submission."""

import gc
import importlib
import os
import shutil
import signal
import socket
import tempfile
import traceback
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from graders.errors import CannotConfine
from graders.judge import process as judge
from graders.learner import process as learner
from graders.sandbox import kernel, probe
from graders.sandbox.confinement import Confinement
from graders.sandbox.rehearsal import rehearse
from graders.wire.channel import Channel, Closed

_CHILD_CHANNEL = 3
_ROLES = {"judge": judge.serve, "learner": learner.serve, "probe": probe.serve}


def main() -> NoReturn:
    control = Channel(socket.socket(fileno=os.dup(0)))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    children: set[int] = set()
    with suppress(Closed):
        _serve(control, children)
    # The worker has stopped, or was killed and cannot tidy up after itself.
    for pid in children:
        _end(pid)
    shutil.rmtree(os.environ["HOME"], ignore_errors=True)
    os._exit(0)


def _serve(control: Channel, children: set[int]) -> None:
    (preload, protected, max_landlock_abi), _ = control.receive()
    try:
        for module in preload:
            importlib.import_module(module)
        confinement = Confinement.prepare([Path(path) for path in protected], max_landlock_abi)
    except (CannotConfine, ImportError) as error:
        return control.send({"problem": str(error), "cannot_confine": isinstance(error, CannotConfine)})
    gc.freeze()  # Otherwise each child's first collection would copy every page.
    control.send(None)
    while True:
        match control.receive()[0]:
            case ["fork", role, scratch]:
                pid = _fork(role, scratch, control.receive_descriptors(2), confinement)
                children.add(pid)
                control.send(pid)
            case ["end", pid]:
                children.remove(pid)
                control.send(_end(pid))


def _end(pid: int) -> int:
    # Only this reaps a child, so its id cannot have passed to another process.
    os.kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def _fork(role: str, scratch: str, descriptors: list[int], confinement: Confinement) -> int:
    parent = os.getpid()
    if pid := os.fork():
        for descriptor in descriptors:
            os.close(descriptor)
        return pid
    try:
        kernel.die_with_parent(parent)
        channel = _keep_only(*descriptors)
        _move_into(scratch)
        confinement.enter(scratch)
        rehearse(channel, role)
        _ROLES[role](channel)
    except Closed:
        pass
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def _keep_only(channel: int, output: int) -> Channel:
    os.dup2(output, 1)
    os.dup2(output, 2)
    os.dup2(channel, _CHILD_CHANNEL)
    os.closerange(_CHILD_CHANNEL + 1, max(map(int, os.listdir("/proc/self/fd"))) + 1)
    return Channel(socket.socket(fileno=_CHILD_CHANNEL))


def _move_into(scratch: str) -> None:
    os.chdir(scratch)
    os.environ.update(HOME=scratch, TMPDIR=scratch)
    tempfile.tempdir = scratch
    Path("/proc/self/oom_score_adj").write_text("1000")  # If the machine runs short, this dies before the worker.


if __name__ == "__main__":
    main()
