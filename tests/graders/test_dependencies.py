"""A run that skips statements must leave the graded name as a full run does."""

import ast
import contextlib
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graders.code.dependencies import Dependencies
from graders.code.statements import read_statements
from graders.notebooks import Cell
from tests.samples import ONE_PER_RUNTIME, bundled


def outcome(statements, indexes):
    namespace = {"__name__": "__main__"}
    np.random.seed(12345)
    with np.printoptions():
        for index in sorted(indexes):
            with contextlib.suppress(Exception):
                exec(compile(ast.Module([statements[index].node], []), "<cell>", "exec"), namespace)
        try:
            answer = namespace["graded"]
            return ast.literal_eval(repr(answer()).replace("[...]", "0")) if callable(answer) else repr(answer)
        except Exception as error:
            return type(error).__name__


def analyse(source):
    statements = read_statements((Cell(1, source),))
    return statements, Dependencies(statements).possible("graded")


def skipped(source):
    statements, kept = analyse(source)
    return [ast.unparse(statement.node) for index, statement in enumerate(statements) if index not in kept]


NEEDED = {
    "a method call": "graded = []\ngraded.append(1)",
    "an alias": "graded = []\nother = graded\nother.append(1)",
    "an earlier alias": "other = []\ngraded = other\nother += [1]",
    "a container": "graded = []\nbox = {'a': graded}\nbox['a'].append(1)",
    "a view": "import numpy as np\ngraded = np.zeros(3)\npart = graded[:2]\npart[0] = 1",
    "an out argument": "import numpy as np\ngraded = np.zeros(3)\n_ = np.add(1, 1, out=graded)",
    "a loop variable": "graded = [[]]\nfor row in graded:\n    row.append(1)",
    "an argument": "graded = []\ndef fill(items):\n    items.append(1)\nfill(graded)",
    "a returned alias": "graded = []\ndef get():\n    return graded\nother = get()\nother.append(1)",
    "a helper that sets a global": "def setup():\n    global k\n    k = 2\ndef graded():\n    return k\nsetup()",
    "a helper's helper": "def a():\n    b()\ndef b():\n    global graded\n    graded = 1\na()",
    "a helper kept in a list": "def a():\n    global graded\n    graded = 1\ndef add(t, f):\n    t.append(f)\n"
    "table = []\nadd(table, a)\ntable[0]()",
    "a method that sets a global": "class A:\n    def go(self):\n        global graded\n        graded = 1\na = A()\na.go()",
    "a decorator": "graded = []\ndef note(f):\n    graded.append(1)\n@note\ndef g():\n    pass",
    "a later helper": "def graded():\n    return helper()\ndef helper():\n    return 1",
    "a later constant": "k = 1\ngraded = lambda: k\nk = 2",
    "a default argument": "def graded(seen=[]):\n    seen.append(1)\n    return seen\ngraded()",
    "a function's attribute": "def graded():\n    return graded.k\nsame = graded\nsame.k = 2",
    "a closure": "def make():\n    n = []\n    return lambda: n.append(1) or n\ngraded = make()\ngraded()",
    "a class attribute": "class C:\n    k = 1\ndef graded():\n    return C.k\nC.k = 2",
    "a property": "graded = []\nclass C:\n    @property\n    def p(self):\n        graded.append(1)\nc = C()\nc.p",
    "a consumed iterator": "items = iter([1, 2, 3])\nfor first in items:\n    break\ngraded = list(items)",
    "a generator expression": "graded = []\nlazy = (graded.append(i) for i in [1])\nlist(lazy)",
    "a seed": "import numpy as np\nnp.random.seed(1)\ngraded = np.random.rand()",
    "a draw after a seed": "import numpy as np\nnp.random.seed(1)\nunused = np.random.rand()\ngraded = np.random.rand()",
    "a library's setting": "import numpy as np\ndef graded():\n    return str(np.ones(1) / 3)\nnp.set_printoptions(precision=2)",
    "a file": "open('f', 'w').write('1')\ngraded = open('f').read()",
    "a written module": "open('written_here.py', 'w').write('k = 1')\nfrom written_here import k as graded",
    "exec": "exec('graded = 1')",
    "globals()": "k = 1\ndef graded():\n    return globals()['k']",
    "a star import": "from math import *\ndef graded():\n    return pow(2, 2) is not 4 and pi",
    "del": "graded = [1, 2]\ndel graded[0]",
    "a walrus": "[(graded := i) for i in [1]]",
    "a definition that a failing one does not replace": "graded = 1\ngraded = 1 / 0",
    "a constant that is shuffled": "import random\nC = [1, 2]\ndef graded():\n    return C[0]\nC.reverse()",
    "a constant that a helper changes": "C = [1]\ndef graded():\n    return len(C)\ndef drop(c):\n    c.pop()\ndrop(C)",
    "a constant with two names": "C = D = [1]\ndef graded():\n    return len(C)\nD.pop()",
}


