"""Convolution and pooling."""

from tfparity.suites.api.dotnet._inputs import numbers
from tfparity.suites.keras._both import KERAS_2, Both, ours, renamed, stated
from tfparity.suites.keras._layer import layer
from tfparity.suites.keras._tables._values import (
    FIRST,
    GRADIENTS,
    IMAGES,
    INITIALIZERS,
    L2,
    NAMED_INITIALIZERS,
    RELU,
    STEPS,
    TUPLES,
)
from tfparity.suites.keras._uses import given

DEEP_STEPS = numbers(2, 5, 4, start=7)
NONE = "linear"
"""Without an activation, C# cannot choose between the overloads of `Conv2D`."""
BIASED = {"use_bias": True}

LAYERS = (
    layer(
        "Conv1D",
        STEPS,
        given(2, [3]),
        given(2, [2], strides=2, padding="same", activation="tanh", **NAMED_INITIALIZERS),
        given(2, [2], use_bias=False),
        given(2, [2], dilation_rate=2).through("convolution-dilation"),
        given(2, [3], padding="causal").through("Conv1D-causal"),
        given(4, [2], groups=2).at("4 channels", DEEP_STEPS).checking("call", "weights"),
        weighted=True,
    ),
    layer(
        "Conv2D",
        IMAGES,
        given(3, [3, 2], activation=NONE),
        given(3, [2, 3], strides=[2, 1], padding="same", activation="tanh", **NAMED_INITIALIZERS),
        given(3, Both([2], 2), activation=RELU, **INITIALIZERS),
        given(2, kernel_size=stated([5, 5]), padding="same", activation=NONE, use_bias=False),
        given(3, [2, 2], [1, 1], "valid").through("Conv2D-short-overload"),
        given(3, [2, 2], dilation_rate=[2, 1], activation=NONE).through("convolution-dilation"),
        given(4, [2, 2], groups=2, activation=NONE).checking("call", "weights"),
        given(3, [2, 2], kernel_regularizer=L2(0.3), bias_regularizer=L2(0.2)),
        given(3, [2, 2], activity_regularizer=L2(0.3)),
        weighted=True,
    ),
    layer(
        "Conv2DTranspose",
        IMAGES,
        given(3, [3, 2], bias_initializer=stated("glorot_uniform")).through("Conv2DTranspose-bias"),
        given(3, [3, 2], strides=[2, 3], output_padding="same", activation="tanh", use_bias=False),
        given(3, [2, 2], **NAMED_INITIALIZERS).checking("initial"),
        given(3, [2, 2], dilation_rate=[2, 2], use_bias=False),
        given(3, [2, 2], data_format=FIRST, use_bias=False).through("Conv2DTranspose-channels_first"),
        given(3, [2, 2], use_bias=False, kernel_regularizer="l2", bias_regularizer="l2"),
        given(3, [2, 2], use_bias=False, activity_regularizer="l2"),
        python=renamed(KERAS_2.layers.Conv2DTranspose, output_padding="padding"),
        weighted=True,
        causes=dict.fromkeys((*GRADIENTS, "fit"), "/gradients/Conv2DBackpropInput"),
        differs="keras.layers.Conv2DTranspose takes Keras's padding under the name output_padding",
    ),
    layer(
        "DepthwiseConv2D",
        IMAGES,
        given([3, 2], use_bias=stated(False)),
        given([2, 3], strides=[2, 2], padding="same", activation="tanh", depthwise_initializer="ones", **BIASED),
        given([2, 2], depth_multiplier=3, use_bias=stated(False)),
        given([2, 2], depth_multiplier=3, **BIASED).through("DepthwiseConv2D-bias"),
        given([2, 2], dilation_rate=[2, 2], **BIASED).through("DepthwiseConv2D-dilation"),
        given([2, 2], data_format=FIRST, use_bias=stated(False)).through("DepthwiseConv2D-channels_first"),
        given(
            [2, 2],
            kernel_initializer=ours("ones"),
            depthwise_initializer=Both(None, "ones"),
            bias_initializer="ones",
            **BIASED,
        ).checking("initial"),
        weighted=True,
        causes={"to-python": "saved-input_spec"},
    ),
    layer(
        "MaxPooling1D",
        STEPS,
        given(),
        given(pool_size=3, strides=2, padding="same"),
        given(data_format=FIRST).through("MaxPooling1D-channels_first"),
        causes=TUPLES,
    ),
    *(
        layer(name, IMAGES, given(), given(pool_size=[3, 2], strides=[2, 1], padding="same"), given(Both([3], 3)))
        for name in ("MaxPooling2D", "AveragePooling2D")
    ),
    *(
        layer(f"Global{kind}Pooling{rank}D", data, given(), given(data_format=FIRST))
        for kind in ("Average", "Max")
        for rank, data in ((1, STEPS), (2, IMAGES))
    ),
)
