"""Logs as files: reading one that was kept by hand, and the round trip through an export."""
