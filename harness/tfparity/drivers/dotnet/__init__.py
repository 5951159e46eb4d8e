"""TensorFlow.NET, through pythonnet."""
