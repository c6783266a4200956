"""IPython's additions to Python. The Python that a magic wraps is kept, and the rest is dropped.

IPython writes each magic as a call on `get_ipython()`, and so does a notebook's export to a script, so one pass
over the syntax tree serves both.
"""

import ast
import re
from collections.abc import Callable

from IPython.core.inputtransformer2 import TransformerManager

_WRAPPERS = {"capture", "memit", "prun", "time", "timeit"}
_OPTIONS = re.compile(r"^(?:\s*(?:-[nrpsl]\s*\w+|-[oqtc]\b|--[\w-]+))*\s*")
_SHELL_LINE = re.compile(r"(\s*)(?:pip3?|conda|mamba|uv|apt|apt-get|git|wget|unzip|ls|cd|cat|mkdir|python3?)\s")
_COLAB_MAGIC = re.compile(r"^(# Commented out IPython magic.*\n)# (%%.*\n)((?:#.*\n?)*)", re.MULTILINE)

Parse = Callable[[str, int], list[ast.stmt]]


def restore_colab_magics(source: str) -> str:
    """Colab's export turns the whole of a cell that starts with `%%time` into comments."""

    def restore(cell: re.Match[str]) -> str:
        if re.split(r"\s", cell[2][2:])[0] not in _WRAPPERS:
            return cell[0]
        return f"{cell[1]}\n{re.sub(r'(?m)^# ?', '', cell[3])}"

    return _COLAB_MAGIC.sub(restore, source)


def to_python(source: str) -> str:
    """Keeps each line's number."""
    blank_lines = source[: len(source) - len(source.lstrip())].count("\n")
    try:
        python: str = TransformerManager().transform_cell(source)
    except Exception:  # It gives up on some broken code, which the parser then explains better.
        return source
    return "\n" * blank_lines + python


def blank_shell_line(lines: list[str], index: int) -> bool:
    """Drops a line such as `pip install x`, which IPython accepts without its `%`."""
    if command := _SHELL_LINE.match(lines[index]):
        lines[index] = command[1] + "pass"
    return bool(command)


def unwrap(tree: ast.Module, parse: Parse) -> ast.Module:
    _Unwrapper(parse).visit(tree)
    return ast.fix_missing_locations(tree)


class _Unwrapper(ast.NodeTransformer):
    def __init__(self, parse: Parse) -> None:
        self.parse = parse

    def visit(self, node: ast.AST) -> ast.AST | list[ast.stmt]:
        if isinstance(node, ast.expr):
            return node
        if not isinstance(node, ast.Expr | ast.Assign) or (wrapped := self._wrapped(node.value)) is None:
            return self.generic_visit(node)
        if isinstance(node, ast.Expr):
            return wrapped or [ast.copy_location(ast.Pass(), node)]
        node.value = wrapped[0].value if wrapped and isinstance(wrapped[0], ast.Expr) else ast.List([], ast.Load())
        return node

    def _wrapped(self, call: ast.expr) -> list[ast.stmt] | None:
        """The statements inside a magic, or None if this is no magic."""
        match call:
            case ast.Call(func=ast.Attribute(value=ast.Call(func=ast.Name(id="get_ipython"))), args=arguments):
                texts = [argument.value for argument in arguments if isinstance(argument, ast.Constant)]
            case _:
                return None
        match texts:
            case [str(name), str(), str(body)] if name in _WRAPPERS:
                return self.parse(body, call.lineno)
            case ["writefile", str(line), str(body)] if line.split():
                mode = "a" if line.startswith(("-a", "--append")) else "w"
                code = f"with open({line.split()[-1]!r}, {mode!r}) as _file: _file.write({body!r})"
                return self.parse(code, call.lineno - 1)
            case [str(name), str(line)] if name in _WRAPPERS:
                return self.parse(_OPTIONS.sub("", line), call.lineno - 1)
        return []
