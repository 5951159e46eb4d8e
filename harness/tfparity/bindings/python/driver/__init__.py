"""Python TensorFlow, from 2.4 on. It is the usual reference."""
