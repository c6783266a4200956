"""Answers the judge's requests, one at a time, until it is killed."""

import operator
import os
import sys
from collections.abc import Callable
from dataclasses import astuple
from pathlib import Path
from typing import Any

from graders.learner import surroundings
from graders.learner.failures import describe
from graders.learner.run import Run
from graders.notebooks import Cell
from graders.sandbox import scratch
from graders.wire.channel import BadMessage, Channel
from graders.wire.decoding import decode
from graders.wire.encoding import encode

_END = object()


def serve(channel: Channel) -> None:
    server = _Server(channel)
    while True:
        server.answer(*server.receive())


class _Server:
    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.scratch = Path.cwd()
        self.printed = sys.stdout = surroundings.Printed()
        self.namespace = surroundings.prepare()
        self.exported: list[object] = []
        self.operations: dict[str, Callable[..., Any]] = {
            "load": self.load,
            "execute": lambda index: self.run.execute(index),
            "notes": lambda: self.run.notes(),
            "find": self.find,
            "explain": self.explain,
            "call": lambda function, args, kwargs: function(*args, **kwargs),
            "attribute": getattr,
            "item": operator.getitem,
            "length": len,
            "iterate": iter,
            "next": lambda iterator: [] if (item := next(iterator, _END)) is _END else [item],
        }

    def receive(self) -> Any:
        return decode(*self.channel.receive(), self.resolve)

    def answer(self, operation: str, *arguments: Any) -> None:
        self.printed.take()
        try:
            value = self.operations[operation](*arguments)
            self.channel.send(*encode(("returned", value, self.printed.take()), self.export))
        except BadMessage as error:
            self.channel.send(*encode(("unsendable", str(error), self.printed.take()), self.export))
        except BaseException as error:
            self.channel.send(*encode(("raised", astuple(describe(error)), self.printed.take()), self.export))

    def export(self, value: object) -> tuple[int, str]:
        self.exported.append(value)
        return len(self.exported) - 1, " ".join(kind.__name__ for kind in type(value).__mro__)

    def resolve(self, reference: list[Any]) -> object:
        kind, number = reference
        return self.exported[number] if kind == "handle" else self.callback(number)

    def callback(self, number: int) -> Callable[..., Any]:
        def given_function(*args: Any, **kwargs: Any) -> Any:
            self.channel.send(*encode(("callback", (number, args, kwargs), ""), self.export))
            while (message := self.receive())[0] not in ("callback_returned", "callback_raised"):
                self.answer(*message)
            if message[0] == "callback_raised":
                raise ValueError(f"the function that was passed in {message[1]}")
            return message[1]

        return given_function

    def load(self, cells: list[Any], files: dict[str, bytes], seed: int, names: list[str], stopped: Any) -> Any:
        scratch.fill(self.scratch, files)
        surroundings.reseed(seed)
        self.run = Run(tuple(Cell(*cell) for cell in cells), self.namespace, stopped)
        return self.run.plan(names)

    def find(self, name: str, seed: int) -> list[object]:
        """Starts a check: undoes what the notebook did to the surroundings, and gives the name's value, if any."""
        os.chdir(self.scratch)
        sys.stdout = self.printed
        surroundings.reseed(seed)
        return [self.namespace[name]] if name in self.namespace else []

    def explain(self, name: str, missing_name: str, graded_names: list[str]) -> Any:
        cause = self.run.cause(name, missing_name)
        near_name = self.run.near_name(missing_name, graded_names) if missing_name else ""
        return (
            cause and astuple(cause),
            near_name,
            sorted(self.run.dependencies.used_by(name) & set(graded_names)),
        )
