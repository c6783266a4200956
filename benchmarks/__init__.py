"""Times Daylab beside nbgrader, on the same labs and checks. `scripts/benchmark` runs it."""
