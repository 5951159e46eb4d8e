import numpy as np
import tensorflow as tf


def show(value):
    array = np.asarray(value)
    return f"{array.dtype} {list(array.shape)} [{', '.join(map(str, array.flat))}]"


# The same steps in Python (TensorFlow 2.21.0), for comparison.
# Run: TF_ENABLE_ONEDNN_OPTS=0 python repro.py
graph = tf.Graph()
with graph.as_default():
    constant = tf.constant([1.0, 1.0])
session = tf.compat.v1.Session(graph=graph, config=tf.compat.v1.ConfigProto())
session.run([constant], feed_dict={})[0].fill(3.0)
again = session.run([constant], feed_dict={})
print("actual:  ", show(again[0]))
