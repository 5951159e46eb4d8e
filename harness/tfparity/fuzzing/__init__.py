"""Searches for faults with random chains of steps. `docs/fuzzing.md` is the manual."""
