"""A confined child that tries what must fail. No template is used until its probe has passed."""

import os
import socket
from collections.abc import Callable
from functools import partial
from pathlib import Path

from graders.wire.channel import Channel


def serve(channel: Channel) -> None:
    (secrets, outside), _ = channel.receive()
    needed: dict[str, Callable[[], object]] = {
        "read Python's own library": Path(os.__file__).read_bytes,
        "write its scratch folder": Path("probe").touch,
    }
    forbidden: dict[str, Callable[[], object]] = {
        **{f"read {path}": partial(_open, path) for path in secrets},
        "write outside its scratch folder": Path(outside, "probe").touch,
        "open a network socket": socket.socket,
        "start a process": lambda: os.fork() or os._exit(0),
        "signal another process": lambda: os.kill(os.getppid(), 0),
    }
    faults = [f"cannot {action}" for action, attempt in needed.items() if not _works(attempt)]
    channel.send(faults + [f"can {action}" for action, attempt in forbidden.items() if _works(attempt)])


def _open(path: str) -> None:
    os.close(os.open(path, os.O_RDONLY))


def _works(attempt: Callable[[], object]) -> bool:
    try:
        attempt()
    except OSError:
        return False
    return True
