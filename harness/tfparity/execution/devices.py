"""What a device asks of the workers that use it: variables, time and memory."""

from msgspec import Struct

# An estimate of a CUDA context with cuDNN and cuBLAS loaded, and the largest case's tensors.
BYTES_PER_WORKER = 2 << 30
_KEPT_FOR_CONFIRMING = 2
_DETERMINISTIC = {"TF_DETERMINISTIC_OPS": "1", "TF_CUDNN_DETERMINISTIC": "1"}


class Needs(Struct, frozen=True):
    defaults: dict[str, str] = {}
    """Variables that the user may set otherwise."""
    sees_cards: bool = False
    xla_flags: str = ""
    slowness: float = 1.0
    """The factor on every time limit, since kernels are compiled as they are first used."""
    first_seconds: float = 0.0
    """Added to the limit of a host's first program."""


NEEDS = {
    "cpu": Needs(),
    "cpu1": Needs(),
    # Nodes that are compiled as one cluster no longer show where each ran.
    "xla": Needs(_DETERMINISTIC, False, "--tf_xla_enable_xla_devices --tf_xla_min_cluster_size=1000000", slowness=4.0),
    # For a card newer than the core, the driver compiles every kernel, which the core warns may take 30 minutes or
    # longer. The next worker is spared that only if the result fits the driver's cache.
    "gpu": Needs(_DETERMINISTIC | {"CUDA_CACHE_MAXSIZE": str(4 << 30)}, True, slowness=4.0, first_seconds=3600.0),
}


def workers_that_fit(card_bytes: int, lanes: int) -> int:
    """How many long-lived workers each of the lanes on one card may have."""
    return max(1, card_bytes // BYTES_PER_WORKER // lanes - _KEPT_FOR_CONFIRMING)
