"""The command: starts a site, times what was asked for, and prints the tables."""

import sys
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from benchmarks.comparison import compare
from benchmarks.daylab_site import serving
from benchmarks.interfaces import time_interfaces
from benchmarks.journal import time_journal
from benchmarks.machine import describe_machine, describe_versions
from benchmarks.subjects import SUBJECTS
from benchmarks.tables import comparison_table, interface_table
from benchmarks.timing import Aborted

_INTERFACES, _JOURNAL = "interfaces", "journal"


def main() -> None:
    options = _read_options()
    try:
        print(describe_machine(), describe_versions(), f"Measured rounds: {options.rounds}. Medians follow.", sep="\n")
        with tempfile.TemporaryDirectory(prefix="daylab-benchmark-") as folder:
            _measure(options.only, options.rounds, Path(folder))
    except Aborted as error:
        sys.exit(str(error))


def _read_options() -> Namespace:
    names = [*SUBJECTS, _INTERFACES, _JOURNAL]
    parser = ArgumentParser("scripts/benchmark", description="Times Daylab beside nbgrader. Use an idle machine.")
    parser.add_argument("--rounds", type=int, default=5, metavar="N", help="measured rounds (default: %(default)s)")
    parser.add_argument("--only", nargs="+", choices=names, default=names, metavar="NAME", help="any of: %(choices)s")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be 1 or more")
    return options


def _measure(names: Sequence[str], rounds: int, folder: Path) -> None:
    with serving(folder / "site") as site:
        comparisons = []
        for name in filter(names.__contains__, SUBJECTS):
            print(f"Timing {name}…", file=sys.stderr)
            comparisons.append(compare(SUBJECTS[name], site, folder / name, rounds))
        if comparisons:
            print(f"\n{comparison_table(comparisons)}", flush=True)
        if _INTERFACES in names:
            print(f"\n{interface_table(time_interfaces(site, folder / _INTERFACES, rounds))}", flush=True)
        if _JOURNAL in names:
            print(f"\n{interface_table(time_journal(site, rounds))}")


if __name__ == "__main__":
    main()
