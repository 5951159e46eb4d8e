"""Quantized arithmetic, and its simulation in floats."""

from typing import Any

from tfparity.suites.ops._recipe import Change, Typed, also, bad, call, each, recipe, x

_RANGE = (-1.5, 1.0)
_PER_CHANNEL = ([-1.5, -1.0, -0.5], [1.0, 0.5, 2.0])
_BITS = each(num_bits=[3])
_WINDOW = {"strides": [1, 1, 1, 1], "padding": "VALID"}
_BY_AXIS = also(input_min=_PER_CHANNEL[0], input_max=_PER_CHANNEL[1], axis=1)
_WIDE = Typed([[1 << 20, -(1 << 24)], [0, 1 << 28]], "qint32")
_SCALE = (0.05, 0)


def _limits(*prefixes: str, bits: int = 8) -> dict[str, Any]:
    ends = {"min": -(1 << bits - 1), "max": (1 << bits - 1) - 1}
    return {f"{prefix}quantization_{end}_val": value for prefix in prefixes for end, value in ends.items()}


def _by_channel(axis: int, *prefixes: str) -> Change:
    values = {"scales": [0.05, 0.1], "zero_points": [0, 1], "quantization_axis": axis}
    return also(**{prefix + name: value for prefix in prefixes for name, value in values.items()})


_PRODUCT = _limits("lhs_", "rhs_") | _limits("output_", bits=32)
_CONVOLVED = [
    _by_channel(0, "rhs_"),
    *each(window_strides=[[2, 1]], lhs_dilation=[[2, 1]], rhs_dilation=[[2, 1]], batch_group_count=[2]),
    also(feature_group_count=2, rhs=x(2, 1, 2, 2)),
    also(padding="EXPLICIT", explicit_padding=[1, 0, 0, 1]),
    bad(dimension_numbers="no message"),
]

