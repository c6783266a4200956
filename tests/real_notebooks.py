"""One small file for each kind that learners really upload, all for the lab `basics`."""

from tests.samples import NUMPY, OUTER, RIGHT, SPREAD, WEIGHTS, ipynb

SCRIPT = "\n".join(RIGHT)


def spread_that(*lines, before=""):
    body = "".join(f"    {line}\n" for line in lines)
    return ipynb(NUMPY, before or "pass", f"def spread(x):\n{body}", OUTER, WEIGHTS)


FULL_MARKS = {
    "a missing helper module": ipynb("from utils import *\nimport helper, numpy as np\nload_data()", *RIGHT[1:]),
    "line magics and shell lines": ipynb(
        "%matplotlib widget\n!pip install numpy\npip install pandas\nimport numpy as np\nnp.mean?\nfiles = !ls",
        SPREAD + "for i in range(2):\n    !echo {i}",
        OUTER,
        "%time weights = [0.125, 0.375, 0.5]\n%timeit -n 10 -r 2 spread(np.ones(3))",
    ),
    "cell magics": ipynb(
        "%%capture\n" + NUMPY, "%%time\n" + SPREAD, "%%bash\nouter=1\nrm -r a b", "# Timed\n%%time\n" + OUTER, WEIGHTS
    ),
    "a magic inside a string": ipynb(
        *RIGHT[:3], "%ls\ntext = '''\n%time\n!x\n'''\nweights = np.array([1, 3, len(text) - 6]) / 8"
    ),
    "a module written by the notebook": ipynb(
        "%%writefile mine.py\nimport numpy as np\n" + SPREAD, "from mine import np, spread", OUTER, WEIGHTS
    ),
    "training before and after": ipynb(
        NUMPY, "for i in range(10**12):\n    np.ones(9).sum()", *RIGHT[1:], "while True:\n    spread(np.ones(9))"
    ),
    "an old format and another kernel": ipynb(*RIGHT, nbformat_minor=0, metadata={"kernelspec": {"name": "x"}}),
    "a drive, a missing file and a download": ipynb(
        "from google.colab import drive\ndrive.mount('/content/drive')\n" + NUMPY + "import pandas as pd, socket",
        SPREAD,
        OUTER,
        WEIGHTS + "weights = pd.read_csv('/content/drive/a.csv')\nweights = socket.socket()",
    ),
    "the lab's data file": ipynb(
        *RIGHT[:3], "import pandas as pd\nweights = pd.read_csv('counts.csv', header=None).iloc[0] / 8"
    ),
    "things that would wait for a person": spread_that(
        "plt.plot(x); plt.show(); breakpoint(); pdb.set_trace(); display(x)",
        "return np.var(x)",
        before="import pdb, matplotlib.pyplot as plt\nimport ipywidgets\nx = input('Name?')\n%debug",
    ),
    "a syntax error elsewhere": ipynb(NUMPY, "def broken(:\n    pass", *RIGHT[1:], "if True\n    x = (", "'''"),
    "shadowed names": ipynb(*RIGHT, "list = sum = len = print = isinstance = t = rng = check = 3"),
    "a function defined twice": ipynb(NUMPY, "def spread(x):\n    return 0", *RIGHT[1:]),
    "a helper in a later cell": ipynb(
        WEIGHTS, "def spread(x):\n    return var(x)", OUTER, OUTER, NUMPY + "var = np.var"
    ),
    "warnings": spread_that(
        "import sys, warnings", "warnings.warn('a'); print('b', file=sys.stderr)", "return np.var(x)"
    ),
    "a 0-d array": spread_that("return np.array(np.var(x))"),
    "a progress bar": spread_that("from tqdm import tqdm", "return np.var(list(tqdm(x)))"),
    "float32": spread_that("return np.float32(np.var(x))"),
    "a list, a tuple and a Series": ipynb(
        NUMPY + "import pandas as pd",
        "def spread(x):\n    return pd.Series([np.var(x)])",
        "def outer(a, b):\n    return tuple(list(row) for row in np.outer(a, b))",
        "weights = pd.Series([1, 3, 4], index=list('abc')) / 8",
    ),
    "exits and a crash between the cells": ipynb(
        NUMPY + "import sys, os, ctypes\nsys.exit(1)",
        SPREAD,
        "os._exit(0)",
        OUTER,
        WEIGHTS + "weights.append(ctypes.string_at(0))",
    ),
    "a changed folder, seed and argument": spread_that(
        "np.random.seed(0); np.random.shuffle(x); x -= x.mean(); os.chdir('/')",
        "return np.mean(x**2)",
        before="import os\nos.chdir('..')",
    ),
    "n_jobs=-1": spread_that(
        "from sklearn.linear_model import LinearRegression",
        "from sklearn.model_selection import cross_val_predict",
        "cross_val_predict(LinearRegression(n_jobs=-1), x[:, None], x, cv=2, n_jobs=-1)",
        "return np.var(x)",
    ),
    "odd characters printed": spread_that("print('\\0 \\ud800 日本語')", "return np.var(x)"),
    "a closed standard output": ipynb("import sys\nsys.stdout.close()\nsys.stdout = None", *RIGHT),
    "postponed annotations": ipynb(
        "from __future__ import annotations", NUMPY, SPREAD.replace("(x):", "(x: Vec):"), *RIGHT[2:]
    ),
    "a script": SCRIPT.encode(),
    "code pasted with its fence": f"```python\n{SCRIPT}```".encode(),
    "a script from Windows": SCRIPT.replace("\n", "\r\n").encode("utf-8-sig"),
    "a script with a main block": f"{NUMPY}{SPREAD}{OUTER}if __name__ == '__main__':\n    input()\n    {WEIGHTS}".encode(),
    "a script exported by Jupyter": (
        f"get_ipython().run_line_magic('matplotlib', 'inline')\n{NUMPY}get_ipython().system('ls')\n"
        f"get_ipython().run_cell_magic('time', '', {SPREAD!r})\n{OUTER}{WEIGHTS}"
    ).encode(),
    "a script exported by Colab": (
        f"!pip install numpy\n{NUMPY}\n# Commented out IPython magic to ensure Python compatibility.\n"
        f"# %%time\n# def spread(x):\n#     return np.var(x)\n\n{OUTER}{WEIGHTS}"
    ).encode(),
}

