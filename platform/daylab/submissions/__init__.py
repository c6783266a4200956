"""Submissions, the queue that they wait in, and their gradings."""
