"""Code pasted from a bug report, compiled and run unchanged with no bridge."""
