"""TensorFlow.NET."""

from tfparity.bindings.record import Binding

BINDING = Binding(
    name="dotnet",
    product="TensorFlow.NET",
    repository="SciSharp/TensorFlow.NET",
    language="C#",
    suffix=".cs",
    fences=("csharp", "cs", "csx", "c#"),
    releases={"0.150.0": "2.15.0"},
    default="0.150.0",
    gpu_cores={"0.150.0": "2.11.1"},
    own_verbs=("gradients.of", "control.cond", "control.loop", "functions.call", "graphs.mutate"),
)
