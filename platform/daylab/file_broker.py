"""Kombu's filesystem transport, mended so that no reader meets a half-written file."""

import uuid
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import filesystem, virtual
from kombu.utils.json import dumps


class Channel(filesystem.Channel):
    # Routes stay in memory: only fan-out needs them in a file that processes race to write.
    supports_fanout = False
    get_table = virtual.Channel.get_table

    def _put(self, queue: str, payload: Any, **kwargs: Any) -> None:  # type: ignore[override]
        draft = Path(self.data_folder_out, uuid.uuid4().hex)
        draft.write_text(dumps(payload))
        draft.rename(f"{draft}.{queue}.msg")

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        try:
            return super()._get(queue)  # type: ignore[no-untyped-call]
        except ValueError:  # Cut short by a power failure. The sweep finds its job.
            raise Empty from None


class Transport(filesystem.Transport):
    Channel = Channel
