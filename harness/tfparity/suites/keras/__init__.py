"""The Keras of TensorFlow.NET, beside Python's Keras 2."""
