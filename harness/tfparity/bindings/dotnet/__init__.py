"""TensorFlow.NET."""

from tfparity.bindings.record import Binding, Output

BINDING = Binding(
    name="dotnet",
    product="TensorFlow.NET",
    repository="SciSharp/TensorFlow.NET",
    language="C#",
    suffix=".cs",
    fences=("csharp", "cs", "csx", "c#"),
    releases={"0.150.0": "2.16.0"},
    default="0.150.0",
    abilities=("eager-variables", "eager-string-lists"),
    oldest="0.40.0",
    gpu_core="2.11.1",
    knows_signatures=False,
    fetchable=("float32", "float64", "int32", "int64", "uint8", "bool"),
    own_verbs=("gradients.of", "control.cond", "control.loop", "functions.call", "graphs.mutate"),
    output=Output(uncaught="Unhandled exception.", dtype_prefix="TF_", complex_as_pairs=True),
    fuzzed=(
        ("dotnet-repeated-fetch", {"graph", "observed-twice"}),
        # Every read of a variable is the same node.
        ("dotnet-repeated-fetch", {"graph", "read-twice"}),
        ("dotnet-shared-strings-freed", {"string", "collect"}),
        ("dotnet-string-matrix-constant", {"graph", "string", "copy"}),
    ),
)
