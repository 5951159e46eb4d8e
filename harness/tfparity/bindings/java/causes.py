"""Faults of tensorflow-java that show in several cases. The first rule that applies wins."""

from tfparity.bindings.evidence import Rule

_FROM_ARRAYS = ("vectorOf", "array", "constant-array")
_BY_SLICING = ("StdArrays.arrayCopyOf", "elements", "get-rows")

RULES = (
    Rule("bfloat16-truncated", "", lambda e: e.traits.move == "round" and e.traits.dtype == "bfloat16"),
    Rule(
        "empty-string-vector",
        "",
        lambda e: e.traits.route in _FROM_ARRAYS and e.traits.dtype == "string" and 0 in e.traits.shape,
    ),
    Rule("empty-run-metadata", "", lambda e: e.traits.route == "with-metadata"),
    Rule("slice-of-a-slice", "", lambda e: e.traits.move == "view" and e.traits.route in _BY_SLICING),
)
