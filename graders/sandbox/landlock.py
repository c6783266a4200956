"""Landlock decides which files a process can open. ABI 1 is enough; seccomp covers what it lacks."""

import os
import stat
import struct
from collections.abc import Iterable
from enum import IntFlag

from graders.sandbox import kernel

# The same numbers on every architecture.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_RULE_PATH_BENEATH = _ASK_VERSION = 1
_TCP = _SIGNALS_AND_ABSTRACT_SOCKETS = 0b11


class Access(IntFlag):
    WRITE_FILE = 1 << 1
    READ_FILE = 1 << 2
    READ_DIR = 1 << 3
    REMOVE_DIR = 1 << 4
    REMOVE_FILE = 1 << 5
    MAKE_DIR = 1 << 7
    MAKE_REG = 1 << 8
    REFER = 1 << 13
    TRUNCATE = 1 << 14

    READ = READ_FILE | READ_DIR
    WRITE = READ | WRITE_FILE | REMOVE_DIR | REMOVE_FILE | MAKE_DIR | MAKE_REG | REFER | TRUNCATE


_FILE_ACCESS = Access.READ_FILE | Access.WRITE_FILE | Access.TRUNCATE
Grant = tuple[str, Access]


def abi_version() -> int:
    """What this kernel offers, which is 0 without Landlock."""
    try:
        return kernel.call("syscall", _CREATE_RULESET, None, 0, _ASK_VERSION)
    except OSError:
        return 0


def restrict(grants: Iterable[Grant], abi: int) -> None:
    """From now on this process reaches only what is granted."""
    handled = (1 << {1: 13, 2: 14, 3: 15, 4: 15}.get(abi, 16)) - 1
    attributes = struct.pack("QQQ", handled, _TCP * (abi >= 4), _SIGNALS_AND_ABSTRACT_SOCKETS * (abi >= 6))
    ruleset = kernel.call("syscall", _CREATE_RULESET, attributes, len(attributes), 0)
    for path, access in grants:
        _allow(ruleset, path, access.value & handled)
    kernel.call("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _allow(ruleset: int, path: str, access: int) -> None:
    try:
        target = os.open(path, os.O_PATH)
    except OSError:
        return  # Not on this machine, so there is nothing to grant.
    if not stat.S_ISDIR(os.fstat(target).st_mode):
        access &= _FILE_ACCESS.value
    if access:
        kernel.call("syscall", _ADD_RULE, ruleset, _RULE_PATH_BENEATH, struct.pack("=Qi", access, target), 0)
    os.close(target)
