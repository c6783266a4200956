"""Labs and notebooks for the tests."""

import io
import json
import zipfile
from functools import cache
from pathlib import Path

from daylab import locations
from graders.labs.lab import Lab

ROOT = Path(__file__).resolve().parent.parent
BASICS_FOLDER = ROOT / "tests/sample_labs/basics"
BASICS = Lab.from_folder(BASICS_FOLDER)
ONE_PER_RUNTIME = ("linear-regression", "random-forest", "keras-digits")

NUMPY = "import numpy as np\n"
SPREAD = "def spread(x):\n    return np.mean((x - np.mean(x)) ** 2)\n"
OUTER = "def outer(a, b):\n    return np.outer(a, b)\n"
WEIGHTS = "weights = [0.125, 0.375, 0.5]\n"
RIGHT = (NUMPY, SPREAD, OUTER, WEIGHTS)


@cache
def bundled(slug):
    return Lab.from_folder(locations.LABS / slug)


def ipynb(*sources, **fields):
    cells = [{"cell_type": "code", "source": source.splitlines(True), "metadata": {}} for source in sources]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 2} | fields).encode()


def with_mistake(lab, mistake):
    return ipynb(*(cell.source for cell in lab.reference), mistake.source)


def changed(lab, **files):
    """The lab with other files: `checks_py="…"` replaces checks.py."""
    return Lab(lab.slug, lab.files | {name.replace("_", "."): text.encode() for name, text in files.items()})


def checked_by(body, lab=BASICS):
    """The lab with one check, for `spread`, whose body is given."""
    head = "import numpy as np\nfrom graders.checks import check\n@check('spread')\ndef only_check(t, rng):\n    "
    return changed(lab, checks_py=head + body)


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()
