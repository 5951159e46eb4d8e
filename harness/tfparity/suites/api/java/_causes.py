"""Causes for the two cross-entropy functions, which a loss, a metric and `fops.nn` all reach.

Each function gives the cause for static shapes and the one for unknown dimensions, by the branch that the call takes.
"""


def softmax_causes(rank: int, axis: int = -1) -> tuple[str, str]:
    if axis % rank != rank - 1:
        return "softmax-cross-entropy-axis", ""
    return "softmax-cross-entropy", "softmax-cross-entropy-unknown-" + ("sequence" if rank > 2 else "batch")


def sparse_softmax_causes(rank: int) -> tuple[str, str]:
    if rank == 2:
        return "sparse-softmax-cross-entropy", ""
    return "sparse-softmax-cross-entropy-reshape", "sparse-softmax-cross-entropy-shape-check"
