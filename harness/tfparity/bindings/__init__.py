"""One folder for each binding: all that knows it."""
