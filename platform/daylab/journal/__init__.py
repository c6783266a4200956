"""A learner's own record: the daily log, posts, projects and resources."""
