"""The work behind `audit`: which known faults a compiled program or a model may meet."""
