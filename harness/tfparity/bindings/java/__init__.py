"""tensorflow-java."""

from tfparity.bindings.record import Binding, Output

BINDING = Binding(
    name="java",
    product="tensorflow-java",
    repository="tensorflow/java",
    language="Java",
    suffix=".java",
    fences=("java",),
    releases={
        **dict.fromkeys(("0.3.0", "0.3.1", "0.3.2", "0.3.3"), "2.4.1"),
        "0.4.0": "2.7.0",
        "0.4.1": "2.7.1",
        "0.4.2": "2.7.4",
        "0.5.0": "2.10.1",
        "1.0.0": "2.16.2",
        "1.1.0": "2.18.0",
        "1.2.0": "2.21.0",
    },
    default="1.1.0",
    # Its eager builder takes the second string of a list from stray memory; a list of one shows that fault steadily.
    abilities=("function-attributes", "fetch-by-op-name", "fetch-by-handle", "tensor-sizes"),
    own_verbs=("functions.call",),
    output=Output(
        uncaught='Exception in thread "main"', caught_signal=r"(?m)^#  (SIG\w+) \(0x\w+\) at pc=", dtype_prefix="DT_"
    ),
    fuzzed=(
        ("java-repeated-fetch", {"graph", "observed-twice"}),
        ("java-gradients-reduction-int64-axis", {"gradient", "int64-axis"}),
        ("java-tensors-session-fetch-again", {"string", "closed-result"}),
    ),
)
