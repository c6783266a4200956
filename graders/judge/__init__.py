"""The process that holds the checks and the reference, and alone awards points."""
