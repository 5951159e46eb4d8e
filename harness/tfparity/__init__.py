"""Runs the same TensorFlow work through several bindings and tells where they disagree."""

VERSION = "0.3.0.dev0"
