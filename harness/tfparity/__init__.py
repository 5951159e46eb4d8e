"""Runs the same TensorFlow work through several bindings and tells where they disagree."""

VERSION = "0.2.0"
