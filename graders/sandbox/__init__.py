"""Warm templates, and the confinement and metering of the processes that they fork."""
