"""Standalone programs that show a finding, printed from the host calls that a driver really made."""
