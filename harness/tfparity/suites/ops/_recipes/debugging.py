"""The debugger's probes. With no URL, which is their default, they publish nothing and only return a tensor."""

from tfparity.suites.ops._recipe import LEFT_OUT, also, bad, call, each, recipe, x
from tfparity.suites.ops._values import EDGES

_EDGES = x(EDGES, pattern="edges")
_LABELS = also(device_name="device")
_REAL = {"dtypes": ["float32", "float64"]}

RECIPES = [
    recipe("DebugIdentity DebugNanCount", call(_EDGES, tensor_name="node:0"), _LABELS, **_REAL),
    recipe(
        "DebugNumericSummary",
        call(x(2, 3), tensor_name="node:0"),
        _LABELS,
        each(lower_bound=[-1.0], upper_bound=[1.0]),
        **_REAL,
    ),
    recipe(
        "DebugNumericSummaryV2",
        call(_EDGES, tensor_debug_mode=3),
        each(tensor_debug_mode=[2, 4, 5], tensor_id=[7]),
        bad(tensor_debug_mode=LEFT_OUT),
        **_REAL,
    ),
]
