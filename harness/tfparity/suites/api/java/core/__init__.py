"""The classes of `tensorflow-core-api` that build, inspect and run graphs and functions."""
