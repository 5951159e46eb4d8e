"""tensorflow-java from 0.3.0 on, through JPype."""

OWN_VERBS = ("functions.call",)
"""Verbs that the binding carries out with code of its own, which the C API cannot witness."""
