"""Verbs that are the same for every binding. They receive the interpreter in place of a driver."""
