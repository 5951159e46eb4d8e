"""Data in and out through every public route of each binding, and the ways of calling a session."""
