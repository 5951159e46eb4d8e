"""Makes a binding's `audit.json` from its snapshots, the recorded calls of their variants, and its own code."""
