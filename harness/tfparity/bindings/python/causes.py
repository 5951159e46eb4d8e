"""Faults of Python's TensorFlow that show in several cases."""

from tfparity.bindings.evidence import Evidence, Rule


def _bfloat16_scalar(e: Evidence) -> bool:
    return e.traits.route in ("asarray", "make_ndarray") and (e.traits.dtype, e.traits.shape) == ("bfloat16", ())


RULES = (Rule("bfloat16-scalar-to-numpy", "", _bfloat16_scalar),)
