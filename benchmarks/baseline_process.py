"""The warm interpreter. For each line of input, `needed` or `whole`, it runs a lab and prints the seconds."""

import gc
import json
import os
import sys
import time
from pathlib import Path
from typing import Any

from benchmarks.stand_in import EXAM_FILE, Exam


def main() -> None:
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # What the notebook prints goes to the log.
    exam = json.loads(Path(EXAM_FILE).read_text())
    needed = sorted({index for name in exam["names"] for index in exam["needs"][name]})
    parts = {"needed": [exam["statements"][index] for index in needed], "whole": exam["statements"]}
    for line in sys.stdin:
        _settle()
        print(_time(parts[line.strip()], exam["names"]), file=answers, flush=True)


def _settle() -> None:
    """Leftovers, or a collection that walks the libraries, would slow the baseline and so hide overhead."""
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
    gc.collect()
    gc.freeze()


def _time(statements: list[str], names: list[str]) -> float:
    began = time.perf_counter()
    namespace: dict[str, Any] = {"__name__": "__main__"}
    for statement in statements:
        exec(statement, namespace)
    exam = Exam()
    for name in names:
        exam.examine(name, namespace[name])
    return time.perf_counter() - began


if __name__ == "__main__":
    main()
