"""Checks a user's own SavedModel. `check` is the way in."""
