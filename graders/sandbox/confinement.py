"""Prepared once in a template, and entered by each of its children."""

import os
import resource
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from graders.errors import CannotConfine
from graders.sandbox import kernel, landlock
from graders.sandbox.grants import library_grants

MAX_DESCRIPTORS = 256
NO_LANDLOCK = (
    "This kernel offers no Landlock. Use Linux 5.13 or later with `landlock` in its `lsm=` list; "
    "on Windows run `wsl --update`; in a container, use Docker 23 or later without gVisor."
)


@dataclass(frozen=True)
class Confinement:
    grants: list[landlock.Grant]
    landlock_abi: int
    seccomp_filter: bytes

    @classmethod
    def prepare(cls, protected: Collection[Path], max_landlock_abi: int | None) -> Self:
        abi = landlock.abi_version()
        abi = abi if max_landlock_abi is None else min(abi, max_landlock_abi)
        if abi < 1:
            raise CannotConfine(NO_LANDLOCK)
        try:
            from graders.sandbox.seccomp import compile_filter
        except (ImportError, RuntimeError, OSError) as error:
            raise CannotConfine(f"libseccomp cannot be loaded ({error}). Install libseccomp2.") from None
        return cls(library_grants(protected), abi, compile_filter())

    def enter(self, scratch: str) -> None:
        """Call it in a process with one thread: a thread that already exists would stay unconfined."""
        os.umask(0o077)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_NOFILE, (MAX_DESCRIPTORS, MAX_DESCRIPTORS))
        kernel.drop_privileges()
        landlock.restrict([*self.grants, (scratch, landlock.Access.WRITE)], self.landlock_abi)
        kernel.load_filter(self.seccomp_filter)
