"""The hand-written layer of each binding, against the Python function that it mirrors."""
