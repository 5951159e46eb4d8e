"""Starts workers and feeds them programs."""
