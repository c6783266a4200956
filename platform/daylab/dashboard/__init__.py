"""The pages that bring the other subjects together for a learner."""
