"""Records the TensorFlow calls of a user's script, in a worker of the reference."""
