"""Queues, staging areas, barriers and accumulators. Each is filled before it is read, since an empty one blocks."""

from typing import Any

from tfparity.suites.ops._recipe import OUT, Call, Recipe, T, bad, call, each, i64, of, recipe, x

_COMPONENTS: dict[str, Any] = {"component_types": [T, "int64"], "shapes": [[2], []]}
_BATCH = [x(3, 2), i64([7, 8, 9])]
_ONE = [x(2), i64(5)]
_QUEUE = of("FIFOQueueV2", **_COMPONENTS)
_NAMES = each(container=["box"], shared_name=["shared"], capacity=[9])
_PATIENCE = each(timeout_ms=[-1])
_STAGED: dict[str, Any] = {"dtypes": [T, "int64"], "shared_name": "area"}
_AREA = each(capacity=[4], memory_limit=[1 << 20])
_BOTH = [0, 1]
_BARRIER = of("Barrier", component_types=[T], shapes=[[2]])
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


def _area(prefix: str, put: str, key: tuple[Any, ...], users: dict[str, tuple[Any, ...]]) -> list[Recipe]:
    size = [of(f"{prefix}Size", **_STAGED)]
    filled = [of(put, *key, _ONE, **_STAGED if key else {"shared_name": "area"})]
    return [
        _stateful(put, call(*key, _ONE, **_STAGED), _AREA, after=size),
        *(_stateful(ops, call(*inputs, **_STAGED), _AREA, before=filled, after=size) for ops, inputs in users.items()),
    ]


def _map_area(name: str) -> list[Recipe]:
    users: dict[str, tuple[Any, ...]] = {
        f"{name}Peek {name}Unstage {name}Size {name}IncompleteSize {name}Clear": (4, _BOTH),
        f"{name}UnstageNoKey": (_BOTH,),
    }
    return _area(name, f"{name}Stage", (4, _BOTH), users)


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
        _stateful(handle.op, call(dtype=T, shape=[2]), _NAMES, reads=[of(f"{prefix}AccumulatorNumAccumulated", OUT)]),
    ]


RECIPES = [
    _stateful(
        "FIFOQueueV2 PaddingFIFOQueueV2 RandomShuffleQueueV2 PriorityQueueV2",
        call(**_COMPONENTS),
        _NAMES,
        each(min_after_dequeue=[1], seed=[3], seed2=[4]),
        bad(shapes=[[2], [], []]),
        reads=[of("QueueSizeV2", OUT)],
    ),
    _stateful("FIFOQueueV2 RandomShuffleQueueV2", call(component_types=[T]), reads=[of("QueueSizeV2", OUT)]),
    _queue_user("QueueEnqueueV2", call(_QUEUE, _ONE), bad(components=[x(3), i64(5)])),
    _queue_user("QueueEnqueueManyV2", call(_QUEUE, _BATCH)),
    _queue_user("QueueDequeueV2 QueueDequeueManyV2 QueueDequeueUpToV2", call(_QUEUE, 2, **_COMPONENTS)),
    _queue_user("QueueSizeV2 QueueIsClosedV2 QueueCloseV2", call(_QUEUE)),
    *_area("Stage", "Stage", (), {"Unstage StageSize StageClear StagePeek": (0,)}),
    *_map_area("Map"),
    *_map_area("OrderedMap"),
    _stateful("Barrier", call(**_COMPONENTS), _NAMES, reads=[of("BarrierReadySize", OUT)]),
    _stateful(
        "BarrierInsertMany", call(_BARRIER, ["a"], x(1, 2), component_index=0), after=[of("BarrierReadySize", _BARRIER)]
    ),
    _stateful(
        "BarrierTakeMany BarrierReadySize BarrierIncompleteSize BarrierClose",
        call(_BARRIER, 1, component_types=[T]),
        _PATIENCE,
        before=[of("BarrierInsertMany", _BARRIER, ["a"], x(1, 2), component_index=0)],
    ),
    *_accumulator("", _DENSE),
    *_accumulator("Resource", _RESOURCE),
    _stateful(
        "SparseConditionalAccumulator",
        call(dtype=T, shape=[3, 2]),
        _NAMES,
        reads=[of("AccumulatorNumAccumulated", OUT)],
    ),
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
