"""Writes the models that test_model.py checks into the current folder. It runs in the reference's Python."""

from pathlib import Path

import tensorflow as tf


class Scorer(tf.Module):
    """Has a nested function, a conditional, an embedding of four rows and a table from an asset."""

    def __init__(self, second=3.0, gain=2.0):
        self.first = tf.Variable([[1.0, -2.0], [0.5, 4.0]])
        self.second = tf.Variable([second, 1.0])
        self.rows = tf.Variable([[0.0], [1.0], [4.0], [9.0]])
        self.gain = gain
        whole_line, number = tf.lookup.TextFileIndex.WHOLE_LINE, tf.lookup.TextFileIndex.LINE_NUMBER
        lines = tf.lookup.TextFileInitializer("colours.txt", tf.string, whole_line, tf.int64, number)
        self.table = tf.lookup.StaticHashTable(lines, -1)

    @tf.function(autograph=False)
    def head(self, x):
        scaled = tf.multiply(x, self.second, name="scaled")
        return tf.cond(tf.size(x) > 0, lambda: tf.nn.leaky_relu(-scaled, self.gain, name="bent"), lambda: scaled)

    @tf.function(input_signature=[tf.TensorSpec([None, 2], tf.float32)], autograph=False)
    def score(self, x):
        scores = self.head(tf.matmul(x, self.first))
        return {"scores": scores, "large": scores * 1e4}

    @tf.function(input_signature=[tf.TensorSpec([None, None], tf.int32)], autograph=False)
    def embed(self, ids):
        return {"rows": tf.gather(self.rows, ids)}

    @tf.function(input_signature=[tf.TensorSpec([None], tf.string)], autograph=False)
    def look_up(self, words):
        found = self.table.lookup(words)
        with tf.control_dependencies([tf.debugging.assert_non_negative(found[0])]):
            return {"ids": tf.identity(found), "upper": tf.strings.upper(words)}

    @tf.function(input_signature=[tf.TensorSpec([], tf.string)], autograph=False)
    def decode(self, picture):
        return {"pixels": tf.io.decode_png(picture)}

    @tf.function(input_signature=[tf.TensorSpec([1, 2], tf.float32)], autograph=False)
    def logarithm(self, x):
        return {"y": tf.math.log(x - 5)}


def save(name, model, *keys):
    tf.saved_model.save(model, name, {key: getattr(model, key) for key in keys})


Path("colours.txt").write_text("red\ngreen\nblue\n")
save("scorer", Scorer(), "score", "embed", "look_up")
save("other-weight", Scorer(second=3.5), "score")
save("other-branch", Scorer(gain=0.5), "score")


def save_functions(name, functions):
    spec = [tf.TensorSpec([None, 4], tf.float32, name="x")]
    module.functions = {
        key: tf.function(body, input_signature=spec, autograph=False) for key, body in functions.items()
    }
    tf.saved_model.save(module, name, dict(module.functions))


def rewritten(x):
    module.kept.assign(tf.random.normal([]))
    return {"y": x * module.kept}


module = tf.Module()
for name, sign in (("right", 1.0), ("wrong", -1.0)):
    save_functions(name, {
        "masked": lambda x, sign=sign: {"y": x * sign * 5 + [0.0, -1e9, -1e9, -1e9]},
        "mixed": lambda x, sign=sign: {"y": x * (1 + sign / 200), "half": tf.cast(x, tf.bfloat16)},
        "zeros": lambda x: {"y": tf.nn.relu(x - 2)},
        "infinite": lambda x: {"y": x / 0},
        "empty": lambda x: {"y": x[:0], "sum": tf.reduce_sum(x)},
        "nan": lambda x: {"y": tf.sqrt(-1 - x), "rows": tf.shape(x)[0]},
        "first_class": lambda x: {"y": x + 1, "class": tf.argmax(x + tf.one_hot(0, 4) * 9, 1)},
    })  # fmt: skip

