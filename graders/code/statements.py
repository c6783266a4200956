"""Splits cells into top-level statements, so that one can fail or be left out without the rest."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

from graders.code import magics
from graders.notebooks import Cell, Notebook, place

_MAX_SYNTAX_ERRORS = 20  # In one cell.
_STARTS_A_BLOCK = re.compile(r"(?!(?:else|elif|except|finally)\b)[\w@]")
_DEFINES = re.compile(r"(?:def|class)\s+(\w+)|(\w+)\s*=")
_MAIN_GUARDS = {"__name__ == '__main__'", "'__main__' == __name__"}


@dataclass(frozen=True)
class Statement:
    cell: Cell
    node: ast.stmt
    syntax_error: str = ""  # If there is one, `node` only binds the names that the broken code would have.

    @property
    def place(self) -> str:
        return place(self.cell.number, self.node.lineno)


def read_statements(notebook: Notebook) -> list[Statement]:
    with warnings.catch_warnings(action="ignore"):
        return [statement for cell in notebook for statement in _read_cell(cell)]


def _read_cell(cell: Cell) -> list[Statement]:
    nodes, errors = _parse(magics.restore_colab_magics(cell.source), 0)
    statements = [Statement(cell, part) for node in nodes for part in _split(node) if type(part) is not ast.Return]
    errors += [(node.lineno, "'return' outside function", "") for node in nodes if type(node) is ast.Return]
    for line, message, name in errors:
        stand_in = ast.Assign([ast.Name(name, ast.Store())], ast.Constant(None), lineno=line)
        statements.append(Statement(cell, stand_in, message))
    # A syntax error goes where it stood. The sort is stable, so statements on one line keep their order.
    return sorted(statements, key=lambda statement: statement.node.lineno) if errors else statements


_Error = tuple[int, str, str]  # The line, the message, and the name that the code would have defined.


def _parse(source: str, offset: int) -> tuple[list[ast.stmt], list[_Error]]:
    """Parses what it can, blanking each top-level block that holds a syntax error."""
    errors: list[_Error] = []
    has_magics = False
    while len(errors) < _MAX_SYNTAX_ERRORS:
        try:
            tree = ast.increment_lineno(ast.parse(source), offset) if offset else ast.parse(source)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            if not has_magics:
                source, has_magics = magics.to_python(source), True
                continue
            lines = source.split("\n")
            line = min(getattr(error, "lineno", None) or _first_unreadable(lines), len(lines))
            if not line:
                return [], [*errors, (offset + 1, "the code is nested too deeply", "")]
            if not magics.blank_shell_line(lines, line - 1):
                message = getattr(error, "msg", "a character is invalid")
                errors.append((offset + line, message, _blank_block(lines, line - 1)))
            if source == (source := "\n".join(lines)):
                break
            continue

        def parse_wrapped(code: str, lines_above: int) -> list[ast.stmt]:
            nodes, wrapped_errors = _parse(code, lines_above)
            errors.extend(wrapped_errors)
            return nodes

        return (magics.unwrap(tree, parse_wrapped) if "get_ipython" in source else tree).body, errors
    return [], errors


def _first_unreadable(lines: list[str]) -> int:
    return next((number for number, line in enumerate(lines, 1) if re.search("[\0\ud800-\udfff]", line)), 0)


def _blank_block(lines: list[str], index: int) -> str:
    if lines[index].startswith("```"):  # Pasted along with the code, and no part of the block above.
        lines[index] = ""
        return ""
    start = next((i for i in range(index, -1, -1) if _STARTS_A_BLOCK.match(lines[i])), 0)
    end = next((i for i in range(index + 1, len(lines)) if _STARTS_A_BLOCK.match(lines[i])), len(lines))
    defined = _DEFINES.match(lines[start])
    while start and lines[start - 1].startswith("@"):
        start -= 1
    lines[start:end] = [""] * (end - start)
    return defined[1] or defined[2] if defined else ""


def _split(node: ast.stmt) -> Iterator[ast.stmt]:
    match node:
        case ast.Import(names=[_, _, *_]):
            yield from (ast.copy_location(ast.Import([alias]), node) for alias in node.names)
        case ast.ImportFrom(names=[_, _, *_]):
            for alias in node.names:
                yield ast.copy_location(ast.ImportFrom(node.module, [alias], node.level), node)
        case ast.If(test=ast.Compare(comparators=[ast.Constant() | ast.Name()], left=ast.Constant() | ast.Name())) if (
            ast.unparse(node.test) in _MAIN_GUARDS
        ):
            yield from (part for inner in node.body for part in _split(inner))
        case _:
            yield node
