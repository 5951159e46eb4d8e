"""Every layer of TensorFlow.NET's Keras, with the arguments to try it on."""

from tfparity.suites.keras._tables import attention, convolution, dense, elementwise, normalization, recurrent, shaping

LAYERS = tuple(
    layer
    for table in (dense, elementwise, convolution, shaping, normalization, attention, recurrent)
    for layer in table.LAYERS
)
