"""Watches one confined process from outside, and says when it is past a limit."""

import os
import resource
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from graders.limits import MB, Limits
from graders.results import Verdict
from graders.sandbox import scratch
from graders.sandbox.template import Child

_TICKS_PER_SECOND = os.sysconf("SC_CLK_TCK")
_PAGE_BYTES = resource.getpagesize()
_SPARE_ADDRESS_BYTES = 4096 * MB  # TensorFlow and thread stacks reserve far more than they use.
_REWRITES = 4  # How many times over the scratch folder may be filled.


@dataclass(frozen=True)
class Stop:
    """Why a process ended, in words that follow its subject: "It ran for more than…"."""

    verdict: Verdict
    cause: str


class Meter:
    def __init__(self, child: Child, limits: Limits) -> None:
        self.child = child
        self.limits = limits
        self.output_bytes = 0
        self.output_tail = b""
        self._shared_bytes = self._private_bytes()
        self._step_cpu_seconds = self.cpu_seconds()
        self._step_output_bytes = 0
        self._set_backstops()

    def begin_step(self) -> None:
        self._step_cpu_seconds = self.cpu_seconds()
        self._step_output_bytes = self.output_bytes

    def cpu_seconds(self) -> float:
        fields = _status_fields(self._read("stat"))
        return (int(fields[11]) + int(fields[12])) / _TICKS_PER_SECOND

    def step_cpu_seconds(self) -> float:
        return self.cpu_seconds() - self._step_cpu_seconds

    def is_asleep(self) -> bool:
        """True if no thread is running or waiting for a processor or a disk."""
        with suppress(OSError, IndexError):  # A thread that has just ended was awake.
            threads = os.listdir(f"/proc/{self.child.pid}/task")
            return all(_status_fields(self._read(f"task/{thread}/stat"))[0] not in b"RD" for thread in threads)
        return False

    def drain_output(self) -> bool:
        """Counts what was printed. Returns False once nothing more can come."""
        with suppress(BlockingIOError):
            chunk = os.read(self.child.output, MB)
            self.output_bytes += len(chunk)
            self.output_tail = (self.output_tail + chunk)[-2000:]
            return bool(chunk)
        return True

    def has_exited(self) -> bool:
        # Other threads can outlive the first, but then their memory no longer shows.
        return _status_fields(self._read("stat"))[0] in b"ZX"

    def overrun(self) -> Stop | None:
        """The limit that it has passed, other than time."""
        limits = self.limits
        if self._private_bytes() - self._shared_bytes > limits.memory_mb * MB:
            return Stop(Verdict.OUT_OF_MEMORY, f"used more than {limits.memory_mb} MB of memory")
        if int(_status_fields(self._read("stat"))[17]) > limits.threads:
            return Stop(Verdict.ERROR, f"started more than {limits.threads} threads")
        if self.output_bytes - self._step_output_bytes > limits.output_mb * MB:
            return Stop(Verdict.ERROR, f"printed more than {limits.output_mb} MB")
        is_tidy = scratch.is_within(self.child.scratch, limits.scratch_mb * MB, limits.scratch_entries)
        # A file that is deleted but still open fills the disk without showing in the folder.
        if not is_tidy or self._written_bytes() - self.output_bytes > _REWRITES * limits.scratch_mb * MB:
            return Stop(Verdict.ERROR, f"wrote more than {limits.scratch_mb} MB or {limits.scratch_entries} files")
        return None

    def _set_backstops(self) -> None:
        """These bound what can happen between two looks."""
        mapped = int(self._read("statm").split()[0]) * _PAGE_BYTES
        address_bytes = mapped + 2 * self.limits.memory_mb * MB + _SPARE_ADDRESS_BYTES
        for limit, value in (
            (resource.RLIMIT_AS, address_bytes),
            (resource.RLIMIT_FSIZE, self.limits.scratch_mb * MB),
        ):
            hard = resource.prlimit(self.child.pid, limit)[1]
            value = value if hard == resource.RLIM_INFINITY else min(value, hard)
            resource.prlimit(self.child.pid, limit, (value, value))

    def _private_bytes(self) -> int:
        _, resident, file_backed, *_ = map(int, self._read("statm").split())
        return (resident - file_backed) * _PAGE_BYTES

    def _written_bytes(self) -> int:
        with suppress(OSError):  # Some kernels keep no such count, and none shows it once the process is dead.
            return int(self._read("io").split()[3])
        return 0

    def _read(self, name: str) -> bytes:
        return Path(f"/proc/{self.child.pid}/{name}").read_bytes()


def _status_fields(stat: bytes) -> list[bytes]:
    """The fields after the process's name, which it chooses itself and which may hold anything."""
    return stat.rpartition(b")")[2].split()
