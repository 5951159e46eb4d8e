"""Inputs for the ops whose definitions do not say enough, by subject. Each module lists `RECIPES`."""
