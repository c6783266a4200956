"""Reads a notebook's Python: its statements, and which of them the graded names need. Runs none of it."""
