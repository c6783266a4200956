"""One run of a notebook: which statements it needs, and what became of each."""

import __future__

import ast
import difflib
from collections.abc import Iterable, Mapping
from typing import Any

from graders.code.dependencies import Dependencies
from graders.code.effects import STAR
from graders.code.statements import read_statements
from graders.learner.failures import Failure, code_at, describe, register
from graders.notebooks import Notebook

_MAX_NOTES = 12


class Run:
    def __init__(self, notebook: Notebook, namespace: dict[str, Any], stopped: Mapping[int, tuple[str, str]]) -> None:
        """`stopped` holds the verdict and cause for each statement that ended an earlier process."""
        self.namespace = namespace
        self.statements = read_statements(notebook)
        self.dependencies = Dependencies(self.statements)
        self._stopped = stopped
        self._compiler_flags = 0
        self._failures: dict[int, Failure] = {}
        for index, statement in enumerate(self.statements):
            if statement.syntax_error:
                self._fail(index, "SyntaxError", f"SyntaxError: {statement.syntax_error}")
            elif index in stopped:
                self._fail(index, *stopped[index])

    def plan(self, names: Iterable[str]) -> list[tuple[int, bool, list[str]]]:
        """Each statement to run: its index, whether it is plainly needed, and the names that may need it."""
        plain: set[int] = set()
        needed_by: dict[int, list[str]] = {}
        for name in names:
            plain |= self.dependencies.plain(name)
            for index in self.dependencies.possible(name) - self._failures.keys():
                needed_by.setdefault(index, []).append(name)
        return [(index, index in plain, needed_by[index]) for index in sorted(needed_by)]

    def execute(self, index: int) -> None:
        statement = self.statements[index]
        try:
            module = ast.Module([statement.node], [])
            code = compile(module, register(statement.cell), "exec", self._compiler_flags, dont_inherit=True)
            self._compiler_flags |= code.co_flags & __future__.annotations.compiler_flag
            exec(code, self.namespace)
        except BaseException as error:
            failure = describe(error)
            self._failures[index] = failure
            if not failure.place:
                self._fail(index, failure.kind, failure.text)

    def notes(self) -> list[str]:
        """About the statements that failed or were stopped, the stopped ones first."""
        ranked = sorted(self._failures, key=lambda i: (i not in self._stopped, not self.statements[i].syntax_error, i))
        shown = [index for index in ranked if self._is_news(self._failures[index])][:_MAX_NOTES]
        return [self._note(index) for index in sorted(shown)]

    def cause(self, name: str, missing_name: str) -> Failure | None:
        """The failed statement that best explains why an exercise went wrong."""
        if missing_name == name and name not in self.dependencies.names.defined:
            return None  # A failed `import *` is rarely where an exercise was meant to come from.
        if missing_name:
            return self._why_missing(missing_name)
        suspects = self.dependencies.plain(name) | self.dependencies.possible(name) & self._stopped.keys()
        failed = sorted(suspects & self._failures.keys(), key=lambda index: (index not in self._stopped, index))
        if not failed:
            return None
        first = self._failures[failed[0]]
        return self._why_missing(first.missing_name) or first

    def near_name(self, name: str, taken: Iterable[str]) -> str:
        spellings = {defined.lower(): defined for defined in sorted(self.dependencies.names.defined - {name, *taken})}
        return next((spellings[near] for near in difflib.get_close_matches(name.lower(), spellings, 1, 0.75)), "")

    def _is_news(self, failure: Failure) -> bool:
        """Not a placeholder, nor the mere result of another failure."""
        return failure.kind != "NotImplementedError" and not self._why_missing(failure.missing_name)

    def _why_missing(self, name: str) -> Failure | None:
        """Follows a chain of undefined names back to the statement that failed first."""
        cause, seen = None, {""}
        while name not in seen:
            seen.add(name)
            wanted = name if name in self.dependencies.names.defined else STAR
            binders = [index for index in sorted(self._failures) if wanted in self.dependencies.binds[index]]
            if binders:
                cause = self._failures[binders[-1]]
                name = cause.missing_name
        return cause

    def _fail(self, index: int, kind: str, text: str) -> None:
        statement = self.statements[index]
        self._failures[index] = Failure(kind, text, statement.place, code_at(statement.cell, statement.node.lineno))

    def _note(self, index: int) -> str:
        failure = self._failures[index]
        where = failure.place.capitalize()
        if index in self._stopped:
            return f"{where} {failure.text}, so the notebook was run without it."
        return f"{where} failed, and the rest ran without it. {failure.text}"
