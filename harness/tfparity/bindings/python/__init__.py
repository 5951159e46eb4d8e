"""TensorFlow for Python."""

from tfparity.bindings.record import Binding, Output

# The last patch of each series.
_RELEASES = "2.8.4 2.9.3 2.10.1 2.11.1 2.12.1 2.13.1 2.14.1 2.15.1 2.16.2 2.17.1 2.18.1 2.19.1 2.20.0 2.21.0"

BINDING = Binding(
    name="python",
    product="TensorFlow for Python",
    repository="tensorflow/tensorflow",
    language="Python",
    suffix=".py",
    fences=("python", "py"),
    releases={version: version for version in _RELEASES.split()},
    default="2.21.0",
    earlier_patches=True,
    abilities=("eager-variables", "eager-string-lists", "function-attributes"),
    own_verbs=("gradients.of", "functions.call", "graphs.mutate"),
    output=Output(uncaught="Traceback (most recent call last)"),
    builds_are_folders=False,
)
