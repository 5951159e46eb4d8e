"""Five families of faults known from upstream reports, with their variants and controls."""
