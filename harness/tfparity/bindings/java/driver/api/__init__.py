"""Verbs that call the hand-written layer by name: composite ops and `tensorflow-framework`."""