module.kept = tf.Variable(0.0)
both = tf.function(lambda x: (x * 2, tf.random.uniform(tf.shape(x))), autograph=False)
save_functions("random", {
    "coin": lambda x: {"y": tf.random.categorical(x[:, :2] * 0, 1) + 1},
    "seeded": lambda x: {"y": x + tf.random.normal([4], seed=1)},
    "rare": lambda x: {"y": x + tf.cast(tf.random.uniform([]) < 1e-9, tf.float32)},
    "looped": lambda x: {"y": tf.while_loop(lambda y: y[0, 0] < 9, lambda y: (y + tf.random.gamma([], 1.0),), (x,))[0]},
    "rewritten": rewritten,
    "partly": lambda x: dict(zip(("steady", "y"), both(x), strict=True)),
    "stateless": lambda x: {"y": x + tf.random.stateless_normal([4], [1, 2])},
})  # fmt: skip

ragged, sparse = tf.RaggedTensorSpec, tf.SparseTensorSpec
rows = {
    "ragged": (lambda x, w: {"y": tf.reduce_sum(x, 1) * w}, [ragged([None, None]), tf.TensorSpec([None], name="w")]),
    "nested": (lambda x: {"y": x.to_tensor()}, [ragged([3, None, None, 2], ragged_rank=2, row_splits_dtype=tf.int32)]),
    "sparse": (lambda x: {"y": tf.sparse.sparse_dense_matmul(x, tf.ones([x.shape[1], 1]))}, [sparse([None, 5])]),
    "both": (
        lambda x: {"y": tf.sparse.to_dense(x["a"]), "z": tf.strings.reduce_join(x["b"], 1)},
        [{"a": sparse([None, None]), "b": ragged([None, None], tf.string)}],
    ),
    "returned": (
        lambda x: {"y": tf.RaggedTensor.from_tensor(x), "z": tf.sparse.from_dense(x)},
        [tf.TensorSpec([None, 2])],
    ),
}
module = tf.Module()
traced = {key: tf.function(body, input_signature=spec, autograph=False) for key, (body, spec) in rows.items()}
# The model tells the structure only of the functions that it holds.
module.held = [traced["ragged"], traced["sparse"]]
tf.saved_model.save(module, "composite", traced)

save("pictures", Scorer(), "decode", "logarithm")

odd = {
    "texts": tf.TensorSpec([None, None], tf.string, name="int-s"),
    "flag": tf.TensorSpec([], tf.bool, name="IntS"),
    "pixels": tf.TensorSpec([None, None, 8], tf.uint8, name="a/b"),
    "ids": tf.TensorSpec(None, tf.int64, name="a_b_"),
}


def several(texts, flag, pixels, ids):
    return {
        'say "*/ \\u000a\n': texts + "], é\n",
        "2": tf.logical_not(flag),
        "größe": pixels,
        "class": ids * 2**40,
        "long": tf.range(5000.0) / 7,
    }


module.count = tf.Variable(0.0, dtype=tf.float64)
module.functions = {
    "it's odd/1": tf.function(several, input_signature=list(odd.values()), autograph=False),
    "count": tf.function(lambda: {"y": module.count.assign_add(0.1)}, input_signature=[]),
    "bytes": tf.function(lambda x: {"y": tf.io.encode_base64(x)}, input_signature=[tf.TensorSpec([2], tf.string)]),
}
tf.saved_model.save(module, "odd", dict(module.functions))

# Old enough for every release's core.
with tf.compat.v1.Session(graph=tf.Graph()) as session:
    fed = tf.compat.v1.placeholder(tf.float32, [None, 2])
    outputs = {"y": fed * 3, "text": tf.constant(["a", "b"]), "raw": tf.constant([b"\xff\0"])}
    tf.compat.v1.saved_model.simple_save(session, "old", {"x": fed}, outputs)
