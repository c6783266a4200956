"""Framed messages over a stream socket: two lengths, a JSON document, then raw bytes."""

import json
import socket
import struct
from typing import Any, Self

from graders.limits import MB

MAX_JSON_BYTES = 16 * MB
MAX_BLOB_BYTES = 128 * MB
_LENGTHS = struct.Struct("!II")
_JSON_GROWTH = 24  # Parsed JSON can take this many times its own size.


class Closed(Exception):
    """The other end is gone."""


class BadMessage(Exception):
    """A message is malformed or past a limit."""


class Channel:
    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection
        self.received_weight = 0  # An upper bound on the memory that received messages take.

    @classmethod
    def pair(cls) -> tuple[Self, Self]:
        left, right = socket.socketpair()
        return cls(left), cls(right)

    def send(self, document: Any, blob: bytes = b"") -> None:
        text = json.dumps(document, separators=(",", ":")).encode()
        _check_lengths(len(text), len(blob))
        try:
            self.connection.sendall(_LENGTHS.pack(len(text), len(blob)) + text + blob)
        except OSError as error:
            raise Closed from error

    def receive(self) -> tuple[Any, bytearray]:
        text_length, blob_length = _LENGTHS.unpack(self._read(_LENGTHS.size))
        _check_lengths(text_length, blob_length)
        self.received_weight += _JSON_GROWTH * text_length + blob_length
        text, blob = self._read(text_length), self._read(blob_length)
        try:
            return json.loads(text), blob
        except (ValueError, RecursionError):
            raise BadMessage("it is not JSON, or is nested too deeply") from None

    def send_descriptors(self, *descriptors: int) -> None:
        try:
            socket.send_fds(self.connection, [b"\0"], descriptors)
        except OSError as error:
            raise Closed from error

    def receive_descriptors(self, count: int) -> list[int]:
        try:
            _, descriptors, _, _ = socket.recv_fds(self.connection, 1, count)
        except OSError as error:
            raise Closed from error
        if len(descriptors) != count:
            raise Closed
        return descriptors

    def fileno(self) -> int:
        return self.connection.fileno()

    def close(self) -> None:
        self.connection.close()

    def _read(self, length: int) -> bytearray:
        buffer = bytearray(length)
        rest = memoryview(buffer)
        while rest:
            try:
                count = self.connection.recv_into(rest)
            except OSError as error:
                raise Closed from error
            if not count:
                raise Closed
            rest = rest[count:]
        return buffer


def _check_lengths(text_length: int, blob_length: int) -> None:
    if text_length > MAX_JSON_BYTES or blob_length > MAX_BLOB_BYTES:
        raise BadMessage("it is too large")
