"""Biases, normalisation, losses, recurrent cells and sequence decoders."""

from typing import Any

from tfparity.suites.ops._recipe import OUT, Recipe, also, bad, call, each, fraction, positive, recipe, x
from tfparity.suites.ops._values import EDGES

_IMAGE = x(2, 3, 3, 3)
_LRN = each(depth_radius=[1], bias=[2.0], alpha=[0.1], beta=[0.75])
_NORMALISED = each(epsilon=[0.1], exponential_avg_factor=[0.25], data_format=["NCHW"])
_FIRST_THREE = [OUT[0], OUT[1], OUT[2]]
_CELL = each(forget_bias=[0.25], cell_clip=[0.2])
# A label, a blank and that label again, so that there is a repeat to merge.
_STAMMER = [[[9.0 * (label == best) - label for label in range(4)]] * 2 for best in (1, 3, 1, 2, 0)]
_LOGITS, _LENGTHS = x(5, 2, 4), [5, 4]


def _lstm(*time: int) -> list[Any]:
    """Two examples of three features, and two cells."""
    return [x(*time, 2, 3), x(2, 2), x(2, 2), x(5, 8, low=-1, high=1), x(2), x(2), x(2), x(8)]


def _gates(count: int, *time: int) -> list[Any]:
    return [fraction(*time, 2, 2) for _ in range(count)]


def _gru() -> list[Any]:
    return [x(2, 3), x(2, 2), x(5, 4, low=-1, high=1), x(5, 2, low=-1, high=1), x(4), x(2)]


def _training(ops: str, *inputs: Any) -> Recipe:
    # The outputs after the third are scratch space.
    return recipe(ops, call(*inputs), _NORMALISED, reads=_FIRST_THREE)


RECIPES = [
    recipe(
        "BiasAdd BiasAddV1",
        call(x(2, 3, 3), x(3)),
        call(x(2, 3), x(3)),
        also(data_format="NCHW"),
        also(value=x(2, 3, 2, 2), data_format="NCHW"),
        bad(bias=x(2)),
    ),
    recipe("BiasAddGrad", call(x(2, 3, 2, 2)), call(x(2, 3)), also(data_format="NCHW")),
    recipe(
        "Softmax LogSoftmax",
        call(x(2, 3)),
        call(x(4)),
        call(x(2, 2, 3)),
        call(x(2, 1, 2, 2)),
        call([[[0.0, 0.0]]]),
        call([[1000.0, 0.0], [-1000.0, 0.0]]),
        call(x(0, 3)),
        call(x(EDGES // 2, 2, pattern="edges")),
    ),
    recipe(
        "SoftmaxCrossEntropyWithLogits",
        call(x(2, 3), [[0.25, 0.25, 0.5], [0.0, 1.0, 0.0]]),
        call(x(2, 3), [[0.25, 0.25, 0.5]]),
        bad(x(2, 3), x(2, 2)),
    ),
    recipe("SparseSoftmaxCrossEntropyWithLogits", call(x(3, 4), [1, 3, 0]), bad(labels=[1, 4, 0])),
    recipe("LRN", call(x(1, 2, 2, 7)), _LRN),
    recipe("LRNGrad", call(x(1, 2, 2, 7), x(1, 2, 2, 7), x(1, 2, 2, 7)), _LRN),
    _training("FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3", _IMAGE, x(3), x(3), x(3), positive(3)),
    _training(
        "FusedBatchNormGrad FusedBatchNormGradV2 FusedBatchNormGradV3",
        x(2, 3, 3, 3),
        _IMAGE,
        x(3),
        x(3),
        positive(3),
        x(0),
    ),
    recipe("LSTMBlockCell", call(*_lstm()), _CELL),
    recipe("LSTMBlockCellGrad", call(*_lstm(), *_gates(8), use_peephole=True)),
    recipe("BlockLSTM BlockLSTMV2", call(3, *_lstm(3)), _CELL),
    recipe("BlockLSTMGrad BlockLSTMGradV2", call(3, *_lstm(3), *_gates(9, 3), use_peephole=True)),
    recipe("GRUBlockCell", call(*_gru())),
    recipe("GRUBlockCellGrad", call(*_gru(), *_gates(4))),
    recipe(
        "CTCLoss",
        call(_LOGITS, [[0, 0], [0, 1], [1, 0], [1, 1]], [1, 1, 0, 2], _LENGTHS),
        also(sequence_length=[5, 1], ignore_longer_outputs_than_inputs=True),
    ),
    recipe("CTCGreedyDecoder", call(_LOGITS, _LENGTHS), each(blank_index=[0])),
    recipe(
        "CTCBeamSearchDecoder",
        call(_LOGITS, _LENGTHS, beam_width=3, top_paths=2),
        each(top_paths=[1], inputs=[_STAMMER]),
    ),
    recipe(
        "SdcaOptimizer SdcaOptimizerV2",
        call(
            *([[0, 0]], [[0, 1]], [[0.5, 1.5]], [x(1, 2)], [1.0], [1.0], [[0, 1]], [x(2)], [x(2)], [[0.0] * 4]),
            loss_type="squared_loss",
            l1=0.0,
            l2=1.0,
            num_loss_partitions=1,
            num_inner_iterations=1,
        ),
        # One example, since its threads update the weights without a lock; and adaptive sampling is unseeded.
        keep=["adaptive", "adaptative"],
    ),
]
