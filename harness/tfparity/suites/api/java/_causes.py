"""The `Check.causes` of the two cross-entropy functions, which a loss, a metric and `fops.nn` all reach."""


def softmax_causes(rank: int, axis: int = -1) -> list[str]:
    if axis % rank != rank - 1:
        return ["softmax-cross-entropy-axis"]
    sequences = ["softmax-cross-entropy-unknown-sequence"] if rank > 2 else []
    return ["softmax-cross-entropy", "softmax-cross-entropy-unknown-batch", *sequences]


def sparse_softmax_causes(rank: int) -> list[str]:
    if rank == 2:
        return ["sparse-softmax-cross-entropy"]
    return ["sparse-softmax-cross-entropy-reshape", "sparse-softmax-cross-entropy-shape-check"]
