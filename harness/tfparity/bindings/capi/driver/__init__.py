"""The bare C API of a target's own native library: the witness that settles whose fault a difference is."""
