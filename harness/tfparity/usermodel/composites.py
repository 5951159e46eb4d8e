"""Ragged and sparse inputs, which travel as their parts: makes valid ones, and checks those of the user."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tfparity.cases.arrays import to_numpy
from tfparity.cases.models import Composite
from tfparity.program import Array

_ROW_LENGTHS = (3, 1, 2)


def layout(composite: Composite, shape: tuple[int, ...]) -> tuple[dict[str, NDArray[Any]], tuple[int, ...]]:
    """Each part but the values, by its role, and the shape of the values. `shape` has no unknown dimension left."""
    if composite.sparse:
        # The first and the last place of each row.
        corners = dict.fromkeys([(0,) * (len(shape) - 1), tuple(size - 1 for size in shape[1:])])
        indices = np.array([(row, *corner) for row in range(shape[0]) for corner in corners]).reshape(-1, len(shape))
        return {"indices": indices, "dense_shape": np.array(shape)}, (len(indices),)
    parts, count = {}, shape[0]
    for axis, role in enumerate(list(composite.parts)[1:], 1):
        fixed = composite.shape is not None and composite.shape[axis] >= 0
        parts[role] = np.cumsum([0, *np.resize(shape[axis] if fixed else _ROW_LENGTHS, count)])
        count = int(parts[role][-1])
    return parts, (count, *shape[len(composite.parts) :])


def rows(composite: Composite, inputs: Mapping[str, Array]) -> int:
    if composite.sparse:
        return int(to_numpy(inputs[composite.parts["dense_shape"]])[0])
    return inputs[composite.parts["row_splits"]].shape[0] - 1


def faults(composite: Composite, inputs: Mapping[str, Array]) -> Iterator[str]:
    """What makes these parts no valid tensor. Kernels trust them, and may read past their end."""
    parts = {role: to_numpy(inputs[name]) for role, name in composite.parts.items()}
    values = parts.pop("values")
    if composite.sparse:
        indices, shape = parts["indices"], parts["dense_shape"]
        if values.ndim != 1 or shape.ndim != 1 or not shape.size or indices.shape != (len(values), len(shape)):
            yield f"{composite.name!r} needs one row of indices for each value, as long as its dense_shape"
        elif (indices < 0).any() or (indices >= shape).any() or (shape < 0).any():
            yield f"{composite.name!r} has indices outside its dense_shape"
        return
    count = len(values) if values.ndim else -1
    for role, splits in reversed(parts.items()):
        if not splits.size or splits[0] != 0 or splits[-1] != count or (np.diff(splits) < 0).any():
            yield f"the {role} of {composite.name!r} must begin at 0, never fall, and end at {count}"
        count = len(splits) - 1
