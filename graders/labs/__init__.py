"""The lab folder: its format, the notebooks that derive from it, and the proof that it works."""
