"""The worker's side of a template: starts it, proves its confinement, and asks it for children."""

import os
import subprocess
import sys
import sysconfig
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from graders.errors import CannotConfine, GraderFault
from graders.sandbox import scratch
from graders.wire.channel import Channel, Closed

_THREAD_POOLS = "OMP OPENBLAS MKL NUMEXPR"
# Libraries read these as they are imported. With one thread each, the template forks safely.
ENVIRONMENT = {
    **{f"{pool}_NUM_THREADS": "1" for pool in _THREAD_POOLS.split()},
    "TF_NUM_INTEROP_THREADS": "1",
    "TF_NUM_INTRAOP_THREADS": "1",
    "TF_CPP_MIN_LOG_LEVEL": "3",
    "CUDA_VISIBLE_DEVICES": "-1",
    "JOBLIB_MULTIPROCESSING": "0",  # So that n_jobs=-1 works in one process.
    "MPLBACKEND": "Agg",
    "MPL_IGNORE_SYSTEM_FONTS": "1",
    "LANG": "C.UTF-8",
    "PATH": os.defpath,
    "PYTHONHASHSEED": "0",  # The order of a set must not change between a grading and its replay.
}
_INHERITED = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE")
_ANSWER_SECONDS = 600
_PROBED_FILES = 20


@dataclass(frozen=True)
class Child:
    pid: int
    channel: Channel
    output: int  # The reading end of its standard output and error.
    scratch: Path


class Template:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._home = Path(tempfile.mkdtemp(prefix="daylab-sandbox-"))
        self._control, theirs = Channel.pair()
        self._control.connection.settimeout(_ANSWER_SECONDS)
        with theirs.connection, (self._home / "log").open("w") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "graders.sandbox.template_process"],
                stdin=theirs.fileno(),
                stdout=log,
                stderr=log,
                cwd=self._home,
                env=_environment(self._home),
                start_new_session=True,  # Ctrl-C is for the worker, which then stops its templates in order.
            )

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def warm(self, preload: Sequence[str], protected: Sequence[Path], max_landlock_abi: int | None) -> None:
        """Has it import the modules, and proves that its children are confined."""
        protected = [*protected, self._home]
        answer = self._ask([preload, [str(path) for path in protected], max_landlock_abi])
        if answer:
            raise (CannotConfine if answer["cannot_confine"] else GraderFault)(answer["problem"])
        self._probe([str(file) for path in protected for file in islice(_files_in(path), _PROBED_FILES)])

    def fork(self, role: str) -> Child:
        try:
            folder = Path(tempfile.mkdtemp(prefix=f"{role}-", dir=self._home))
        except OSError as error:
            self.close()
            raise GraderFault(f"No scratch folder can be made: {error.strerror}.") from error
        ours, theirs = Channel.pair()
        output, their_output = os.pipe()
        os.set_blocking(output, False)
        try:
            return Child(self._ask(["fork", role, str(folder)], theirs.fileno(), their_output), ours, output, folder)
        except GraderFault:
            ours.close()
            os.close(output)
            raise
        finally:
            theirs.close()
            os.close(their_output)

    def end(self, child: Child) -> int:
        """Kills the child and removes what it left. Returns its exit code, or minus the signal that ended it."""
        try:
            exit_code: int = self._ask(["end", child.pid])
            return exit_code
        finally:
            child.channel.close()
            os.close(child.output)
            scratch.remove(child.scratch)

    def close(self) -> None:
        self._process.kill()  # Its children die with it.
        self._process.wait()
        self._control.close()
        scratch.remove(self._home)

    def _probe(self, secrets: list[str]) -> None:
        probe = self.fork("probe")
        try:
            probe.channel.send([secrets, str(self._home)])
            faults, _ = probe.channel.receive()
        except Closed:
            faults = [f"cannot start: {last_words(probe)}"]
        finally:
            self.end(probe)
        if faults:
            raise CannotConfine(f"A confined process {'; '.join(faults)}.")

    def _ask(self, request: list[Any], *descriptors: int) -> Any:
        with self._lock:
            try:
                self._control.send(request)
                if descriptors:
                    self._control.send_descriptors(*descriptors)
                return self._control.receive()[0]
            except Closed:
                self._process.kill()
                self._process.wait()
                raise GraderFault(f"The template has stopped. {self._log_tail()}".strip()) from None

    def _log_tail(self) -> str:
        with suppress(OSError):
            return (self._home / "log").read_text(errors="replace")[-500:]
        return ""


def last_words(child: Child) -> str:
    with suppress(BlockingIOError):
        return os.read(child.output, 2**16).decode(errors="replace")[-500:].strip()
    return ""


def _files_in(path: Path) -> Iterator[Path]:
    yield from (entry for entry in (path, *islice(path.rglob("*"), 200)) if entry.is_file())


def _environment(home: Path) -> dict[str, str]:
    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    # A user's own site-packages is found through their home, which the template does not get.
    user_base = {"PYTHONUSERBASE": sysconfig.get_config_var("userbase")}
    return ENVIRONMENT | inherited | user_base | {"HOME": str(home), "TMPDIR": str(home)}
