"""Values that hold tensors: lists, maps, optionals, arrays and stacks."""

from typing import Any

from tfparity.suites.ops._recipe import LEFT_OUT, OUT, Call, Output, T, also, bad, call, each, empty, i64, of, recipe, x

_LIST = of("TensorListFromTensor", x(3, 2), [2])
_ITEMS: dict[str, Any] = {"element_dtype": T}
_STACKED: dict[str, Any] = {"reads": [of("TensorListStack", OUT, [2], **_ITEMS)]}
_LENGTH: dict[str, Any] = {"reads": [of("TensorListLength", OUT)]}
_KEY = i64(4)
_MAP = of("TensorMapInsert", of("EmptyTensorMap"), _KEY, x(2))
_PARTS = [x(), i64([1, 2, 3])]
_LAYOUT: dict[str, Any] = {"output_types": [T, "int64"], "output_shapes": [[], [-1]]}
_NEW_ARRAY = of("TensorArrayV3", 3, dtype=T)
_NO_ELEMENTS = of("TensorArrayV3", 0, dtype=T)
_FILLED = of("TensorArrayScatterV3", _NEW_ARRAY, [0, 1, 2], x(3, 2), _NEW_ARRAY[1])
_NEW_STACK = of("StackV2", 4, elem_type=T)
_WIDE = ("float32", "float64", "int32", "int64", "float16", "bool", "string")
# Arrays and stacks live for one step of a session.
_STEP: dict[str, Any] = {"eager": False, "dtypes": _WIDE}


def _gathered(handle: Call | Output, flow: Call | Output, *indices: int) -> list[Call]:
    return [of("TensorArrayGatherV3", handle, list(indices), flow, dtype=T)]


def _pushed(stack: Call) -> Output:
    """The stack's handle, once an element is on it."""
    pushed = of("StackPushV2", stack, x())
    return of("Switch", stack, of("Equal", pushed, pushed))[1]


def _both(node: Call) -> list[Output]:
    return [node[0], node[1]]


