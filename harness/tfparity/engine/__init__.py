"""Runs cases on targets, and turns what they observed into results."""
