"""Reads `lab.toml`. Loud about unknown keys and wrong types, since a typo there would change scores."""

import keyword
import math
import tomllib
from dataclasses import dataclass, fields
from typing import Any, TypeVar, get_args, get_origin

from graders.errors import InvalidLab
from graders.limits import Limits
from graders.runtimes import RUNTIMES

FORMAT = 1
T = TypeVar("T")


@dataclass(frozen=True)
class Exercise:
    name: str  # Of the function or variable that is graded.
    title: str
    points: float = 1


@dataclass(frozen=True)
class Question:
    """A self-check question. All its texts are Markdown."""

    ask: str
    choices: tuple[str, ...]
    answer: int  # The right choice, counted from 1.
    why: str


@dataclass(frozen=True)
class LabSettings:
    format: int
    title: str
    exercises: tuple[Exercise, ...]
    runtime: str = "numpy"
    summary: str = ""
    track: str = ""
    days: tuple[int, ...] = ()
    minutes: int = 60
    questions: tuple[Question, ...] = ()
    cpu_seconds: float = 0  # Zero leaves it to the runtime.
    memory_mb: int = Limits.memory_mb

    @property
    def limits(self) -> Limits:
        return Limits(self.cpu_seconds or RUNTIMES[self.runtime].cpu_seconds, self.memory_mb)

    @property
    def max_score(self) -> float:
        return sum(exercise.points for exercise in self.exercises)


def read_settings(text: str) -> LabSettings:
    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InvalidLab(f"lab.toml: {error}") from None
    _require(table.get("format") == FORMAT, f"this release reads `format = {FORMAT}`")
    settings = _build(LabSettings, table, "the file")
    names = [exercise.name for exercise in settings.exercises]
    _require(settings.runtime in RUNTIMES, f"`runtime` must be one of {', '.join(RUNTIMES)}")
    _require(bool(names) and len(set(names)) == len(names), "list each exercise once, and at least one")
    for name in names:
        _require(name.isidentifier() and not keyword.iskeyword(name), f"{name!r} is not a Python name")
    for question in settings.questions:
        _require(1 <= question.answer <= len(question.choices), f"no such answer to {question.ask!r}")
    return settings


def _require(condition: bool, problem: str) -> None:
    if not condition:
        raise InvalidLab(f"lab.toml: {problem}.")


def _build(kind: type[T], table: Any, where: str) -> T:
    _require(isinstance(table, dict), f"{where} must be a table")
    types = {field.name: field.type for field in fields(kind)}  # type: ignore[arg-type]
    for key in table:
        _require(key in types, f"{where} has an unknown key `{key}`; known keys are {', '.join(types)}")
    for key in types:
        _require(key in table or hasattr(kind, key), f"{where} lacks `{key}`")
    return kind(**{key: _convert(types[key], value, f"`{key}`") for key, value in table.items()})


def _convert(kind: Any, value: Any, where: str) -> Any:
    if get_origin(kind) is tuple:
        _require(isinstance(value, list), f"{where} must be a list")
        return tuple(_convert(get_args(kind)[0], item, f"an entry of {where}") for item in value)
    if kind is str:
        _require(isinstance(value, str), f"{where} must be text")
    elif kind in (int, float):
        noun = "a whole number" if kind is int else "a number"
        _require(type(value) in (int, kind) and 0 <= value < math.inf, f"{where} must be {noun}, 0 or more")
    else:
        return _build(kind, value, where)
    return value
