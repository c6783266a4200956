"""A handle stands for an object that stays in the learner's process, such as a function or a fitted model."""

import builtins
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, NoReturn

from graders.learner.failures import Failure

if TYPE_CHECKING:
    from graders.judge.bridge import Bridge


class LearnerRaised(Exception):
    """An exception in the learner's code. It is also an instance of the built-in class that they raised."""

    failure: Failure

    def __str__(self) -> str:
        return self.failure.text

    @staticmethod
    def of(failure: Failure) -> "LearnerRaised":
        kind = getattr(builtins, failure.kind, None)
        # StopIteration would quietly end the check's own loop, as in `all(map(function, inputs))`.
        is_kept = (
            isinstance(kind, type)
            and issubclass(kind, Exception)
            and not issubclass(kind, StopIteration | StopAsyncIteration | ExceptionGroup | UnicodeError)
        )
        error = (_also(kind) if is_kept and kind is not Exception else LearnerRaised)()
        error.failure = failure
        return error


@cache
def _also(kind: type[Exception]) -> type[LearnerRaised]:
    return type(kind.__name__, (LearnerRaised, kind), {})


class Handle:
    """Operations that yield a value are forwarded. Its own opinion of truth or equality is never asked."""

    __slots__ = ("_bridge", "_class_names", "_label", "_number")

    def __init__(self, bridge: "Bridge", number: int, class_names: list[str], label: str) -> None:
        self._bridge, self._number, self._class_names, self._label = bridge, number, class_names, label

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        self._bridge.last_call = (self._label, args, kwargs)
        return self._bridge.request("call", self, args, kwargs, label=f"{self._label}(…)")

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self._bridge.request("attribute", self, name, label=f"{self._label}.{name}")

    def __getitem__(self, key: Any) -> Any:
        return self._bridge.request("item", self, key, label=f"{self._label}[…]")

    def __len__(self) -> int:
        length: int = self._bridge.request("length", self)
        return length

    def __iter__(self) -> Iterator[Any]:
        iterator = self._bridge.request("iterate", self)
        while items := self._bridge.request("next", iterator, label=f"{self._label}[…]"):
            yield items[0]

    def __repr__(self) -> str:
        return f"<{self._class_names[0]}>"

    def __deepcopy__(self, memo: object) -> "Handle":
        return self

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError(f"{self!r} is no plain value, so it cannot be compared or tested")

    __bool__ = __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __array__ = _refuse


def class_names(value: object) -> list[str]:
    """The name of the value's class, then those of its bases. For a handle this is the learner's own claim."""
    return value._class_names if isinstance(value, Handle) else [kind.__name__ for kind in type(value).__mro__]
