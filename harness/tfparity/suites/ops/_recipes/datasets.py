"""Datasets and iterators. A dataset is seen as one batch of all its elements. None reads a file or a service."""

from typing import Any

from tfparity.suites.ops._recipe import OUT, Call, Function, Recipe, Typed, also, bad, call, each, i64, of, recipe

_SCALARS = {"output_types": ["int64"], "output_shapes": [[]]}
_ROWS = {"output_types": ["int64"], "output_shapes": [[-1]]}
_PAIRS = {"output_types": ["int64", "int64"], "output_shapes": [[], []]}


def _range(start: int, stop: int) -> Call:
    return of("RangeDataset", i64(start), i64(stop), i64(1), **_SCALARS)


def _slices(*content: Any) -> Call:
    return of("TensorSliceDataset", [i64(content)], output_shapes=[[]])


def _whole(dataset: Call, types: list[str], shapes: list[list[int]]) -> list[Any]:
    structure = {"output_types": types, "output_shapes": [[-1, *shape] for shape in shapes]}
    whole = of("DatasetToSingleElement", of("BatchDatasetV2", dataset, i64(100), False, **structure), **structure)
    return [whole[index] for index in range(len(types))]


def _dataset(ops: str, first: Call, *others: Any, like: dict[str, Any] = _SCALARS, seen: Call = OUT) -> Recipe:
    """`like` is the structure of its elements. Only graphs, since a cached eager kernel keeps a dataset's state."""
    first = call(*first.inputs, **(like | first.attributes))
    reads = _whole(seen, like["output_types"], like["output_shapes"])
    return recipe(ops, first, *others, reads=reads, eager=False, dtypes=["int64"])


def _and_experimental(*names: str) -> str:
    return " ".join(f"{name} Experimental{name}" for name in names)


_SIX = _range(0, 6)
_TWO = [i64(2)]
_SEEDS = (i64(3), i64(5))
_BATCHED = of("BatchDatasetV2", _SIX, i64(2), True, **_ROWS)
_FIRST_FOUR = of("TakeDataset", OUT, i64(4), **_SCALARS)

_BOTH = ("int64", "int64")
_TIMES = Function("times", _BOTH, lambda t, x, y: [t.op("Mul", x, y)])
_DIVISIBLE = Function("divisible", _BOTH, lambda t, x, y: [t.op("Less", t.op("FloorMod", x, y), t.op("OnesLike", x))])
_MODULO = Function("modulo", _BOTH, lambda t, x, y: [t.op("FloorMod", x, y)])
_FOLD = Function("fold", (*_BOTH, "int64"), lambda t, state, x, y: [t.op("Add", t.op("Mul", state, y), x)])
_SCAN = Function("scan", (*_BOTH, "int64"), lambda t, state, x, y: [t.op("Add", state, x), t.op("Mul", state, y)])
_SPAN = Function(
    "span", _BOTH, lambda t, x, y: [t.op("RangeDataset", x, t.op("Add", x, y), t.op("OnesLike", x), **_SCALARS)]
)

_ITERATOR = of("IteratorV2", shared_name="iterator", container="", **_SCALARS)
_STARTED = [of("MakeIterator", _range(3, 9), _ITERATOR)]
_NAME = of("IteratorToStringHandle", _ITERATOR)
_OPTIONAL = of("OptionalGetValue", OUT, **_SCALARS)


def _iterated(ops: str, first: Call, **settings: Any) -> Recipe:
    return recipe(ops, first, eager=False, runs=2, **{"before": _STARTED} | settings)


def _next(iterator: Call) -> list[Call]:
    return [of("IteratorGetNext", iterator, **_SCALARS)]


