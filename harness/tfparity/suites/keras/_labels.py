"""Four samples of three classes, in each form that a loss or metric takes."""

import numpy

from tfparity.suites.api.dotnet._inputs import numbers, tensor

CLASSES = tensor([2, 0, 1, 2])
ONE_HOT = numpy.eye(3, dtype="float32")[CLASSES]
TRUTHS = tensor([[1.0, 0.0, 1.0], [0.0, 0.0, 1.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]])
PROBABILITIES = tensor([[0.15, 0.2, 0.65], [0.32, 0.6, 0.08], [0.55, 0.1, 0.35], [0.12, 0.43, 0.45]])
EXTREMES = tensor([[0.0, 0.0, 1.0], [0.0, 1.0, 0.0], [1.0, 1e-8, 0.0], [0.5, 0.5, 0.0]])
"""Wrong with certainty, so that an epsilon decides the result."""
LOGITS = numbers(4, 3, start=25)
WEIGHTS = tensor([0.5, 2.0, 0.0, 1.25])
