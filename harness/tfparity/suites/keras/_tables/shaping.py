"""Layers that move, repeat or encode their input."""

from typing import Any

from tfparity.suites.api._calls import Held
from tfparity.suites.api.dotnet._inputs import numbers, tensor
from tfparity.suites.keras._both import KERAS_2, Both, stated, theirs
from tfparity.suites.keras._layer import Layer, layer, plainly
from tfparity.suites.keras._tables._values import FIRST, GRADIENTS, IMAGES, STEPS, TUPLES
from tfparity.suites.keras._uses import given

BOXES = numbers(1, 4, 5, 4, 3)
SQUARES = numbers(1, 4, 5, 4)
TOKENS = tensor([[0, 3, 3], [2, 1, 0]])


def _margins(sizes: list[Any]) -> Both:
    """One number for all sides is an array of one on .NET."""
    return Both(Held(tensor(sizes)), sizes[0] if len(sizes) == 1 else sizes)


def _cropping(name: str, data: Any, each_side: list[list[int]], each_axis: list[int]) -> Layer:
    forms = [_margins(each_side), _margins(each_axis), _margins([1])]
    uses = [given(form, **options) for form in forms for options in ({}, {"data_format": FIRST})]
    return layer(name, data, *uses, also=("shape",))


def _category_encoding(*arguments: Any, count_weights: None = None, **options: Any) -> Any:
    return KERAS_2.layers.CategoryEncoding(*arguments, **options)


COUNT_WEIGHTS = numbers(2, 3)

LAYERS = (
    layer("Flatten", IMAGES, given(), given().at("rank 1", numbers(3)), given(data_format=FIRST)),
    layer(
        "Reshape", STEPS, given([3, 5]), given([5, 1, 3]), given([-1, 5]).through("Reshape-unknown"), also=("shape",)
    ),
    layer("Permute", IMAGES, given([2, 1, 3]), given([3, 1, 2]), also=("shape",), causes=TUPLES),
    layer("Cropping1D", STEPS, given(_margins([1])), given(_margins([1, 2])), also=("shape",)),
    _cropping("Cropping2D", SQUARES, [[1, 0], [1, 2]], [0, 1]),
    _cropping("Cropping3D", BOXES, [[1, 0], [1, 2], [0, 1]], [1, 0, 1]),
    layer("ZeroPadding2D", IMAGES, given(_margins([[1, 1], [1, 1]])), given(_margins([[1, 2], [0, 3]]))),
    layer("UpSampling1D", STEPS, given(2), given(3)),
    layer(
        "UpSampling2D",
        IMAGES,
        given([2, 2]),
        given([2, 3]),
        given().through("UpSampling2D-default-size").checking("call"),
        given([2, 3], interpolation="bilinear").through("UpSampling2D-bilinear"),
        given([2, 3], data_format=FIRST),
    ),
    layer(
        "Resizing",
        IMAGES,
        given(3, 6),
        given(7, 3, interpolation="nearest"),
        given(7, 3, interpolation="bicubic").checking("call"),
        entry=Both(KERAS_2.layers.preprocessing.Resizing, KERAS_2.layers.Resizing),
        causes=dict.fromkeys(GRADIENTS, "Resizing-gradient"),
    ),
    layer(
        "CategoryEncoding",
        TOKENS,
        given(4, output_mode=stated("one_hot")).at("vector", TOKENS[0]),
        given(5, output_mode="multi_hot"),
        given(4, output_mode="count"),
        given(4, output_mode="count", count_weights=Both(Held(COUNT_WEIGHTS), None))
        .called(lambda made, inputs: plainly(made, inputs, count_weights=theirs(COUNT_WEIGHTS)))
        .checking("call"),
        python=_category_encoding,
        causes={"to-python": "/tensor_util.make_tensor_proto-InvalidCastException"},
    ),
)
