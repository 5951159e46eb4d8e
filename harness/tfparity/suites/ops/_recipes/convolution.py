"""Convolution and pooling, and the ops that compute their gradients."""

from typing import Any

from tfparity.suites.ops._recipe import LEFT_OUT, Recipe, also, bad, call, each, i64, of, recipe, x

_IMAGE, _VOLUME = x(2, 4, 4, 2), x(1, 3, 4, 3, 2)
_FILTER, _FILTER_3D = x(2, 2, 2, 3), x(2, 2, 2, 2, 2)
_ONES, _TWOS = [1, 1, 1, 1], [1, 2, 2, 1]
_PLAIN = {"strides": _ONES, "padding": "VALID"}
_PLAIN_3D = {"strides": [1, 1, 1, 1, 1], "padding": "VALID"}
# These windows tile the input, so that both paddings give one shape and one upstream gradient serves both.
_TILED = {"ksize": _TWOS, "strides": _TWOS, "padding": "VALID"}
_TILED_3D = {"ksize": [1, 1, 2, 3, 1], "strides": [1, 1, 2, 3, 1], "padding": "VALID"}
_STRIDED = {"strides": _TWOS, "padding": "VALID"}
_EXPLICIT = also(padding="EXPLICIT", explicit_paddings=[0, 0, 1, 0, 0, 1, 0, 0])
_NHWC, _NDHWC = also(data_format="NHWC"), also(data_format="NDHWC")
_POOLED, _POOLED_3D = x(2, 2, 2, 2), x(1, 3, 2, 1, 2)
_MAXIMA = of("MaxPoolV2", _IMAGE, _TWOS, _TWOS, padding="VALID")
_MAXIMA_3D = of("MaxPool3D", _VOLUME, **_TILED_3D)
_POSITIONS = of("MaxPoolWithArgmax", _IMAGE, **_TILED, Targmax="int64", include_batch_in_index=True)[1]
_FRACTIONAL = {"pooling_ratio": [1.0, 1.5, 1.5, 1.0], "deterministic": True, "seed": 3, "seed2": 4}
_RAMP = [[[[4.0 * row + column] for column in range(4)] for row in range(4)]]
_CUTS = i64([0, 1, 3])
_SIDES = [[0, 0], [1, 1], [1, 0], [0, 0]]


def _backward(op: str, channels: int, *inputs: Any) -> Recipe:
    return recipe(
        op,
        call(*inputs, x(2, 2, 2, channels), **_STRIDED),
        also(strides=_ONES, dilations=_TWOS),
        [] if op.startswith("Depthwise") else [bad(dilations=[2, 1, 1, 1])],
        also(**_EXPLICIT.values, strides=_ONES, out_backprop=x(2, 4, 4, channels)),
        _NHWC,
    )


