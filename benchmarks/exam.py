"""Writes out a lab for `stand_in`. The analysis is done here, untimed, so only Daylab ever pays for it."""

import ast
import json
import re
import shutil
from pathlib import Path

from benchmarks import stand_in
from graders.code.dependencies import Dependencies
from graders.code.statements import read_statements
from graders.labs.lab import Lab


def write_exam(lab: Lab, folder: Path) -> None:
    """Fills the folder with all that the lab's notebook and checks need beside them."""
    statements = read_statements(lab.reference)
    dependencies = Dependencies(statements)
    exam = {
        "names": lab.names,
        "checks": re.sub(r"(?m)^from graders\.checks import check$", "", lab.text("checks.py")),
        "statements": [ast.unparse(statement.node) for statement in statements],
        "needs": {name: sorted(dependencies.possible(name)) for name in dependencies.names.defined},
    }
    for name, content in (lab.public_files | {stand_in.EXAM_FILE: json.dumps(exam).encode()}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    shutil.copy(stand_in.__file__, folder)
