"""The seed test as a plain Python script, as someone checking the report by hand would write it."""

import tensorflow as tf

with tf.Graph().as_default(), tf.compat.v1.Session() as session:
    given = tf.compat.v1.placeholder(tf.float32, [3])
    weights = tf.Variable([1.0, 1.0, 1.0])
    output = tf.reduce_sum(weights * given, 0)
    session.run(weights.initializer)
    initial = session.run(output, {given: [1.0, 1.0, 1.0]})
    session.run(weights).fill(3.0)
    print(initial, session.run(output, {given: [1.0, 1.0, 1.0]}))
