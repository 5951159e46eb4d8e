"""The child process. It runs on Python 3.10 and later, with msgspec, NumPy and one binding."""