@pytest.mark.parametrize("case", NEEDED)
@pytest.mark.filterwarnings("ignore::SyntaxWarning", "ignore::ResourceWarning")
def test_what_can_matter_is_run(case, tmp_path, monkeypatch):
    statements, kept = analyse(NEEDED[case])
    outcomes = []
    for name, indexes in (("sliced", kept), ("full", range(len(statements)))):
        (tmp_path / name).mkdir()
        monkeypatch.chdir(tmp_path / name)
        monkeypatch.syspath_prepend(tmp_path / name)
        outcomes.append(outcome(statements, indexes))
        sys.modules.pop("written_here", None)
    assert outcomes[0] == outcomes[1]
    assert not str(outcomes[1]).endswith("Error")


def test_work_that_plainly_does_not_matter_is_skipped():
    source = """
import numpy as np, tensorflow as tf
import matplotlib.pyplot as plt
RATE, COLUMNS = 0.1, 2
NAMES = ['a', 'b']
np.random.seed(0)
x = np.random.rand(9)
def graded(x):
    return RATE * np.sum(x[NAMES])
def train(x, cost):
    while True:
        np.random.shuffle(x)
        cost(x)
w = train(x, graded)
table = w.drop(columns=NAMES)
plt.plot(x)
while True:
    pass
"""
    statements, kept = analyse(source)
    assert [statements[index].node.lineno for index in sorted(kept)] == [2, 4, 5, 8]
    assert "import tensorflow as tf" in skipped(source)


@pytest.mark.parametrize("slug", ONE_PER_RUNTIME)
def test_a_bundled_labs_demonstrations_are_skipped(slug):
    lab = bundled(slug)
    statements = read_statements(lab.reference)
    dependencies = Dependencies(statements)
    kept = {ast.unparse(statements[index].node) for name in lab.names for index in dependencies.possible(name)}
    assert [code for code in kept if code.startswith(("print", "plt.", "for "))] == []


TEMPLATES = [
    *("{a} = [{n}]", "{a} = {n}", "{a} = {b}", "{a} = [{b}]", "{a} = {b}[0]", "{a} += [{n}]", "del {a}"),
    *("{a}.append({n})", "{a}.append({b})", "{a}[0] = {b}", "{a} = list({b})", "{a} = {b} + {c}", "len({a})"),
    *("{a}()", "{a}({b})", "{a} = {b}()", "{a} = {b}({c})", "{a}[0]()", "{a} = lambda: {b}", "{a} = {b}.pop"),
    *("def {a}():\n    return {b}", "def {a}():\n    {b}.append({n})", "def {a}(p):\n    p.append({b})"),
    *("def {a}():\n    global {b}\n    {b} = [{n}]", "def {a}():\n    {b}()", "def {a}(p={b}):\n    return p"),
    *("for {a} in {b}[:2]:\n    {c}.append({a})", "if {a}:\n    {b} = {c}", "{a}, {b} = {b}, {c}", "{a} = {b} = [{n}]"),
    *("class {a}:\n    v = {b}", "{a} = {b}.v", "{a}.v = {b}", "[{a}.pop() for _ in [0]]", "{a} = ({b}, {n})"),
]
names = st.sampled_from(["graded", "x", "y", "z"])
random_statements = st.builds(
    lambda template, **parts: template.format(**parts),
    st.sampled_from(TEMPLATES),
    a=names,
    b=names,
    c=names,
    n=st.integers(0, 99),
)


def shape_of(value, depth=4):
    if isinstance(value, list | tuple):
        return [shape_of(item, depth - 1) for item in value] if depth else "…"
    if callable(value) and depth:
        with contextlib.suppress(Exception):
            return ["gives", shape_of(getattr(value, "v", 0), depth - 1), shape_of(value(), depth - 1)]
    return value if isinstance(value, int | None) else type(value).__name__


@given(st.lists(random_statements, min_size=4, max_size=14))
def test_random_programs_give_the_same_value_skipped_and_in_full(program):
    statements, kept = analyse("\n".join(["graded = [0]", "x = [1]", "y = [2]", *program]))
    shapes = []
    for indexes in (sorted(kept), range(len(statements))):
        namespace = {}
        for index in indexes:
            with contextlib.suppress(Exception):
                exec(compile(ast.Module([statements[index].node], []), "<cell>", "exec"), namespace)
        shapes.append(shape_of(namespace.get("graded", "missing")))
    assert shapes[0] == shapes[1]


PIECES = ["def f(x):", "    return x", "x = (", ")", "%time x = 1", "%%time", "!ls", "pip install a", "x?", "'''", "@a"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=12), max_size=10))
def test_any_text_is_analysed(lines):
    statements, kept = analyse("\n".join(lines))
    assert kept <= set(range(len(statements)))