SPREAD_FAILS = {
    "sys.exit": (spread_that("import sys; sys.exit()"), "error", "called exit()"),
    "os._exit": (spread_that("import os; os._exit(3)"), "error", "ended the Python process with exit code 3"),
    "a segfault": (spread_that("import ctypes; ctypes.string_at(0)"), "error", "Segmentation fault"),
    "an endless loop": (spread_that("while True: pass"), "timeout", "ran for more than 1 s"),
    "an endless sleep": (spread_that("import time; time.sleep(600)"), "timeout", "slept or waited"),
    "endless printing": (spread_that("while True: print('x' * 99_999)"), "error", "printed more than 32 MB"),
    "much allocation": (spread_that("kept = [b'x' * 2**24 for _ in range(99)]"), "out_of_memory", "256 MB"),
    "endless recursion": (spread_that("return spread(x)"), "error", "RecursionError"),
    "input": (spread_that("return input()"), "error", "input() gets no answer"),
    "multiprocessing": (spread_that("import multiprocessing; multiprocessing.Pool(1)"), "error", "Child processes"),
    "subprocess": (spread_that("import subprocess; subprocess.run(['true'])"), "error", "Child processes"),
    "a process pool": (
        spread_that("import concurrent.futures as f; f.ProcessPoolExecutor(1).submit(int)"),
        *("error", "Child processes"),
    ),
    "the network": (spread_that("import socket; socket.socket()"), "error", "network isn't available"),
    "a syntax error": (spread_that("return (x +"), "error", "cell 3, line 2 failed. SyntaxError"),
    "a failed import": (
        spread_that("return torch.var(x)", before="import no_such_torch as torch"),
        *("error", "torch is not defined, because cell 2, line 1 failed. ModuleNotFoundError"),
    ),
    "a failed star import": (
        spread_that("return var(x)", before="from utils import *"),
        "error",
        "No module named 'utils'",
    ),
    "a chain of failures": (
        spread_that("return scale", before="data = open('a.csv')\nscale = len(data)"),
        *("error", "cell 2, line 1 failed. FileNotFoundError"),
    ),
    "an endless statement that it needs": (
        spread_that("return scale", before="scale = sum(iter(int, 1))"),
        *("timeout", "depends on cell 2, line 1, which ran for more than 1 s"),
    ),
    "a misspelt name": (
        ipynb("from utils import *\n" + NUMPY, SPREAD.replace("spread", "Spraed"), OUTER, WEIGHTS),
        *("missing", "It does define Spraed"),
    ),
    "a reused name": (ipynb(*RIGHT, "spread = spread(np.ones(2))"), "failed", "reuse the name"),
    "the untouched starter": (spread_that("raise NotImplementedError"), "missing", "Not attempted"),
}
