"""The judge's line to one learner process. Nothing that comes over it is trusted."""

import inspect
from collections.abc import Callable
from typing import Any

from graders.judge.handles import Handle, LearnerRaised
from graders.learner.failures import Failure
from graders.limits import MB
from graders.results import showable
from graders.wire.channel import BadMessage, Channel, Closed
from graders.wire.decoding import decode
from graders.wire.encoding import encode

MAX_STEP_BYTES = 1024 * MB
_MAX_NESTED_CALLBACKS = 20


class LearnerGone(BaseException):
    """The process has ended, or must. It is no Exception, so that no check swallows it."""

    def __init__(self, complaint: str = "") -> None:
        self.complaint = complaint


class Bridge:
    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.is_broken = False
        self._depth = 0
        self.begin_step()

    def begin_step(self) -> None:
        self.channel.received_weight = 0
        self.last_call: tuple[str, tuple[Any, ...], dict[str, Any]] | None = None
        self.printed = ""
        self._callbacks: list[Callable[..., Any]] = []

    def request(
        self, operation: str, *arguments: Any, label: str = "", meanwhile: Callable[[], object] = lambda: None
    ) -> Any:
        self._send((operation, *arguments))
        meanwhile()
        while True:
            kind, body, printed = self._receive(label)
            if operation == "call":
                self.printed = showable(printed)
            match kind:
                case "returned":
                    return body
                case "raised":
                    raise LearnerRaised.of(self.read_failure(body))
                case "unsendable" if type(body) is str:
                    raise LearnerRaised.of(Failure("ValueError", f"The value cannot be graded: {showable(body, 80)}."))
                case "callback":
                    self._send(self._call_back(body))
                case _:
                    raise self.complain()

    def read_failure(self, fields: Any) -> Failure:
        if type(fields) is not tuple or [type(field) for field in fields] != [str] * 5:
            raise self.complain()
        return Failure(*(showable(field, 700) for field in fields))

    def complain(self, problem: str = "it is malformed") -> LearnerGone:
        self.is_broken = True
        return LearnerGone(f"sent the grader a message that it refused: {problem}")

    def _send(self, message: tuple[Any, ...]) -> None:
        if self.is_broken:
            raise LearnerGone
        try:
            self.channel.send(*encode(message, self._refer))
        except Closed:
            self.is_broken = True
            raise LearnerGone from None

    def _receive(self, label: str) -> tuple[str, Any, str]:
        try:
            document, blob = self.channel.receive()
            if self.channel.received_weight > MAX_STEP_BYTES:
                raise BadMessage("it is too large")
            reply = decode(document, blob, lambda reference: self._handle(reference, label))
        except Closed:
            self.is_broken = True
            raise LearnerGone from None
        except BadMessage as error:
            raise self.complain(str(error)) from None
        if type(reply) is not tuple or len(reply) != 3 or not type(reply[0]) is type(reply[2]) is str:
            raise self.complain()
        return reply

    def _handle(self, reference: Any, label: str) -> Handle:
        number, class_names = reference
        if type(number) is not int or type(class_names) is not str:
            raise BadMessage("it is malformed")
        return Handle(self, number, showable(class_names).split()[:40] or ["object"], label[-200:])

    def _refer(self, value: object) -> tuple[str, int]:
        if isinstance(value, Handle) and value._bridge is self:
            return "handle", value._number
        if isinstance(value, Handle) or not callable(value):
            raise TypeError(f"a {type(value).__name__} cannot be passed to the learner's code")
        self._callbacks.append(value)
        return "callback", len(self._callbacks) - 1

    def _call_back(self, body: Any) -> tuple[str, Any]:
        """A function that a check passed in can be called, and that is all."""
        match body:
            case (int(number), tuple(args), dict(kwargs)) if 0 <= number < len(self._callbacks):
                pass
            case _:
                raise self.complain()
        if self._depth >= _MAX_NESTED_CALLBACKS:
            raise self.complain("it is nested too deeply")
        self._depth += 1
        try:
            return "callback_returned", self._callbacks[number](*args, **kwargs)
        except Exception as error:
            return "callback_raised", _callback_problem(self._callbacks[number], args, kwargs, error)
        finally:
            self._depth -= 1


def _callback_problem(function: Callable[..., Any], args: tuple[Any, ...], kwargs: Any, error: Exception) -> str:
    """Leaves out the error's own text, which could quote the judge's data."""
    try:
        inspect.signature(function).bind(*args, **kwargs)
    except TypeError as mismatch:
        return f"was called wrongly: {mismatch}"
    except ValueError:  # It has no signature.
        pass
    return f"raised {type(error).__name__} for these arguments"