RECIPES = [
    recipe(
        "Conv2D DepthwiseConv2dNative",
        call(_IMAGE, _FILTER, **_PLAIN),
        each(strides=[_TWOS], dilations=[_TWOS], data_format=["NHWC"]),
        also(strides=[1, 3, 3, 1], padding="SAME"),
        _EXPLICIT,
        bad(filter=x(2, 2, 3, 1)),
        bad(strides=[1, 1]),
    ),
    recipe(
        "Conv2D", call(x(1, 4, 5, 1), x(2, 3, 1, 2), strides=[1, 2, 1, 1], padding="SAME"), keep=["use_cudnn_on_gpu"]
    ),
    recipe(
        "Conv",
        call(_IMAGE, _FILTER, **_PLAIN),
        each(strides=[_TWOS], dilations=[_TWOS], data_format=["CHANNELS_LAST"]),
        also(input=x(2, 1, 3, 3, 2), batch_dims=2),
        also(filter=x(2, 2, 1, 4), groups=2),
        bad(groups=3),
        _EXPLICIT,
        dtypes=["float32", "float64", "float16"],
    ),
    _backward("Conv2DBackpropInput", 3, [2, 4, 4, 2], _FILTER),
    _backward("Conv2DBackpropFilter", 3, _IMAGE, [2, 2, 2, 3]),
    _backward("DepthwiseConv2dNativeBackpropInput", 6, [2, 4, 4, 2], _FILTER),
    _backward("DepthwiseConv2dNativeBackpropFilter", 6, _IMAGE, [2, 2, 2, 3]),
    recipe(
        "Conv3D",
        call(_VOLUME, _FILTER_3D, **_PLAIN_3D),
        each(strides=[[1, 1, 2, 1, 1]], dilations=[[1] * 5, [1, 1, 2, 1, 1]]),
        _NDHWC,
    ),
    recipe(
        "Conv3DBackpropInputV2",
        call([1, 3, 4, 3, 2], _FILTER_3D, x(1, 2, 3, 2, 2), **_PLAIN_3D),
        also(padding="SAME", out_backprop=_VOLUME, dilations=[1] * 5, data_format="NDHWC"),
        bad(dilations=[2, 1, 1, 1, 1]),
        keep=["padding"],
    ),
    recipe(
        "Conv3DBackpropFilterV2",
        call(_VOLUME, [2, 2, 2, 2, 2], x(1, 2, 3, 2, 2), **_PLAIN_3D),
        also(padding="SAME", out_backprop=x(1, 3, 4, 3, 2), dilations=[1] * 5, data_format="NDHWC"),
        bad(dilations=[2, 1, 1, 1, 1]),
        keep=["padding"],
    ),
    recipe("FusedPadConv2D", call(_IMAGE, _SIDES, _FILTER, mode="REFLECT", **_PLAIN)),
    recipe("FusedResizeAndPadConv2D", call(_IMAGE, [3, 5], _SIDES, _FILTER, mode="REFLECT", **_PLAIN)),
    recipe("Dilation2D", call(_IMAGE, x(2, 2, 2), rates=_ONES, **_PLAIN), each(rates=[_TWOS], strides=[_TWOS])),
    recipe(
        "Dilation2DBackpropInput Dilation2DBackpropFilter", call(_IMAGE, x(2, 2, 2), _POOLED, rates=_ONES, **_STRIDED)
    ),
    recipe(
        "AvgPool MaxPool MaxPoolWithArgmax",
        call(_IMAGE, ksize=[1, 3, 2, 1], **_PLAIN),
        also(strides=[1, 2, 3, 1], padding="SAME"),
        also(ksize=_TWOS, **_EXPLICIT.values),
        _NHWC,
        bad(ksize=[1, 2]),
    ),
    recipe("MaxPoolV2", call(_IMAGE, [1, 3, 2, 1], _ONES, padding="VALID"), also(strides=_TWOS, padding="SAME"), _NHWC),
    recipe("AvgPool3D MaxPool3D", call(_VOLUME, ksize=[1, 2, 2, 2, 1], **_PLAIN_3D), also(**_TILED_3D), _NDHWC),
    recipe("AvgPoolGrad", call([2, 4, 4, 2], _POOLED, **_TILED), _NHWC),
    recipe("AvgPool3DGrad", call([1, 3, 4, 3, 2], _POOLED_3D, **_TILED_3D), _NDHWC),
    recipe(
        "MaxPoolGrad MaxPoolGradV2",
        call(_IMAGE, _MAXIMA, _POOLED, _TWOS, _TWOS, **_TILED),
        also(padding="EXPLICIT", explicit_paddings=[0, 0, 1, 0, 0, 1, 0, 0]),
        _NHWC,
    ),
    recipe("MaxPoolGradGrad MaxPoolGradGradV2", call(_IMAGE, _MAXIMA, x(2, 4, 4, 2), _TWOS, _TWOS, **_TILED), _NHWC),
    recipe(
        "MaxPool3DGrad", call(_VOLUME, _MAXIMA_3D, _POOLED_3D, **_TILED_3D), _NDHWC, dtypes=["float32"], keep=["TInput"]
    ),
    recipe("MaxPool3DGradGrad", call(_VOLUME, _MAXIMA_3D, x(1, 3, 4, 3, 2), **_TILED_3D), _NDHWC),
    recipe(
        "MaxPoolGradWithArgmax",
        call(_IMAGE, _POOLED, _POSITIONS, **_TILED, include_batch_in_index=True),
        call(x(1, 2, 2, 1), x(1, 1, 1, 1), i64([[[[3]]]]), **_TILED),
        keep=["include_batch_in_index"],
    ),
    # The kernel keeps its generator between eager calls.
    recipe(
        "FractionalAvgPool FractionalMaxPool",
        call(x(1, 7, 8, 1), **_FRACTIONAL),
        each(seed=[5, LEFT_OUT], seed2=[6, LEFT_OUT]),
        bad(deterministic=LEFT_OUT),
        keep=["deterministic"],
        eager=False,
    ),
    recipe("FractionalAvgPoolGrad", call([1, 4, 4, 1], x(1, 2, 2, 1), _CUTS, _CUTS)),
    recipe(
        "FractionalMaxPoolGrad",
        call(_RAMP, [[[[0.0], [2.0]], [[8.0], [10.0]]]], x(1, 2, 2, 1), _CUTS, _CUTS),
        also(orig_output=[[[[5.0], [7.0]], [[13.0], [15.0]]]], overlapping=True),
        keep=["overlapping"],
    ),
    recipe(
        "ExtractImagePatches", call(_IMAGE, ksizes=_TWOS, rates=_ONES, **_PLAIN), each(rates=[_TWOS], strides=[_TWOS])
    ),
    recipe("ExtractVolumePatches", call(_VOLUME, ksizes=[1, 2, 2, 2, 1], **_PLAIN_3D), each(strides=[[1, 1, 2, 1, 1]])),
]
