"""Finds flat literals such as `FEATURES = ["age", "fare"]` that a notebook only ever reads.

Without this, a graded function that reads one would depend on every cell that does.
"""

import ast
from collections.abc import Sequence

_LITERAL_PARTS = (ast.Constant, ast.UnaryOp, ast.BinOp, ast.Tuple, ast.unaryop, ast.operator, ast.Load)
_READING_METHODS = {"copy", "count", "get", "index", "items", "keys", "values"}
# These neither change nor keep a list, a set or a dict that they are given.
_READING_CALLS = {
    *("dict", "enumerate", "len", "list", "max", "min", "print", "set", "sorted", "sum", "tuple", "zip", "join"),
    *("array", "asarray", "choice", "Categorical", "DataFrame", "Series", "get_dummies", "bar", "barh", "plot"),
    *("drop", "dropna", "fillna", "isin", "map", "reindex", "rename", "replace"),
}


def is_literal(node: ast.expr) -> bool:
    """Whether it is made of constants alone, and so can never change."""
    return all(isinstance(part, _LITERAL_PARTS) for part in ast.walk(node))


def is_flat_container(node: ast.expr) -> bool:
    match node:
        case ast.List(elts=items) | ast.Set(elts=items):
            return all(map(is_literal, items))
        case ast.Dict(keys=keys, values=values):
            return all(part and is_literal(part) for part in (*keys, *values))
    return False


def only_read(candidates: set[str], nodes: Sequence[ast.stmt]) -> set[str]:
    everything = [node for statement in nodes for node in ast.walk(statement)] if candidates else []
    reading_calls = _READING_CALLS - {node.name for node in everything if isinstance(node, ast.FunctionDef)}
    harmless = {part for node in everything for part in _only_read_by(node, reading_calls)}
    loads = (node for node in everything if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load))
    return candidates - {node.id for node in loads if node not in harmless}


def _only_read_by(node: ast.AST, reading_calls: set[str]) -> list[ast.expr]:
    match node:
        case ast.Subscript(value=container, slice=key, ctx=context):
            keys = key.elts if isinstance(key, ast.Tuple) else [key]
            return [container, *keys] if isinstance(context, ast.Load) else []
        case ast.For(iter=value) | ast.comprehension(iter=value) | ast.Starred(value) | ast.FormattedValue(value):
            return [value]
        case ast.Attribute(value=value, attr=method) if method in _READING_METHODS:
            return [value]
        case ast.Compare(left=left, comparators=others):
            return [left, *others]
        case ast.BinOp(left=left, right=right):
            return [left, right]
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)) if name in reading_calls:
            return [*node.args, *(keyword.value for keyword in node.keywords if name != "dict")]
    return []
