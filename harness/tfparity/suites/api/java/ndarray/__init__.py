"""The ndarray library, which holds every tensor's elements, against NumPy."""
