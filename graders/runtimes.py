"""A runtime is a list of modules that a template imports once, so that no grading waits for them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Runtime:
    preload: tuple[str, ...]
    cpu_seconds: float  # The default budget for one statement or one check.
    typical_seconds: float  # What the queue expects a grading to cost.


# Real notebooks import these whatever their lab needs.
_EVERYDAY = (
    "numpy",
    "numpy.random",
    "pandas",
    "matplotlib.pyplot",
    "matplotlib.backends.backend_agg",
    "sklearn.datasets",
    "sklearn.linear_model",
    "sklearn.metrics",
    "sklearn.model_selection",
    "sklearn.preprocessing",
)
_ESTIMATORS = tuple(
    f"sklearn.{name}"
    for name in (
        "cluster",
        "compose",
        "decomposition",
        "ensemble",
        "impute",
        "inspection",
        "pipeline",
        "tree",
    )
)

RUNTIMES = {
    "numpy": Runtime(_EVERYDAY, cpu_seconds=10, typical_seconds=0.2),
    "sklearn": Runtime(_EVERYDAY + _ESTIMATORS, cpu_seconds=20, typical_seconds=1),
    "tensorflow": Runtime((*_EVERYDAY, "tensorflow", "keras", "tensorflow.keras"), 90, typical_seconds=8),
}
