"""Failures that a user can understand and put right."""


class ChartadateError(Exception):
    """Its message is shown to the user as plain text, without a traceback."""


class NotAllowedError(ChartadateError):
    """The person's role does not permit the action."""


class ModelError(ChartadateError):
    """The current model cannot be loaded, for now or until it is trained again."""
