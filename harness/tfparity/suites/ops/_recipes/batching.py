"""Batching of requests. Each call is a whole batch, so none waits for another."""

from typing import Any

from tfparity.suites.ops._recipe import OUT, also, call, recipe, x

_PATIENCE = 1_000_000
_LIMITS = {"num_batch_threads": 1, "batch_timeout_micros": 0, "grad_timeout_micros": _PATIENCE}
_NAMES = also(container="box", shared_name="batcher")
# A request's number, and its first and last row.
_INDEX = [[7, 0, 2]]
_SESSION: dict[str, Any] = {"eager": False, "dtypes": ["float32", "int64"]}

RECIPES = [
    # The other outputs hold a random number.
    recipe(
        "Batch",
        call([x(2, 3)], max_batch_size=4, **_LIMITS),
        also(allowed_batch_sizes=[4]),
        also(max_enqueued_batches=1, batching_queue="queue", **_NAMES.values),
        reads=[OUT[0]],
        **_SESSION,
    ),
    recipe("Unbatch", call(x(2, 3), _INDEX, 7, timeout_micros=_PATIENCE), _NAMES, **_SESSION),
    recipe("UnbatchGrad", call(x(2, 3), _INDEX, x(2, 3), 7), _NAMES, **_SESSION),
]
