"""The grading engine. It imports neither Django nor daylab; `grader.Grader` is the way in."""