RECIPES = [
    recipe(
        "FakeQuantWithMinMaxArgs FakeQuantWithMinMaxArgsGradient",
        call(),
        each(min=[-1.0], max=[0.1]),
        also(min=-0.9, max=1.6, num_bits=2),
        _BITS,
    ),
    recipe("FakeQuantWithMinMaxVars", call(x(2, 3), *_RANGE), _BITS),
    recipe("FakeQuantWithMinMaxVarsGradient", call(x(2, 3), x(2, 3), *_RANGE), _BITS),
    recipe("FakeQuantWithMinMaxVarsPerChannel", call(x(2, 3), *_PER_CHANNEL), _BITS),
    recipe("FakeQuantWithMinMaxVarsPerChannelGradient", call(x(2, 3), x(2, 3), *_PER_CHANNEL), _BITS),
    recipe(
        "QuantizeAndDequantizeV2 QuantizeAndDequantizeV3 QuantizeAndDequantizeV4",
        call(x(2, 3), *_RANGE, 8),
        _BITS,
        _BY_AXIS,
    ),
    recipe("QuantizeAndDequantizeV4Grad", call(x(2, 3), x(2, 3), *_RANGE), _BY_AXIS),
    recipe(
        "QuantizeV2",
        call(x(2, 3), *_RANGE),
        also(min_range=_PER_CHANNEL[0], max_range=_PER_CHANNEL[1], axis=1),
        also(mode="SCALED", round_mode="HALF_TO_EVEN", narrow_range=True),
        each(ensure_minimum_range=[5.0]),
    ),
    recipe(
        "Dequantize",
        call(x(2, 3), *_RANGE),
        also(mode="SCALED", narrow_range=True),
        also(min_range=_PER_CHANNEL[0], max_range=_PER_CHANNEL[1], axis=1),
    ),
    recipe("Dequantize", call(x(2, 3), *_RANGE, mode="SCALED"), dtypes=["qint8"], keep=["mode", "dtype"]),
    recipe("QuantizeDownAndShrinkRange RequantizationRange Requantize", call(_WIDE, -8.0, 8.0, *_RANGE)),
    recipe("QuantizedAdd QuantizedMul QuantizedMatMul", call(x(3, 3), x(3, 3), *_RANGE, *_RANGE), keep=["Tactivation"]),
    recipe(
        "QuantizedBatchNormWithGlobalNormalization",
        call(
            *(x(1, 2, 2, 2), *_RANGE, x(2), *_RANGE, x(2), 0.5, 2.0, x(2), *_RANGE, x(2), *_RANGE),
            variance_epsilon=0.01,
            scale_after_normalization=True,
        ),
    ),
    recipe("QuantizedBiasAdd", call(x(2, 3), x(3), *_RANGE, *_RANGE)),
    recipe("QuantizedRelu QuantizedRelu6", call(x(2, 3), *_RANGE), keep=["out_type"], dtypes=["quint8"]),
    recipe("QuantizedReshape", call(x(2, 3), [3, 2], *_RANGE)),
    recipe("QuantizedConcat", call(0, [x(1, 2), x(2, 2)], [-1.0, -2.0], [1.0, 2.0]), dtypes=["quint8", "qint32"]),
    recipe("QuantizedAvgPool QuantizedMaxPool", call(x(1, 3, 3, 1), *_RANGE, ksize=[1, 2, 2, 1], **_WINDOW)),
    recipe(
        "QuantizedConv2D",
        call(x(1, 3, 3, 1), x(2, 2, 1, 2), *_RANGE, *_RANGE, **_WINDOW),
        each(dilations=[[1] * 4]),
        bad(dilations=[2, 1, 1, 1]),
        keep=["Tfilter"],
        dtypes=["quint8"],
    ),
    recipe("QuantizedResizeBilinear", call(x(1, 2, 2, 1), [3, 4], *_RANGE), keep=["half_pixel_centers"]),
    recipe(
        "QuantizedResizeBilinear",
        call(x(1, 2, 2, 1), [3, 4], *_RANGE, half_pixel_centers=True),
        keep=["half_pixel_centers", "align_corners"],
        dtypes=["float32"],
    ),
    recipe(
        "QuantizedInstanceNorm",
        call(x(1, 2, 2, 16), *_RANGE),
        each(variance_epsilon=[0.5], min_separation=[9.0]),
        also(output_range_given=True, given_y_min=-1.0, given_y_max=2.0),
        keep=["output_range_given"],
    ),
    recipe(
        "UniformQuantize UniformDequantize",
        call(x(2, 3), *_SCALE, **_limits("")),
        _by_channel(0, ""),
    ),
    recipe(
        "UniformRequantize",
        call(x(2, 3), *_SCALE, 0.1, 1, **_limits("input_", "output_")),
        _by_channel(0, "input_"),
        _by_channel(0, "output_"),
    ),
    recipe(
        "UniformQuantizedClipByValue",
        call(x(2, 3), -20, 30, *_SCALE, **_limits("", bits=32)),
        also(min=[-20, -9], max=[30, 9], **_by_channel(0, "").values),
    ),
    recipe(
        "UniformQuantizedAdd",
        call(x(2, 3), x(2, 3), *_SCALE * 3, **_limits("lhs_", "rhs_", "output_", bits=32)),
        _by_channel(0, "lhs_", "rhs_", "output_"),
    ),
    recipe(
        "UniformQuantizedDot",
        call(x(2, 3), x(3, 2), *_SCALE * 3, **_PRODUCT),
        _by_channel(1, "rhs_"),
        bad(rhs_quantization_axis=0),
        bad(lhs_quantization_axis=0),
        bad(output_quantization_axis=0),
    ),
    recipe(
        "UniformQuantizedDotHybrid",
        call(x(2, 3), x(3, 2), *_SCALE, **_limits("rhs_")),
        _by_channel(1, "rhs_"),
        bad(rhs_quantization_axis=0),
    ),
    recipe(
        "UniformQuantizedConvolution",
        call(x(2, 2, 3, 3), x(2, 2, 2, 2), *_SCALE * 3, padding="VALID", **_PRODUCT),
        _CONVOLVED,
        bad(lhs_quantization_axis=0),
        bad(output_quantization_axis=0),
    ),
    recipe(
        "UniformQuantizedConvolutionHybrid",
        call(x(2, 2, 3, 3), x(2, 2, 2, 2), *_SCALE, padding="VALID", **_limits("rhs_")),
        _CONVOLVED,
    ),
]
