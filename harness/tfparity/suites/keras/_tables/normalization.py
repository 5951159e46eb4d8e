"""Layers that normalize."""

from tfparity.suites.keras._layer import POOL, layer
from tfparity.suites.keras._tables._values import CONSTANT, IMAGES, ROWS, STEPS, TUPLES
from tfparity.suites.keras._uses import given

POSITIVE = abs(POOL) + 0.25
"""Variances are among the weights."""
SCALES = {"beta_initializer": CONSTANT(0.25), "gamma_initializer": CONSTANT(1.5)}
AVERAGES = {"moving_mean_initializer": CONSTANT(-0.5), "moving_variance_initializer": CONSTANT(2.0)}

LAYERS = (
    layer(
        "BatchNormalization",
        IMAGES,
        given(),
        given(momentum=0.6, epsilon=0.25, name="scaled", **SCALES, **AVERAGES),
        given(trainable=False).through("frozen-count_params", "weights"),
        given(momentum=0.6).at("rank 2", ROWS).through("BatchNormalization-unfused"),
        given(axis=1).at("rank 3", STEPS).through("BatchNormalization-inner-axis"),
        given(axis=2).through("BatchNormalization-fused-axis").checking("call"),
        given(center=False).checking("call"),
        given(scale=False).checking("call"),
        given(renorm=True, renorm_momentum=0.5).checking("call"),
        weighted=True,
        also=("training",),
        pool=POSITIVE,
    ),
    layer(
        "LayerNormalization",
        STEPS,
        given(-1),
        given(1, epsilon=0.25, beta_initializer=SCALES["beta_initializer"]),
        given([1, 2]),
        given(-1, epsilon=1e-6),
        given(-1, **SCALES).through("LayerNormalization-gamma_initializer", "initial").checking("initial"),
        given(-1, center=False).through("LayerNormalization-center-scale").checking("call", "weights"),
        given(-1, scale=False).through("LayerNormalization-center-scale").checking("call", "weights"),
        weighted=True,
    ),
    layer(
        "Normalization",
        STEPS,
        given(mean=0.5, variance=4.0),
        given(input_shape=[5, 3], axis=None, mean=-1.0, variance=0.25, invert=True),
        given(axis=1, mean=0.5, variance=0.0),
        given(mean=-1.0, variance=0.25, invert=True).through("saved-Normalization-invert", "reloaded"),
        causes=TUPLES,
    ),
)
