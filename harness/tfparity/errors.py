"""Errors that a user sees as one short message and an exit status, never as a traceback."""

import traceback
from pathlib import Path


class TfparityError(Exception):
    exit_status = 3


class UsageError(TfparityError):
    """Bad usage or input."""

    exit_status = 2


class SetupError(TfparityError):
    """Something that was asked for cannot run. The message gives the cause and the cure."""


def explained(error: Exception) -> TfparityError:
    """Whatever went wrong, it is our trouble and says nothing of a binding, so it must not end as a finding does."""
    if isinstance(error, TfparityError):
        return error
    if isinstance(error, OSError):
        return SetupError(str(error))
    place = traceback.extract_tb(error.__traceback__)[-1]
    return TfparityError(f"an error of tfparity's own, at {Path(place.filename).name}:{place.lineno}: {error!r}")
