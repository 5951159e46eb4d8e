"""TensorFlow.NET, through pythonnet."""

OWN_VERBS = ("gradients.of", "control.cond", "control.loop", "functions.call", "graphs.mutate")
"""What TensorFlow.NET implements itself, so that the C API is no witness of it."""
