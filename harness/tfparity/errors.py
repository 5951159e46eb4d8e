"""Errors that a user sees as one short message and an exit status, never as a traceback."""


class TfparityError(Exception):
    exit_status = 3


class UsageError(TfparityError):
    """Bad usage or input."""

    exit_status = 2


class SetupError(TfparityError):
    """Something that was asked for cannot run. The message gives the cause and the cure."""
