"""Queues, staging areas, barriers and accumulators. Each is filled before it is read, since an empty one blocks."""

from typing import Any

from tfparity.suites.ops._recipe import (
    LEFT_OUT,
    OUT,
    Call,
    Change,
    Recipe,
    T,
    also,
    bad,
    call,
    each,
    i64,
    of,
    recipe,
    x,
)

_COMPONENTS: dict[str, Any] = {"component_types": [T, "int64"], "shapes": [[2], []]}
_BATCH = [x(3, 2), i64([7, 8, 9])]
_ONE = [x(2), i64(5)]
_QUEUE = of("FIFOQueueV2", **_COMPONENTS)
_NAMES: dict[str, Any] = {"container": "box", "shared_name": "shared"}
_PATIENCE = [also(timeout_ms=-1), bad(timeout_ms=60_000)]
_STAGED: dict[str, Any] = {"dtypes": [T, "int64"], "shared_name": "area"}
_AREA = each(capacity=[4], memory_limit=[1 << 20], container=["box"])
_BOTH = [0, 1]
_BARRIER = of("Barrier", component_types=[T], shapes=[[2]])
_INSERTED = of("BarrierInsertMany", _BARRIER, ["a"], x(1, 2), component_index=0)
_DENSE = of("ConditionalAccumulator", dtype=T, shape=[2])
_RESOURCE = of("ResourceConditionalAccumulator", dtype=T, shape=[2])
_SPARSE = of("SparseConditionalAccumulator", dtype=T, shape=[3, 2])
_SLICES = (0, [0, 2], x(2, 2), [3, 2])
_FLOATS = ("float32", "float64")


def _stateful(ops: str, first: Call, *others: Any, **settings: Any) -> Recipe:
    return recipe(ops, first, *others, eager=False, **settings)


def _queue_user(ops: str, first: Call, *others: Any) -> Recipe:
    filled = [of("QueueEnqueueManyV2", _QUEUE, _BATCH)]
    return _stateful(ops, first, *others, _PATIENCE, before=filled, after=[of("QueueSizeV2", _QUEUE)])


def _queue(op: str, bare: Call | Change, *batch: Any, **attributes: Any) -> Recipe:
    """Under both names, and with the same limits, the new queue is one that has been filled already.
    `bare` leaves out what the op lets one leave out."""
    shared = {"capacity": 9, **_NAMES, **attributes}
    alias = of(op, **_COMPONENTS, **shared)
    return _stateful(
        op,
        call(**_COMPONENTS),
        also(**shared),
        bad(shapes=[[2], [], []]),
        bare,
        before=[of("QueueEnqueueManyV2", alias, [*batch, *_BATCH])],
        reads=[of("QueueSizeV2", OUT)],
    )


def _area(
    prefix: str, put: str, keys: list[tuple[Any, ...]], readers: dict[str, tuple[Any, ...]], others: str
) -> list[Recipe]:
    """A second area, in another container, holds other things."""
    size = [of(f"{prefix}Size", **_STAGED)]
    names = _STAGED if keys[0] else {"shared_name": "area"}
    boxed = [of(put, *key, [x(2), i64(6)][: len(key[1]) if key else 2], container="box", **names) for key in keys]
    filled = {"before": [of(put, *keys[0], _ONE, **names), *boxed], "after": size}
    unnamed = also(shared_name=LEFT_OUT)
    return [
        _stateful(put, call(*keys[0], _ONE, **_STAGED), _AREA, unnamed, bad(memory_limit=1), after=size),
        _stateful(others, call(**_STAGED), _AREA, unnamed, **filled),
        *(_stateful(ops, call(*inputs, **_STAGED), _AREA, **filled) for ops, inputs in readers.items()),
    ]


def _map_area(name: str) -> list[Recipe]:
    readers: dict[str, tuple[Any, ...]] = {f"{name}Peek {name}Unstage": (4, _BOTH), f"{name}UnstageNoKey": (_BOTH,)}
    # The last entry is incomplete.
    keys: list[tuple[Any, ...]] = [(4, _BOTH), (5, _BOTH), (6, [0])]
    return _area(name, f"{name}Stage", keys, readers, f"{name}Size {name}IncompleteSize {name}Clear")


