"""What a notebook's global names may hold: a library, something fixed, or objects that other names share."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from graders.code.constants import is_flat_container, is_literal, only_read
from graders.code.effects import STAR, Effects, scan

_SAME_PACKAGE = {"keras": "tensorflow", "pylab": "matplotlib"}


def package_of(dotted_path: str) -> str:
    package = dotted_path.partition(".")[0]
    return _SAME_PACKAGE.get(package, package)


class Names:
    def __init__(self, nodes: Sequence[ast.stmt]) -> None:
        self.scans = [scan(node) for node in nodes]
        whole = Effects.merge(effects for pair in self.scans for effects in pair)
        self.defined = whole.binds - {STAR, ""}
        self.packages = {name: package_of(path) for name, path in sorted(whole.imports)}
        changeable, containers = set[str](), set[str]()
        for node, (now, later) in zip(nodes, self.scans, strict=True):
            changeable |= later.binds
            if (
                isinstance(node, ast.Assign)
                and is_flat_container(node.value)
                and len(now.binds) == 1
                and not now.stores
            ):
                containers |= now.binds
            elif not _binds_something_fixed(node):
                changeable |= now.binds - {name for name, _ in now.imports}
        constants = only_read(containers - changeable - whole.stores, nodes)
        opened = (self.defined & whole.opened) - self.packages.keys()
        self._data = (changeable | containers | opened) - constants - {STAR, ""}

    def data(self, names: set[str]) -> set[str]:
        """Those that may hold something which can change: not a library, a plain function or a literal."""
        return names & self._data

    def changed(self, effects: Effects) -> set[str]:
        """The names that are stored into, or whose methods are called."""
        return self.data({call.root for call in effects.calls if len(call.path) > 1}) | effects.stores - {""}


class Callees:
    """Adds to a statement's effects those of every function that it may come to call."""

    def __init__(self, names: Names, *, through_arguments: bool) -> None:
        """With `through_arguments`, any object that meets a function in a call may keep it."""
        self._names = names
        self._through_arguments = through_arguments
        self._carried: dict[str, set[int]] = defaultdict(set)  # Statements whose functions a name leads to.
        self._bodies = cache(self._merge_bodies)
        order = list(range(len(names.scans)))
        while sum([self._spread(index) for index in order]):
            order.reverse()  # Helpers come before their callers in some notebooks, and after them in others.

    def added_to(self, effects: Effects) -> Effects:
        if not (effects.calls or effects.iterates or self._names.data(effects.reads)):
            return effects
        functions = self._reached_through(effects.reads)
        return Effects.merge([effects, self._bodies(functions)]) if functions else effects

    def _reached_through(self, names: Iterable[str]) -> frozenset[int]:
        return frozenset[int]().union(*(self._carried.get(name, ()) for name in names))

    def _merge_bodies(self, functions: frozenset[int]) -> Effects:
        return Effects.merge(self._names.scans[index][1] for index in functions)

    def _spread(self, index: int) -> bool:
        now, later = self._names.scans[index]
        functions = self._reached_through(now.reads | later.reads) | ({index} if later.is_felt else set())
        if not functions:
            return False
        keepers = now.binds | later.binds | self._names.changed(now) | self._names.changed(later)
        if self._through_arguments and now.calls:
            bodies = self._bodies(functions)
            keepers |= self._names.data(now.reads | bodies.reads | bodies.binds)
        behind = [name for name in keepers if not functions <= self._carried[name]]
        for name in behind:
            self._carried[name] |= functions
        return bool(behind)


def alias_groups(together: Iterable[set[str]]) -> dict[str, str]:
    """Names that appear together may share an object. Maps each name to one that stands for its group."""
    members: dict[str, list[str]] = {}
    for names in filter(None, together):
        groups = {group[0]: group for group in (members.setdefault(name, [name]) for name in names)}
        largest, *others = sorted(groups.values(), key=len, reverse=True)
        for group in others:
            largest += group
            members.update(dict.fromkeys(group, largest))
    return {name: group[0] for name, group in members.items()}


def _binds_something_fixed(node: ast.stmt) -> bool:
    match node:
        case ast.FunctionDef(decorator_list=[], args=parameters):
            defaults = [default for default in (*parameters.defaults, *parameters.kw_defaults) if default]
            return all(map(is_literal, defaults))
        case ast.Assign(value=value):
            return is_literal(value)
    return False
