"""Records the host calls that a driver makes, as source text in the language of its binding."""