def _new_accumulator(like: Call, prefix: str, family: str, *gradient: Any, **attributes: Any) -> Recipe:
    """Two gradients tell a sum from a mean. Under both names, a third has come from elsewhere."""
    alias = of(like.op, **like.attributes, **_NAMES)
    return _stateful(
        like.op,
        call(**like.attributes),
        also(**_NAMES),
        before=[of(f"{family}ApplyGradient", handle, *gradient, **attributes) for handle in (OUT, OUT, alias)],
        reads=[of(f"{prefix}AccumulatorNumAccumulated", OUT)],
        after=[of(f"{family}TakeGradient", OUT, 1, dtype=T)[1 if attributes else 0]],
        dtypes=_FLOATS,
    )


def _accumulator(prefix: str, handle: Call) -> list[Recipe]:
    filled = [of(f"{prefix}AccumulatorApplyGradient", handle, 0, x(2))]
    settings = {"before": filled, "after": [of(f"{prefix}AccumulatorNumAccumulated", handle)], "dtypes": _FLOATS}
    return [
        _stateful(f"{prefix}AccumulatorApplyGradient", call(handle, 0, x(2)), bad(gradient=x(3)), **settings),
        _stateful(
            f"{prefix}AccumulatorTakeGradient {prefix}AccumulatorSetGlobalStep {prefix}AccumulatorNumAccumulated",
            call(handle, 1, dtype=T),
            **settings,
        ),
        _new_accumulator(handle, prefix, f"{prefix}Accumulator", 0, x(2)),
    ]


RECIPES = [
    _queue("FIFOQueueV2", also(shapes=LEFT_OUT)),
    _queue("PaddingFIFOQueueV2", bad(shapes=LEFT_OUT)),
    _queue("RandomShuffleQueueV2", also(shapes=LEFT_OUT), min_after_dequeue=1),
    _queue("PriorityQueueV2", bad(component_types=LEFT_OUT), i64([3, 1, 2])),
    _stateful(
        "RandomShuffleQueueV2",
        call(component_types=["int32"], shapes=[[]], seed=3, seed2=4),
        before=[of("QueueEnqueueManyV2", OUT, [list(range(9))])],
        reads=[of("QueueDequeueManyV2", OUT, 9, component_types=["int32"])],
    ),
    _queue_user("QueueEnqueueV2", call(_QUEUE, _ONE), bad(components=[x(3), i64(5)])),
    _queue_user("QueueEnqueueManyV2", call(_QUEUE, _BATCH)),
    _queue_user("QueueDequeueV2 QueueDequeueManyV2 QueueDequeueUpToV2", call(_QUEUE, 2, **_COMPONENTS)),
    _queue_user("QueueSizeV2 QueueIsClosedV2 QueueCloseV2", call(_QUEUE)),
    *_area("Stage", "Stage", [(), ()], {"Unstage StagePeek": (0,)}, "StageSize StageClear"),
    *_map_area("Map"),
    *_map_area("OrderedMap"),
    _stateful(
        "Barrier",
        call(**_COMPONENTS),
        also(**_NAMES),
        bad(shapes=LEFT_OUT),
        bad(capacity=9),
        before=[of("BarrierInsertMany", of("Barrier", **_COMPONENTS, **_NAMES), ["a"], x(1, 2), component_index=0)],
        reads=[of("BarrierIncompleteSize", OUT)],
    ),
    _stateful(
        "BarrierInsertMany", call(_BARRIER, ["a"], x(1, 2), component_index=0), after=[of("BarrierReadySize", _BARRIER)]
    ),
    _stateful(
        "BarrierTakeMany BarrierReadySize BarrierIncompleteSize BarrierClose",
        call(_BARRIER, 1, component_types=[T]),
        _PATIENCE,
        before=[_INSERTED],
    ),
    _stateful(
        "BarrierTakeMany",
        call(_BARRIER, 2, component_types=[T], allow_small_batch=True),
        before=[_INSERTED, of("BarrierClose", _BARRIER)],
        keep=["wait_for_incomplete"],
    ),
    *_accumulator("", _DENSE),
    *_accumulator("Resource", _RESOURCE),
    _new_accumulator(_SPARSE, "", "SparseAccumulator", *_SLICES, has_known_shape=True),
    _stateful(
        "SparseAccumulatorApplyGradient",
        call(_SPARSE, *_SLICES, has_known_shape=True),
        after=[of("AccumulatorNumAccumulated", _SPARSE)],
        dtypes=_FLOATS,
    ),
    _stateful(
        "SparseAccumulatorTakeGradient",
        call(_SPARSE, 1, dtype=T),
        before=[of("SparseAccumulatorApplyGradient", _SPARSE, *_SLICES, has_known_shape=True)],
        dtypes=_FLOATS,
    ),
]
