"""Lays the figures out as plain text."""

from collections.abc import Mapping, Sequence

from benchmarks.comparison import Comparison
from benchmarks.subjects import MAX_OVERHEAD_SECONDS
from benchmarks.timing import IDLE_SECONDS

_HEADINGS = (
    ("", "Daylab", "nbgrader", "", "warm needed", "warm whole", "our overhead", "their overhead", "overhead", "ratio"),
    ("lab", "s", "s", "ratio", "s", "s", "ms", "ms", f"< {MAX_OVERHEAD_SECONDS * 1000:g} ms", "target"),
)
_LEGEND = f"""\
This is latency, not throughput: one submission at a time, after {IDLE_SECONDS} s of idling.
Daylab: from before the POST until the stored score comes back from `?wait=`. It is running already.
nbgrader: one `nbgrader autograde` of one submission, start-up included.
Warm: the same code and checks in a warm interpreter. Our overhead is over the statements that graded names need,
which are all that Daylab runs. Theirs is over the whole notebook."""


def comparison_table(comparisons: Sequence[Comparison]) -> str:
    return f"{_aligned([*_HEADINGS, *map(_row, comparisons)])}\n\n{_LEGEND}"


def interface_table(seconds: Mapping[str, float]) -> str:
    return _aligned([("interface", "ms"), *((name, f"{value * 1000:.0f}") for name, value in seconds.items())])


def _row(comparison: Comparison) -> tuple[str, ...]:
    min_ratio = comparison.subject.min_ratio
    return (
        comparison.subject.lab.slug,
        f"{comparison.daylab_seconds:.3f}",
        f"{comparison.nbgrader_seconds:.3f}",
        f"{comparison.ratio:.1f}x",
        f"{comparison.needed_seconds:.3f}",
        f"{comparison.whole_seconds:.3f}",
        f"{comparison.our_overhead_seconds * 1000:.0f}",
        f"{comparison.their_overhead_seconds * 1000:.0f}",
        _outcome(comparison.our_overhead_seconds < MAX_OVERHEAD_SECONDS),
        f"{min_ratio}x {_outcome(comparison.ratio >= min_ratio)}" if min_ratio else "none",
    )


def _outcome(is_met: bool) -> str:
    return "met" if is_met else "MISSED"


def _aligned(rows: Sequence[Sequence[str]]) -> str:
    first, *others = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join("  ".join([name.ljust(first), *map(str.rjust, values, others)]) for name, *values in rows)
