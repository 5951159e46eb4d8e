"""Slicing, gathering and scattering."""

from tfparity.suites.ops._recipe import Change, Variable, also, bad, call, each, empty, of, positive, recipe, x

_RANGE = ([1, 1, 0], [3, 2, 4], [1, 1, 2])
_MASKS = {"begin_mask": 1, "end_mask": 2, "ellipsis_mask": 2, "new_axis_mask": 1, "shrink_axis_mask": 2}
# The shape that each mask gives the slice of a 3 by 3 by 4 tensor.
_SLICED = {
    "begin_mask": (3, 1, 2),
    "end_mask": (2, 2, 2),
    "ellipsis_mask": (2, 3, 2),
    "new_axis_mask": (1, 1, 2, 4),
    "shrink_axis_mask": (2, 2),
}
_POINTS = [[2, 1], [0, 0], [1, 1]]
_IGNORED = also(indices=[[2, 1], [9, 0], [1, 1]], bad_indices_policy="IGNORE")


def _masked(name: str) -> list[Change]:
    return [also(**{mask: value, name: x(*_SLICED[mask])}) for mask, value in _MASKS.items()]


RECIPES = [
    recipe("Slice", call(x(3, 4, 2), [1, 0, 1], [2, 3, 1]), each(size=[[-1, 2, -1], [0, 1, 1]]), bad(size=[3, 1, 1])),
    recipe(
        "StridedSlice",
        call(x(3, 3, 4), *_RANGE),
        [also(**{mask: value}) for mask, value in _MASKS.items()],
        call(x(3, 4), [-1, 3], [0, -5], [-1, -2]),
        call(x(3, 4), [2], [1], [1]),
        bad(strides=[1, 0, 1]),
    ),
    recipe("StridedSliceGrad", call([3, 3, 4], *_RANGE, x(2, 1, 2)), _masked("dy")),
    recipe("TensorStridedSliceUpdate", call(x(3, 3, 4), *_RANGE, x(2, 1, 2)), _masked("value")),
    recipe(
        "StridedSliceAssign ResourceStridedSliceAssign",
        call(Variable(x(3, 3, 4)), *_RANGE, x(2, 1, 2)),
        _masked("value"),
    ),
    recipe("Gather", call(x(4, 2), [3, 0, 3]), each(indices=[1, [[0, 1], [2, 2]], []]), bad(indices=[4])),
    recipe(
        "GatherV2",
        call(x(2, 4, 3), [2, 0, 2], 1),
        each(indices=[1, [[0, 1], [2, 2]], []], axis=[-1, 2, -2]),
        also(indices=[1, 1, 0], axis=0),
        also(indices=[[0, 1], [2, 2]], batch_dims=1),
        also(indices=[[0, 1], [2, 2]], batch_dims=1, axis=2),
        bad(indices=[4]),
        bad(axis=3),
    ),
    recipe(
        "GatherNd",
        call(x(3, 2, 2), _POINTS),
        each(indices=[[[1], [1]], [2, 0, 1], [[[0, 1]]]]),
        _IGNORED,
        bad(indices=[[3, 0]]),
    ),
    recipe(
        "ResourceGather", call(Variable(x(2, 3)), [1, 0, 1]), also(indices=[[2], [0]], batch_dims=1), bad(indices=[4])
    ),
    recipe("ResourceGatherNd", call(Variable(x(3, 2)), _POINTS)),
    recipe("ScatterNd", call(_POINTS, x(3), [3, 2]), call([[1], [1]], x(2, 2), [3, 2]), _IGNORED, bad(shape=[2, 2])),
    recipe(
        "TensorScatterAdd TensorScatterSub TensorScatterMax TensorScatterMin TensorScatterUpdate "
        "ScatterNdNonAliasingAdd",
        call(x(3, 2), _POINTS, x(3)),
        call(x(3, 2), [[2], [0]], x(2, 2)),
        call(x(3, 2), empty("int32", 0, 2), x(0)),
        _IGNORED,
        bad(updates=x(2)),
    ),
    recipe(
        "ScatterAdd ScatterSub ScatterMul ScatterDiv ScatterMax ScatterMin ScatterUpdate ResourceScatterAdd "
        "ResourceScatterSub ResourceScatterMul ResourceScatterDiv ResourceScatterMax ResourceScatterMin "
        "ResourceScatterUpdate",
        call(Variable(x(3, 2)), [2, 0], positive(2, 2)),
        each(indices=[[1, 2]], updates=[positive()]),
        bad(indices=[0, 3]),
    ),
    recipe(
        "ScatterNdAdd ScatterNdSub ScatterNdMax ScatterNdMin ScatterNdUpdate ResourceScatterNdAdd "
        "ResourceScatterNdSub ResourceScatterNdMax ResourceScatterNdMin ResourceScatterNdUpdate",
        call(Variable(x(3, 2)), _POINTS, x(3)),
        also(indices=[[2], [0]], updates=x(2, 2)),
        _IGNORED,
    ),
    # These write into their input, so they get a copy: a constant's buffer may be shared with later programs.
    recipe("InplaceAdd InplaceSub InplaceUpdate", call(of("DeepCopy", x(3, 2)), [2, 0], x(2, 2))),
    recipe(
        "DynamicPartition",
        call(x(5, 2), [1, 0, 2, 1, 0], num_partitions=3),
        each(num_partitions=[4]),
        bad(num_partitions=2),
    ),
    recipe(
        "DynamicStitch ParallelDynamicStitch",
        call([[0, 3], [2, 1, 4]], [x(2, 2), x(3, 2)]),
        call([1, [[0, 2]]], [x(), x(1, 2)]),
    ),
]
