"""The journal over REST. Every route is about the caller's own journal."""
