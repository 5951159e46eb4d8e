"""Ragged tensors."""

from tfparity.suites.ops._recipe import OUT, T, also, bad, call, each, i64, of, recipe, x

_SPLITS = [0, 2, 2, 5]
_RANKS = {"input_ragged_rank": 0, "output_ragged_rank": 1}
_ENCODED = of("RaggedTensorToVariant", [i64(_SPLITS)], x(5), batched_input=True)
_NARROW = of("RaggedTensorToVariant", [_SPLITS], x(5), batched_input=True)
_DECODED = of("RaggedTensorFromVariant", OUT, Tvalues=T, Tsplits="int64", **_RANKS)

RECIPES = [
    recipe("RaggedRange", call([0, 5], [3, 9], [1, 2]), call(0, [2, 0], 1), bad(deltas=0)),
    recipe("RaggedGather", call([_SPLITS], x(5), [2, 0], OUTPUT_RAGGED_RANK=1), bad(indices=[7])),
    recipe("RaggedTensorToSparse", call([_SPLITS], x(5)), call([[0, 1, 3], _SPLITS], x(5, 2))),
    recipe(
        "RaggedTensorToTensor",
        call([3, 4], x(5), x(), [_SPLITS], row_partition_types=["ROW_SPLITS"]),
        also(shape=-1),
        also(row_partition_tensors=[3, [0, 0, 2, 2, 2]], row_partition_types=["FIRST_DIM_SIZE", "VALUE_ROWIDS"]),
        bad(row_partition_types=["UNHEARD_OF"]),
        undefined=("java",),
    ),
    recipe("RaggedFillEmptyRows", call([0, 0, 2], x(3), 4, x())),
    recipe(
        "RaggedCross",
        call(
            *([["a", "b", "c", "d", "e"]], [i64(_SPLITS)], [], [], [], [[["x"], ["y"], ["z"]]]),
            input_order="RD",
            hashed_output=False,
            num_buckets=0,
            hash_key=7,
            out_values_type="string",
            out_row_splits_type="int64",
        ),
        also(hashed_output=True, num_buckets=100, out_values_type="int64"),
        keep=["hashed_output", "out_values_type", "out_row_splits_type"],
    ),
    recipe(
        "RaggedTensorToVariant",
        call([i64(_SPLITS)], x(5), batched_input=True),
        reads=[_DECODED[0], _DECODED[1]],
        keep=["batched_input"],
    ),
    recipe(
        "RaggedTensorFromVariant",
        call(_ENCODED, Tvalues=T, **_RANKS),
        each(Tsplits=["int64"]),
        also(encoded_ragged=_NARROW, Tsplits="int32"),
        keep=["Tsplits"],
    ),
    recipe("RaggedTensorToVariantGradient", call(_ENCODED, _SPLITS, [5], Tvalues=T)),
]