RECIPES = [
    _dataset("RangeDataset", call(2, 9, 3), also(start=9, stop=2, step=-2), bad(step=0)),
    _dataset("TensorDataset", call([i64(7)])),
    _dataset("TensorSliceDataset", call([i64([4, 5]), i64([6, 7])]), bad(components=[i64(4), i64([6])]), like=_PAIRS),
    _dataset(
        "BatchDatasetV2", call(_SIX, 3, False), also(batch_size=4, drop_remainder=True), bad(batch_size=0), like=_ROWS
    ),
    _dataset("ParallelBatchDataset", call(_SIX, 4, 2, True), like=_ROWS),
    _dataset(
        "PaddedBatchDatasetV2",
        call(_BATCHED, 3, [i64([4])], [i64(-1)], False),
        bad(padded_shapes=[i64([1])]),
        like={"output_types": ["int64"], "output_shapes": [[-1, -1]]},
    ),
    _dataset(_and_experimental("UnbatchDataset"), call(_BATCHED)),
    _dataset(_and_experimental("RebatchDataset"), call(_BATCHED, 2), like=_ROWS),
    _dataset("RebatchDatasetV2", call(_BATCHED, [3], False), like=_ROWS),
    _dataset(
        _and_experimental("SlidingWindowDataset"),
        call(_SIX, 2, 1, 3, **_ROWS),
        also(window_shift=2),
        seen=of("UnbatchDataset", OUT, **_SCALARS),
    ),
    _dataset("SkipDataset TakeDataset", call(_SIX, 2), each(count=[5])),
    _dataset("RepeatDataset", call(_SIX, 2), each(count=[1])),
    _dataset("ShardDataset", call(_SIX, 3, 1), bad(index=3)),
    _dataset("ConcatenateDataset", call(_SIX, _range(10, 12))),
    _dataset("ZipDataset", call([_SIX, _range(10, 14)]), like=_PAIRS),
    _dataset(_and_experimental("DirectedInterleaveDataset"), call(_slices(1, 0, 1, 1, 0), [_SIX, _range(10, 12)])),
    _dataset(_and_experimental("ChooseFastestDataset"), call([_SIX, _SIX], num_experiments=2)),
    _dataset(_and_experimental("UniqueDataset"), call(_slices(3, 1, 3, 2, 1))),
    _dataset("AssertCardinalityDataset", call(_SIX, 6), bad(cardinality=5)),
    # Each of these changes only how the elements are made.
    _dataset(
        "PrefetchDataset "
        + _and_experimental("MaxIntraOpParallelismDataset", "PrivateThreadPoolDataset", "SleepDataset"),
        call(_SIX, 2),
    ),
    _dataset(_and_experimental("IgnoreErrorsDataset", "NonSerializableDataset"), call(_SIX)),
    _dataset("OptionsDataset", call(_SIX, serialized_options="")),
    _dataset("CacheDatasetV2", call(_SIX, "", of("DummyMemoryCache"))),
    _dataset("WrapDatasetVariant", call(_SIX), seen=of("UnwrapDatasetVariant", OUT)),
    _dataset("UnwrapDatasetVariant", call(of("WrapDatasetVariant", _SIX))),
    _dataset("DatasetToGraphV2", call(_SIX), seen=of("DatasetFromGraph", OUT)),
    _dataset("DatasetFromGraph", call(of("DatasetToGraphV2", _SIX))),
    _dataset("ShuffleDatasetV3", call(_SIX, 4, *_SEEDS, of("DummySeedGenerator")), each(seed2=[6])),
    _dataset("ShuffleAndRepeatDatasetV2", call(_SIX, 4, *_SEEDS, 2, of("DummySeedGenerator"))),
    _dataset("SamplingDataset", call(_range(0, 20), 0.5, *_SEEDS)),
    _dataset("RandomDatasetV2", call(*_SEEDS, of("DummySeedGenerator")), seen=_FIRST_FOUR),
    _dataset("DummySeedGenerator", call(), seen=of("ShuffleDatasetV3", _SIX, i64(4), *_SEEDS, OUT, **_SCALARS)),
    _dataset("DummyMemoryCache", call(), seen=of("CacheDatasetV2", _SIX, "", OUT, **_SCALARS)),
    recipe(
        _and_experimental("DatasetCardinality"),
        call(_SIX),
        also(input_dataset=of("RepeatDataset", _SIX, i64(-1), **_SCALARS)),
    ),
    recipe("DatasetToSingleElement", call(_range(4, 5), **_SCALARS), bad(dataset=_SIX)),
    recipe("GetElementAtIndex", call(_range(3, 9), 2, **_SCALARS), bad(index=6)),
    recipe(
        "SparseTensorSliceDataset",
        call([[0, 1], [0, 2]], Typed([7, 8], "T"), [1, 3]),
        reads=[of("DatasetToSingleElement", OUT, output_types=["int64"] * 3, output_shapes=[[-1, 1], [-1], [1]])[1]],
        eager=False,
        dtypes=["int64"],
    ),
    # With a function, which takes what it captures after the element.
    _dataset("MapDataset ParallelMapDatasetV2", call(_SIX, [i64(3)], 2, f=_TIMES)),
    _dataset(_and_experimental("MapAndBatchDataset"), call(_SIX, [i64(3)], 4, 2, True, f=_TIMES), like=_ROWS),
    _dataset("FilterDataset ParallelFilterDataset", call(_SIX, _TWO, 2, predicate=_DIVISIBLE)),
    _dataset(_and_experimental("TakeWhileDataset"), call(_slices(4, 2, 3, 6), _TWO, predicate=_DIVISIBLE)),
    _dataset(_and_experimental("ScanDataset"), call(_SIX, [i64(10)], _TWO, f=_SCAN)),
    _dataset("FlatMapDataset InterleaveDataset", call(_range(0, 3), _TWO, 2, 1, f=_SPAN)),
    _dataset(
        _and_experimental("GroupByReducerDataset"),
        call(
            _SIX,
            _TWO,
            [i64(3)],
            _TWO,
            [i64(5)],
            key_func=_MODULO,
            init_func=_TIMES,
            reduce_func=_FOLD,
            finalize_func=_TIMES,
        ),
    ),
    recipe("ReduceDataset", call(_SIX, [i64(1)], _TWO, f=_FOLD, **_SCALARS), eager=False),
    # Iterators, read twice.
    _iterated("IteratorGetNext IteratorGetNextSync", call(_ITERATOR, **_SCALARS)),
    _iterated("IteratorGetNextAsOptional", call(_ITERATOR, **_SCALARS), reads=[_OPTIONAL]),
    _iterated(
        "Iterator IteratorV2",
        call(shared_name="mine", container="box", **_SCALARS),
        before=[of("MakeIterator", _SIX, OUT)],
        reads=_next(OUT),
    ),
    recipe("MakeIterator", call(_range(3, 9), _ITERATOR), after=_next(_ITERATOR), eager=False),
    _iterated("IteratorToStringHandle", call(_ITERATOR), reads=_next(of("IteratorFromStringHandleV2", OUT))),
    _iterated("IteratorFromStringHandle IteratorFromStringHandleV2", call(_NAME), reads=_next(OUT)),
]
