import numpy as np
import tensorflow as tf


def show(value):
    array = np.asarray(value)
    return f"{array.dtype} {list(array.shape)} [{', '.join(map(str, array.flat))}]"


# The same steps in Python (TensorFlow 2.21.0), for comparison.
# Run: TF_ENABLE_ONEDNN_OPTS=0 python repro.py
input_value = tf.constant(np.array([b'a', b'\xc3\xa9'], object), dtype=tf.dtypes.string)
size = tf.raw_ops.Size(input=input_value)
print("actual:  ", show(size))
