"""Causes that name a piece of code, not a whole class: what several classes share, or one of a class's branches."""

TITLES = {
    "boolean-mask-unknown-dimensions": "booleanMask and booleanMaskUpdate fail on a mask with an unknown dimension",
    "boolean-mask-update-indices": "booleanMaskUpdate is wrong for a mask of rank above 1, or an axis above 0",
    "dataset-map-dropped": "A Dataset's map is lost when another stage follows it",
    "label-smoothing-classes": "Categorical label smoothing divides by the wrong number of classes",
    "losses-squeeze": "Dropping a trailing dimension of 1 from a loss's input gives the wrong loss",
    "losses-unknown-rank": "Losses fail on inputs of unknown rank",
    "matmul-adjoint": "fops.linalg.matmul mishandles adjointA and adjointB",
    "matmul-batches": "fops.linalg.matmul mishandles batches of matrices",
    "metrics-auc-label-weights": "AUC mishandles labelWeights",
    "metrics-auc-multi-label": "AUC mishandles multiLabel",
    "metrics-best-threshold": "Metrics at a target recall, specificity or sensitivity do not give the best value",
    "metrics-class-id": "Precision and Recall mishandle a classId on inputs of rank 3",
    "metrics-integer-predictions": "Mean metrics are wrong for integer predictions",
    "metrics-mean-count": "Unweighted mean metrics are wrong when a dimension is unknown",
    "metrics-sample-weights": "Mean and Sum mishandle one weight a sample on values of rank 3",
    "metrics-top-k-unknown-classes": "Precision and Recall mishandle a topK when the number of classes is unknown",
    "optimizers-coupled-variables": "An optimizer updates a variable before another's gradient has read it",
    "optimizers-stopped-variable": "Optimizer.minimize mishandles a variable that is behind stopGradient",
    "optimizers-unused-variable": "Optimizer.minimize mishandles a variable that the loss does not use",
    "orthogonal-kernel": "The Orthogonal initializer mishandles a shape of rank above 2",
    "orthogonal-wide": "The Orthogonal initializer mishandles a matrix that is wider than it is tall",
    "softmax-cross-entropy": "Softmax cross-entropy from logits disagrees with Python's",
    "softmax-cross-entropy-axis": "Softmax cross-entropy from logits fails over any axis but the last",
    "softmax-cross-entropy-unknown-batch": "Softmax cross-entropy from logits fails when the batch size is unknown",
    "softmax-cross-entropy-unknown-sequence": "Softmax cross-entropy from logits fails on two unknown outer dimensions",
    "sparse-softmax-cross-entropy": "Sparse softmax cross-entropy disagrees with Python's",
    "sparse-softmax-cross-entropy-reshape": "Sparse softmax cross-entropy fails unless the logits have rank 2",
    "sparse-softmax-cross-entropy-shape-check": "Sparse softmax cross-entropy refuses sequences of unknown dimensions",
    "tensordot-axes-operand": "tensordot mishandles axes that are given as an operand",
    "tensordot-negative-axis": "tensordot contracts the wrong dimension for a negative axis",
    "tensordot-unknown-dimensions": "tensordot fails when a dimension is unknown",
    "variance-scaling-fans": "Glorot, He, LeCun and VarianceScaling have the wrong spread for a convolution kernel",
    "variance-scaling-uniform": "Uniform Glorot, He, LeCun and VarianceScaling draw from the wrong range",
}


def softmax_causes(rank: int, axis: int = -1) -> list[str]:
    """For a `Check`; a loss, a metric and `fops.nn` all reach this function, and the next."""
    if axis % rank != rank - 1:
        return ["softmax-cross-entropy-axis"]
    sequences = ["softmax-cross-entropy-unknown-sequence"] if rank > 2 else []
    return ["softmax-cross-entropy", "softmax-cross-entropy-unknown-batch", *sequences]


def sparse_softmax_causes(rank: int) -> list[str]:
    if rank == 2:
        return ["sparse-softmax-cross-entropy"]
    return ["sparse-softmax-cross-entropy-reshape", "sparse-softmax-cross-entropy-shape-check"]
