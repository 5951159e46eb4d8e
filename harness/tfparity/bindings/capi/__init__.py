"""The bare C API."""
