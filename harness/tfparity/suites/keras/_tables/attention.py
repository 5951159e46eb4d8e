"""Attention."""

from collections.abc import Sequence
from typing import Any

from tfparity.cases import Value
from tfparity.suites.api.dotnet._inputs import numbers, tensor
from tfparity.suites.keras._both import Both, dotnet, on, ours, theirs
from tfparity.suites.keras._layer import layer, plainly
from tfparity.suites.keras._tables._values import INITIALIZERS, L2, SATURATED, TUPLES
from tfparity.suites.keras._tables.elementwise import one_by_one
from tfparity.suites.keras._uses import given

QUERY, VALUE, KEY = numbers(2, 3, 4, start=5), numbers(2, 5, 4, start=35), numbers(2, 5, 4, start=60)
GRID = numbers(2, 3, 2, 4, start=9)
MASK = (numbers(2, 3, 5) > -0.8).astype("int32")


def _causal(made: Value, inputs: Sequence[Value], **keywords: Any) -> Both:
    return plainly(made, inputs, use_causal_mask=theirs(True), **keywords)


def _on_itself(made: Value, inputs: Sequence[Value], **keywords: Any) -> Both:
    return one_by_one(made, [*inputs, *inputs], **keywords)


def _masked(made: Value, inputs: Sequence[Value], **keywords: Any) -> Both:
    """.NET takes a last input of truth values for the wish to have the scores, so the masks need one after them."""
    masks = [MASK[:, :, 0] > 0, MASK[:, 0] > 0]
    return plainly(made, [*inputs, *map(ours, (*masks, tensor(False)))], mask=theirs(masks), **keywords)


def _scored(made: Value, inputs: Sequence[Value], **keywords: Any) -> Both:
    """.NET asks for the scores by a last input."""
    return plainly(made, [*inputs, ours(tensor(True))], return_attention_scores=theirs(True), **keywords)


def _heads_scored(made: Value, inputs: Sequence[Value], **keywords: Any) -> Both:
    return Both(dotnet(_scored(made, inputs, **keywords)), on(made)(*inputs, return_attention_scores=True, **keywords))


LAYERS = (
    layer(
        "Attention",
        (QUERY, VALUE),
        given(use_scale=True),
        given(use_scale=True, score_mode="concat").at("with a key", QUERY, VALUE, KEY),
        given(),
        given(score_mode="concat").called(_scored).checking("call"),
        given(causal=ours(True))
        .at("on itself", VALUE, KEY)
        .called(_causal)
        .through("Attention-causal")
        .checking("call", "model"),
        given().at("masked", QUERY, VALUE, KEY).called(_masked).checking("call"),
        given(dropout=0.5),
        weighted=True,
        never=SATURATED,
        causes=dict.fromkeys(("weights", "gradient"), "Attention-weight-shape"),
    ),
    layer(
        "MultiHeadAttention",
        (QUERY, VALUE),
        given(2, 3),
        given(3, 2, value_dim=4, output_shape=[2, 3], **INITIALIZERS).at("with a key", QUERY, VALUE, KEY),
        given(2, 3, attention_axes=[2]).at("rank 4", GRID, GRID[::-1]),
        given(2, 3, use_bias=False).through("EinsumDense-without-bias"),
        given(2, 3).at("masked", QUERY, VALUE, KEY, MASK).through("Softmax-mask").checking("call"),
        given(2, 3).called(_heads_scored).checking("call"),
        given(2, 3, dropout=0.5),
        given(2, 3, kernel_regularizer=L2(0.3), bias_regularizer=L2(0.2)).at("", QUERY).called(_on_itself),
        given(2, 3, activity_regularizer=L2(0.3)).at("", QUERY).called(_on_itself),
        weighted=True,
        calling=one_by_one,
        causes=TUPLES,
        never=SATURATED,
    ),
)
