"""The inputs and options that several tables use."""

from tfparity.suites.api.dotnet._inputs import numbers
from tfparity.suites.keras._both import KERAS_2, TF, Both, keras

ROWS = numbers(3, 4)
STEPS = numbers(2, 5, 3, start=10)
IMAGES = numbers(2, 5, 4, 2, start=20)

CONSTANT = Both(TF.constant_initializer, KERAS_2.initializers.Constant)
L2 = keras.regularizers.l2
RELU, SIGMOID = Both(KERAS_2.activations.Relu(), "relu"), Both(KERAS_2.activations.Sigmoid(), "sigmoid")
INITIALIZERS = {"kernel_initializer": CONSTANT(0.25), "bias_initializer": CONSTANT(-0.5)}
NAMED_INITIALIZERS = {"kernel_initializer": "ones", "bias_initializer": "ones"}
SATURATED = ("large-gradient",)
"""Of a saturated softmax or gate, little is left but rounding."""
GRADIENTS = ("gradient", "large-gradient")
TUPLES = {"from-python": "load-python-tuples"}
"""For a layer of which Python saves an option as a tuple, and .NET does not read it as a shape."""
FIRST = "channels_first"
