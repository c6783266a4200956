"""What one grading may use. A lab can set `cpu_seconds` and `memory_mb`."""

from dataclasses import dataclass

MB = 2**20


@dataclass(frozen=True)
class Limits:
    cpu_seconds: float  # For one statement or one check.
    memory_mb: int = 2048  # On top of the preloaded libraries.
    threads: int = 128
    scratch_mb: int = 256
    scratch_entries: int = 2000
    output_mb: int = 32  # For one statement or one check.

    def whole_seconds(self, exercises: int) -> float:
        """Room for each exercise to overrun twice, with some to spare."""
        return self.cpu_seconds * (2 * exercises + 10)
