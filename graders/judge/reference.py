"""The reference solution and the known mistakes, run in the judge, and only as far as a check asks."""

import ast
from functools import cached_property
from typing import Any

from graders.code.dependencies import Dependencies
from graders.code.statements import read_statements
from graders.labs.mistakes import Mistake
from graders.notebooks import Cell, Notebook


class Reference:
    """`reference.name` is what the lab's notebook defines under that name."""

    def __init__(self, notebook: Notebook) -> None:
        self._notebook = notebook
        self._namespace: dict[str, Any] = {"__name__": "__main__"}
        self._done: set[int] = set()
        self._asked: set[str] = set()

    def __getattr__(self, name: str) -> Any:
        self._define(name)
        if name not in self._namespace:
            raise AttributeError(f"the lab's notebook defines no {name}")
        return self._namespace[name]

    @cached_property
    def _analysis(self) -> tuple[list[ast.stmt], Dependencies]:
        statements = read_statements(self._notebook)
        return [statement.node for statement in statements], Dependencies(statements)

    def _define(self, name: str) -> None:
        if name not in self._asked:
            nodes, dependencies = self._analysis
            for index in sorted(dependencies.possible(name) - self._done):
                exec(compile(ast.Module([nodes[index]], []), "<reference>", "exec"), self._namespace)
                self._done.add(index)
            self._asked.add(name)


def mistaken_answer(reference: Reference, mistake: Mistake) -> Any:
    """The exercise's value after the mistake's cell has run below the reference."""
    scans = Dependencies(read_statements((Cell(0, mistake.source),))).names.scans
    for name in sorted({name for pair in scans for effects in pair for name in effects.reads}):
        hasattr(reference, name)
    namespace = dict(reference._namespace)
    exec(compile(mistake.source, f"<mistake {mistake.name}>", "exec"), namespace)
    return namespace[mistake.exercise]
