"""Layers that multiply by a kernel or look up its rows."""

from tfparity.suites.api.dotnet._inputs import tensor
from tfparity.suites.keras._both import KERAS_2
from tfparity.suites.keras._layer import layer
from tfparity.suites.keras._tables._values import CONSTANT, INITIALIZERS, L2, RELU, ROWS, STEPS
from tfparity.suites.keras._uses import given

WORDS = tensor([[1, 4, 4, 0], [5, 2, 0, 0]])


def _einsum_dense(equation: str, output_shape: list[int], bias_axes: str | None, **options: object) -> object:
    sizes = [None if size < 0 else size for size in output_shape]
    return KERAS_2.layers.EinsumDense(equation, sizes, bias_axes=bias_axes, **options)


LAYERS = (
    layer(
        "Dense",
        ROWS,
        given(2),
        given(3, activation="sigmoid", input_shape=[4]),
        given(2, activation=RELU, **INITIALIZERS),
        given(2, use_bias=False).through("Dense-use_bias"),
        given(2).at("rank 3", STEPS).through("Dense-rank-3"),
        weighted=True,
    ),
    layer(
        "EinsumDense",
        STEPS,
        given("abc,cd->abd", [5, 2], "d"),
        given("abc,cde->abde", [-1, 2, 3], "de", activation=RELU, **INITIALIZERS),
        given("abc,cd->abd", [5, 2], None).through("EinsumDense-without-bias"),
        given("...c,cd->...d", [2], "d").through("EinsumDense-ellipsis"),
        given("abc,cd->abd", [5, 2], "d", kernel_regularizer=L2(0.3), bias_regularizer=L2(0.2)),
        given("abc,cd->abd", [5, 2], "d", activity_regularizer=L2(0.3)),
        python=_einsum_dense,
        weighted=True,
    ),
    layer(
        "Embedding",
        WORDS,
        given(6, 3),
        given(7, 2, embeddings_initializer=CONSTANT(0.25), mask_zero=True, input_length=4),
        given(6, 3, input_shape=[4]).at("float32", WORDS.astype("float32")).checking("call", "model"),
        weighted=True,
    ),
)
