"""TensorFlow.NET."""
