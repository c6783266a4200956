"""The errors that the engine raises to its callers. Each message is fit to show to a person."""


class UnreadableSubmission(ValueError):
    """The file is no notebook or script, or is past a limit."""


class InvalidLab(ValueError):
    """The lab folder breaks the format."""


class GraderFault(RuntimeError):
    """The grading broke for a reason that is not the learner's. Trying again may work."""


class CannotConfine(GraderFault):
    """This machine cannot confine code, so nothing is graded on it."""
