"""TensorFlow for Python."""