RECIPES = [
    recipe("EmptyTensorList", call([2], -1, **_ITEMS), **_STACKED),
    recipe("TensorListReserve", call([2], 3, **_ITEMS), **_STACKED),
    recipe(
        "TensorListFromTensor", call(x(3, 2), [2]), each(element_shape=[-1, [-1]]), bad(element_shape=[3]), **_STACKED
    ),
    recipe("TensorListScatter TensorListScatterV2", call(x(2, 2), [2, 0], [2], 4), **_STACKED),
    recipe("TensorListScatterIntoExistingList", call(_LIST, x(2, 2), [2, 0]), **_STACKED),
    recipe("TensorListPushBack", call(_LIST, x(2)), **_STACKED),
    recipe(
        "TensorListSetItem",
        call(_LIST, 1, x(2)),
        also(index=4, resize_if_index_out_of_bounds=True),
        bad(index=4),
        **_STACKED,
    ),
    recipe("TensorListResize", call(_LIST, 2), each(size=[5]), **_STACKED),
    recipe("TensorListConcatLists", call(_LIST, _LIST, **_ITEMS), **_STACKED),
    recipe("TensorListSplit", call(x(4), [2], [2, 2]), **_STACKED),
    recipe(
        "TensorListPushBackBatch",
        call(of("Reshape", _LIST, [1]), x(1, 2)),
        reads=[of("TensorListStack", of("Reshape", OUT, empty("int32")), [2], **_ITEMS)],
    ),
    recipe("TensorListPopBack", call(_LIST, [2], **_ITEMS), reads=[*_LENGTH["reads"], OUT[1]]),
    recipe("TensorListStack", call(_LIST, [2], **_ITEMS), each(num_elements=[3]), bad(num_elements=2)),
    recipe("TensorListConcat", call(_LIST, element_shape=[2], **_ITEMS), each(element_shape=[[-1], None, LEFT_OUT])),
    recipe("TensorListConcatV2", call(_LIST, [2], [], **_ITEMS)),
    recipe("TensorListGather", call(_LIST, [2, 0], [2], **_ITEMS)),
    recipe("TensorListGetItem", call(_LIST, 1, [2], **_ITEMS), bad(index=3), keep=["Tshape"]),
    recipe("TensorListLength TensorListElementShape", call(_LIST), dtypes=["int32", "int64"]),
    recipe("EmptyTensorMap", call(), reads=[of("TensorMapSize", OUT)]),
    recipe("TensorMapInsert", call(_MAP, i64(5), x(3)), reads=[of("TensorMapLookup", OUT, i64(5), value_dtype=T)]),
    recipe("TensorMapErase", call(_MAP, _KEY, value_dtype=T), reads=[of("TensorMapHasKey", OUT, _KEY)]),
    recipe("TensorMapLookup TensorMapHasKey TensorMapSize", call(_MAP, _KEY, value_dtype=T)),
    recipe("TensorMapStackKeys", call(_MAP, key_dtype="int64"), keep=["key_dtype"]),
    recipe("OptionalNone", call(), reads=[of("OptionalHasValue", OUT)]),
    recipe("OptionalFromValue", call(_PARTS), reads=_both(of("OptionalGetValue", OUT, **_LAYOUT))),
    recipe(
        "OptionalHasValue OptionalGetValue",
        call(of("OptionalFromValue", _PARTS), **_LAYOUT),
        each(output_shapes=[[[], [3]], [[], None]]),
        call(of("OptionalFromValue", [x(2), x(1, 1), x(3)]), output_types=[T] * 3, output_shapes=[[2], None, [3]]),
        bad(output_shapes=[[], [4]]),
    ),
    recipe("CompressElement", call(_PARTS), reads=_both(of("UncompressElement", OUT, **_LAYOUT))),
    recipe("UncompressElement", call(of("CompressElement", _PARTS), **_LAYOUT)),
    recipe(
        "CompositeTensorVariantFromComponents",
        call(_PARTS, metadata=""),
        reads=_both(of("CompositeTensorVariantToComponents", OUT, metadata="", Tcomponents=[T, "int64"])),
    ),
    recipe(
        "CompositeTensorVariantToComponents",
        call(of("CompositeTensorVariantFromComponents", _PARTS, metadata=""), metadata="", Tcomponents=[T, "int64"]),
    ),
    recipe(
        "TensorArrayV3",
        call(3, dtype=T),
        each(element_shape=[[2], [-1]], tensor_array_name=["named"]),
        also(size=1, dynamic_size=True),
        bad(size=1),
        bad(element_shape=[3]),
        reads=_gathered(OUT, of("TensorArrayWriteV3", OUT, 2, x(2), OUT[1]), 2),
        **_STEP,
    ),
    recipe(
        "TensorArrayV3",
        call(2, dtype=T, clear_after_read=False),
        reads=_gathered(
            OUT, of("TensorArrayWriteV3", OUT, 1, x(3), of("TensorArrayWriteV3", OUT, 0, x(2), OUT[1])), 0, 0
        ),
        eager=False,
        dtypes=["float32"],
        keep=["dynamic_size"],
    ),
    recipe(
        "TensorArrayWriteV3", call(_NEW_ARRAY, 1, x(2), _NEW_ARRAY[1]), reads=_gathered(_NEW_ARRAY, OUT, 1), **_STEP
    ),
    recipe(
        "TensorArrayScatterV3",
        call(_NEW_ARRAY, [2, 0], x(2, 2), _NEW_ARRAY[1]),
        reads=_gathered(_NEW_ARRAY, OUT, 0, 2),
        **_STEP,
    ),
    recipe(
        "TensorArraySplitV3",
        call(_NEW_ARRAY, x(5), [2, 1, 2], _NEW_ARRAY[1]),
        reads=_gathered(_NEW_ARRAY, OUT, 0, 2),
        **_STEP,
    ),
    recipe("TensorArrayReadV3", call(_NEW_ARRAY, 1, _FILLED, dtype=T), bad(index=3), **_STEP),
    recipe(
        "TensorArrayGatherV3",
        call(_NEW_ARRAY, [2, 0], _FILLED, dtype=T),
        each(element_shape=[[2]]),
        bad(element_shape=[3]),
        **_STEP,
    ),
    recipe(
        "TensorArrayConcatV3 TensorArraySizeV3",
        call(_NEW_ARRAY, _FILLED, dtype=T),
        each(element_shape_except0=[[]]),
        also(handle=_NO_ELEMENTS, flow_in=_NO_ELEMENTS[1], element_shape_except0=[2]),
        **_STEP,
    ),
    recipe("TensorArrayCloseV3", call(_NEW_ARRAY), **_STEP),
    recipe(
        "TensorArrayGradV3 TensorArrayGradWithShape",
        call(_NEW_ARRAY, _FILLED, [2], source="gradients"),
        reads=[of("TensorArrayReadV3", OUT, 1, OUT[1], dtype=T)],
        eager=False,
    ),
    recipe(
        "StackV2",
        call(4, elem_type=T),
        each(stack_name=["named"]),
        reads=[of("StackPopV2", _pushed(OUT), elem_type=T)],
        **_STEP,
    ),
    recipe("StackPushV2", call(_NEW_STACK, x(2)), **_STEP),
    recipe("StackPopV2", call(_pushed(_NEW_STACK), elem_type=T), bad(handle=_NEW_STACK), **_STEP),
    recipe("StackCloseV2", call(_NEW_STACK), **_STEP),
]
