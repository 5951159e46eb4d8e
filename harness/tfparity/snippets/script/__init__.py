"""A user's Python script: its TensorFlow calls are recorded, made again in each binding, and compared."""
