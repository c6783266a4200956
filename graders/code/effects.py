"""What one statement does to the notebook's global names, judged from its own text."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
# Each of these can advance an iterator or run a method without a call in sight.
_IMPLICIT_CALLS = (ast.For, ast.With, ast.Starred, ast.comprehension, ast.Await)
_BINDERS = (ast.Name, ast.alias, ast.stmt, ast.ExceptHandler, ast.pattern)
_REFLECTION = {"eval", "exec", "globals", "locals", "vars", "__main__", "__globals__", "f_globals", "modules"}
STAR = "*"


@dataclass(frozen=True)
class Call:
    root: str  # The global name that the callee is reached from, or empty.
    path: tuple[str, ...]  # Such as ("np", "random", "seed").
    is_discarded: bool  # Its value is dropped, so it was made for its effect.


@dataclass
class Effects:
    reads: set[str] = field(default_factory=set)
    binds: set[str] = field(default_factory=set)
    stores: set[str] = field(default_factory=set)  # `x` in `x[0] = 1`, `x.a = 1` and `x += 1`.
    calls: set[Call] = field(default_factory=set)
    opened: set[str] = field(default_factory=set)  # `x` in `x.a` and `y = x`.
    imports: set[tuple[str, str]] = field(default_factory=set)  # The name bound, and its dotted source.
    iterates: bool = False
    reflects: bool = False  # It can reach globals without naming them.
    names_a_module_file: bool = False

    @property
    def is_felt(self) -> bool:
        return bool(self.reads or self.binds or self.imports or self.reflects)

    @classmethod
    def merge(cls, parts: Iterable[Self]) -> Self:
        merged = cls()
        fields = vars(merged)
        for part in parts:
            for key, value in vars(part).items():
                fields[key] |= value
        return merged


def scan(statement: ast.stmt) -> tuple[Effects, Effects]:
    """What it does when it runs, and what the functions that it defines do when they are called."""
    now, later = Effects(), Effects()
    # A loop, since a long chain of operators nests deeper than Python's stack.
    waiting: list[tuple[ast.AST, Effects, frozenset[str]]] = [(statement, now, frozenset())]
    discarded: set[ast.AST] = set()
    while waiting:
        node, effects, local = waiting.pop()
        children = _children(node)
        if isinstance(node, _FUNCTIONS):
            body = node.body if isinstance(node.body, list) else [node.body]
            inner = _function_locals(node.args, body, local)
            waiting += [(child, later, inner) for child in body]
            children = list(set(children).difference(body))
        elif isinstance(node, _COMPREHENSIONS):
            waiting.append((node.generators[0].iter, effects, local))
            local |= {name for loop in node.generators for name in _bound_names(loop.target)}
            if isinstance(node, ast.GeneratorExp):  # It runs whenever it is consumed.
                waiting += [(child, later, local) for child in children if effects is now]
        elif isinstance(node, ast.Expr):
            discarded.add(node.value)
        _note(node, effects, local, node in discarded)
        waiting += [(child, effects, local) for child in children]
    return now, later


def _children(node: ast.AST) -> list[ast.AST]:
    if type(node) in (ast.Name, ast.Constant):
        return []
    return [child for child in ast.iter_child_nodes(node) if child._fields]  # Operators and contexts have none.


def _note(node: ast.AST, effects: Effects, local: frozenset[str], is_discarded: bool) -> None:
    if isinstance(node, _BINDERS):
        effects.binds.update(name for name in _names_bound_by(node) if name not in local)
    effects.iterates |= isinstance(node, _IMPLICIT_CALLS)
    match node:
        case ast.Name(id=name, ctx=ast.Load() | ast.Del()) if name not in local:
            effects.reads.add(name)
            effects.reflects |= name in _REFLECTION
        case ast.Attribute() | ast.Subscript() if not isinstance(node.ctx, ast.Load):
            effects.stores.add(_root(node, local))
        case ast.Attribute(value=value, attr=attribute):
            effects.reflects |= attribute in _REFLECTION and attribute != "eval"
            effects.opened |= {value.id} - local if isinstance(value, ast.Name) else set()
        case ast.AugAssign(target=target):
            effects.reads.add(_root(target, local))
            effects.stores.add(_root(target, local))
        case ast.Assign(targets=targets, value=ast.Name(id=name)) if name not in local:
            effects.opened.add(name)
            effects.iterates |= any(isinstance(target, ast.Tuple | ast.List) for target in targets)
        case ast.Call(func=callee):
            effects.calls.add(Call(_root(callee, local), _path(callee), is_discarded))
        case ast.FunctionDef(decorator_list=decorators) | ast.ClassDef(decorator_list=decorators):
            effects.calls |= {Call(_root(callee, local), _path(callee), False) for callee in decorators}
            # A base class can take note of its subclasses.
            effects.iterates |= isinstance(node, ast.ClassDef) and bool(node.bases or node.keywords)
        case ast.Import(names=aliases):
            effects.imports |= {(_alias_name(alias), alias.name) for alias in aliases}
            effects.reflects |= any(alias.name == "__main__" for alias in aliases)
        case ast.ImportFrom(module=module, names=aliases):
            effects.imports |= {(_alias_name(alias), f"{module}.{alias.name}") for alias in aliases}
            effects.reflects |= module == "__main__"
        case ast.Constant(value=str(text)):
            effects.names_a_module_file |= text.endswith(".py")


def _path(node: ast.expr) -> tuple[str, ...]:
    attributes = []
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        attributes += [node.attr] if isinstance(node, ast.Attribute) else []
        node = node.func if isinstance(node, ast.Call) else node.value
    return (node.id if isinstance(node, ast.Name) else "", *reversed(attributes))


def _root(node: ast.expr, local: frozenset[str]) -> str:
    root = _path(node)[0]
    return "" if root in local else root


def _alias_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _names_bound_by(node: ast.AST) -> list[str]:
    match node:
        case ast.Name(id=name, ctx=ast.Store() | ast.Del()):
            return [name]
        case ast.alias():
            return [_alias_name(node)]
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef() | ast.ExceptHandler():
            return [node.name] if node.name else []
        case ast.MatchAs(name=str(name)) | ast.MatchStar(name=str(name)) | ast.MatchMapping(rest=str(name)):
            return [name]
    return []


def _bound_names(target: ast.AST) -> set[str]:
    return {name for node in ast.walk(target) for name in _names_bound_by(node)}


def _function_locals(
    parameters: ast.arguments, body: list[ast.stmt] | list[ast.expr], outer: frozenset[str]
) -> frozenset[str]:
    local = {node.arg for node in ast.iter_child_nodes(parameters) if isinstance(node, ast.arg)}
    declared_global: set[str] = set()
    waiting: list[ast.AST] = list(body)
    while waiting:
        node = waiting.pop()
        if isinstance(node, _BINDERS):
            local.update(_names_bound_by(node))
        if isinstance(node, ast.Global):
            declared_global.update(node.names)
        elif not isinstance(node, (*_FUNCTIONS, *_COMPREHENSIONS, ast.ClassDef)):
            waiting += _children(node)
    return (outer | local) - declared_global
