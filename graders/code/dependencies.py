"""Finds the statements that a graded name depends on, twice over.

The *plain* dependencies bind the name or what it uses, or call a method of it, as `model.fit(…)` does. The
*possible* ones are all that could matter: through an alias, a helper, a file, a seed or a library's settings.
A statement that is not even a possible dependency is never run.
"""

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass

from graders.code.effects import STAR, Call, Effects
from graders.code.names import Callees, Names, alias_groups, package_of
from graders.code.statements import Statement

# State that has no name in the notebook. Every statement affects ANYTHING, and every graded name uses PROCESS.
ANYTHING, PROCESS, RANDOM, FILES, MODULE_FILES = "<anything>", "<process>", "<random>", "<files>", "<modules>"
_PROCESS_PACKAGES = {"builtins", "decimal", "gc", "importlib", "locale", "os", "site", "sys", "warnings"}
_DISPLAY_PACKAGES = {"IPython", "matplotlib", "seaborn"}
_HARMLESS = {
    "abs",
    "display",
    "float",
    "format",
    "int",
    "isinstance",
    "len",
    "print",
    "range",
    "round",
    "str",
}
_READS_FILES = re.compile(r"open|load|read|genfromtxt|from_dir|glob|listdir|exists|file|connect|walk|File")
_SEEDS = re.compile(r"seed|set_?state")


@dataclass(frozen=True)
class _Link:
    uses: set[str]
    affects: set[str]
    replaces: frozenset[str] = frozenset()


class Dependencies:
    def __init__(self, statements: Sequence[Statement]) -> None:
        self.names = names = Names([statement.node for statement in statements])
        self._direct = Callees(names, through_arguments=False)
        self._indirect = Callees(names, through_arguments=True)
        direct = [self._direct.added_to(now) for now, _ in names.scans]
        indirect = [self._indirect.added_to(now) for now, _ in names.scans]
        self._groups = alias_groups(
            names.data(effects.reads | effects.binds) for effects in indirect if effects.binds or self._acts(effects)
        )
        first_seed = next((index for index, effects in enumerate(indirect) if _seeds(effects)), len(indirect))
        self.binds = [effects.binds for effects in direct]
        self._plain = [
            _Link(effects.reads, effects.binds | names.changed(effects), _surely_bound(statement))
            for statement, effects in zip(statements, direct, strict=True)
        ]
        self._possible = [
            _Link(self._may_use(effects, index >= first_seed), self._may_affect(effects, index >= first_seed))
            for index, effects in enumerate(indirect)
        ]

    def plain(self, name: str) -> set[int]:
        return _slice(self._plain, self.used_by(name))

    def possible(self, name: str) -> set[int]:
        # Each check reseeds the generators, so what a graded function draws depends on no statement.
        effects = self._indirect.added_to(Effects(reads={name}, iterates=True))
        return _slice(self._possible, self._may_use(effects, is_seeded=False) | {PROCESS}) | self.plain(name)

    def used_by(self, name: str) -> set[str]:
        """The name, and the global names that its functions read."""
        return self._direct.added_to(Effects(reads={name}, iterates=True)).reads

    def _may_use(self, effects: Effects, is_seeded: bool) -> set[str]:
        uses = effects.reads | self._objects(effects) | self._libraries(effects.reads)
        uses |= {_library(package_of(path)) for _, path in effects.imports}
        conditions = {
            ANYTHING: effects.reflects,
            RANDOM: is_seeded and self._may_draw(effects),
            FILES: any(map(self._may_read_files, effects.calls)),
            MODULE_FILES: bool(effects.imports),
        }
        return uses | {state for state, holds in conditions.items() if holds}

    def _may_affect(self, effects: Effects, is_seeded: bool) -> set[str]:
        affects = effects.binds | effects.stores | self._libraries(self._reconfigured(effects))
        conditions = {
            ANYTHING: True,
            RANDOM: is_seeded and self._may_draw(effects),
            FILES: bool(effects.calls),
            MODULE_FILES: effects.names_a_module_file,
            PROCESS: effects.reflects or STAR in effects.binds or _imports_the_future(effects),
        }
        affects |= {state for state, holds in conditions.items() if holds}
        return (affects | self._objects(effects) if self._acts(effects) else affects) - {""}

    def _objects(self, effects: Effects) -> set[str]:
        return {f"<objects of {self._groups.get(name, name)}>" for name in self.names.data(effects.reads)}

    def _libraries(self, names: set[str]) -> set[str]:
        return {_library(self.names.packages[name]) for name in names if name in self.names.packages}

    def _acts(self, effects: Effects) -> bool:
        return bool(effects.stores or effects.iterates) or not all(map(self._only_shows, effects.calls))

    def _only_shows(self, call: Call) -> bool:
        is_builtin = call.root not in self.names.defined and len(call.path) == 1
        return call.root in _HARMLESS if is_builtin else self.names.packages.get(call.root) in _DISPLAY_PACKAGES

    def _may_draw(self, effects: Effects) -> bool:
        return not all(self._only_shows(call) or self._is_setting(call) for call in effects.calls)

    def _may_read_files(self, call: Call) -> bool:
        is_own = len(call.path) == 1 and call.root in self.names.defined and call.root not in self.names.packages
        return bool(_READS_FILES.search(call.path[-1])) and not is_own

    def _is_setting(self, call: Call) -> bool:
        """Such as `np.seterr(…)`: made on a library for its effect, and not on a random generator."""
        is_random = "random" in call.path or _SEEDS.search(call.path[-1])
        return call.is_discarded and call.root in self.names.packages and not is_random

    def _reconfigured(self, effects: Effects) -> set[str]:
        if any(call.root in ("setattr", "delattr") for call in effects.calls):
            return effects.reads
        # scikit-learn turns on experimental estimators through imports such as `enable_iterative_imputer`.
        switches = {name for name, _ in effects.imports if name.startswith("enable_")}
        return effects.stores | switches | {call.root for call in effects.calls if self._is_setting(call)}


def _slice(links: Sequence[_Link], goal: set[str]) -> set[int]:
    live, kept = set(goal), set()
    for index in reversed(range(len(links))):
        if not live.isdisjoint(links[index].affects):
            kept.add(index)
            live -= links[index].replaces
            live |= links[index].uses
    return kept


def _surely_bound(statement: Statement) -> frozenset[str]:
    match statement.node:
        case ast.Assign(targets=targets) if not statement.syntax_error:
            return frozenset(target.id for target in targets if isinstance(target, ast.Name))
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return frozenset([name])
    return frozenset()


def _library(package: str) -> str:
    return PROCESS if package in _PROCESS_PACKAGES else f"<{package}>"


def _seeds(effects: Effects) -> bool:
    return any(_SEEDS.search(call.path[-1]) for call in effects.calls)


def _imports_the_future(effects: Effects) -> bool:
    return any(package_of(path) == "__future__" for _, path in effects.imports)
