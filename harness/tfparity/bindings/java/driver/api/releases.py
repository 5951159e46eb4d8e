"""Where the hand-written layer differs between releases. Whether `Ops` goes to a constructor or a call is reflected."""

from msgspec import Struct


class Quirks(Struct, frozen=True):
    renamed: dict[str, tuple[str, int]] = {}
    """What stood in place of a call of the newest release, and how many of its arguments that took."""
    misoptimises: bool = False
    """The core's graph optimizer breaks the framework's confusion metrics, which run correctly without it."""


_BY_SERIES = {
    "0.3": Quirks(
        {
            "fops.nn.sigmoidCrossEntropyWithLogits": ("tf.nn.sigmoidCrossEntropyWithLogits", 2),
            "fops.nn.softmaxCrossEntropyWithLogits": ("tf.nn.softmaxCrossEntropyWithLogits", 3),
            "fops.nn.sparseSoftmaxCrossEntropyWithLogits": ("tf.nn.sparseSoftmaxCrossEntropyWithLogits", 2),
            "fops.math.l2Normalize": ("framework.losses.Losses.l2Normalize", 2),
            "result": ("result", 0),
        }
    ),
    "0.4": Quirks(misoptimises=True),
}


def quirks(version: str) -> Quirks:
    return _BY_SERIES.get(".".join(version.split(".")[:2]), Quirks())
