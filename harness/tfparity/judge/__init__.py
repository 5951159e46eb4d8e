"""Pure functions from observations to verdicts, symptoms and causes."""
