"""Small models, written and exported the ways that Python's users do. Their weights are the same in every run."""

import importlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy
import tensorflow as tf

from tfparity.bindings.python.driver.driver import Driver

_COLOURS = ["red", "green", "blue", "grün"]


def export(d: Driver, name: str, folder: str) -> None:
    if name in _LAYERS:
        _keras(name, folder)
    else:
        _OTHERS[name](folder)


_LAYERS: dict[str, Callable[[Any], tuple[Any, Any]]] = {
    "dense": lambda k: (k.Input([4]), [k.layers.Dense(5, "relu"), k.layers.Dense(3, "softmax")]),
    "convolutional": lambda k: (
        k.Input([None, None, 2]),
        [k.layers.Conv2D(3, 3), k.layers.BatchNormalization(), k.layers.MaxPool2D(), k.layers.GlobalAvgPool2D()],
    ),
    "recurrent": lambda k: (k.Input([None], dtype="int32"), [k.layers.Embedding(10, 3), k.layers.LSTM(2)]),
    "attention": lambda k: (
        k.Input([None, 4]),
        [lambda x: k.layers.MultiHeadAttention(2, 3)(x, x), k.layers.LayerNormalization()],
    ),
}


def _keras(name: str, folder: str) -> None:
    keras = importlib.import_module("keras")
    x, layers = _LAYERS[name](keras)
    y = x
    for layer in layers:
        y = layer(y)
    model, random = keras.Model(x, y), numpy.random.default_rng(0)
    # A variance must be positive; all else is drawn around zero, so that no activation saturates.
    drawn = [random.uniform(0.5 if "variance" in w.name else -1.0, 1.0, tuple(w.shape)) for w in model.weights]
    model.set_weights(drawn)
    if int(keras.__version__.partition(".")[0]) >= 3:
        model.export(folder, verbose=False)
    else:
        model.save(folder, include_optimizer=False)


def _traced(function: Callable[..., Any], **specs: Any) -> Any:
    signature = [tf.TensorSpec(shape, dtype, name) for name, (shape, dtype) in specs.items()]
    return tf.function(function, signature, autograph=False)


def _vocabulary(folder: str) -> Path:
    return Path(f"{folder}-colours.txt").resolve()


def _table_from_file(folder: str) -> Any:
    file, index = _vocabulary(folder), tf.lookup.TextFileIndex
    file.write_text("\n".join(_COLOURS), encoding="utf-8")
    lines = tf.lookup.TextFileInitializer(str(file), tf.string, index.WHOLE_LINE, tf.int64, index.LINE_NUMBER)
    return tf.lookup.StaticHashTable(lines, -1)


def _text_lookup(folder: str) -> None:
    m = tf.Module()
    m.ids = _table_from_file(folder)
    m.names = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(tf.range(4, dtype="int64"), _COLOURS), "?")

    def look_up(words: Any) -> dict[str, Any]:
        return {"ids": m.ids.lookup(words), "next": m.names.lookup(m.ids.lookup(words) + 1)}

    tf.saved_model.save(m, folder, _traced(look_up, words=([None], "string")))


def _signatures(folder: str) -> None:
    """Several, with every kind of shape, and with more inputs and outputs than a slip in their order could survive."""

    def mixed(b: Any, a: Any, flag: Any, count: Any) -> dict[str, Any]:
        sums = {name: a * number - tf.cast(b, "float32") for number, name in enumerate("zyxwvutsrq")}
        return {**sums, "same": sums["z"], "flag": ~flag, "count": count + 1, "wide": b / 3}

    shapes = {"known": [2, 3], "partial": [None, 3], "unranked": None, "scalar": []}
    signatures = {key: _traced(lambda x: {"y": x * 2}, x=(shape, "float32")) for key, shape in shapes.items()}
    signatures["mixed"] = _traced(
        mixed, b=([None], "float64"), a=([None], "float32"), flag=([], "bool"), count=([2], "int64")
    )
    signatures["no_inputs"] = _traced(lambda: {"y": tf.constant([1.5, 2.5])})
    tf.saved_model.save(tf.Module(), folder, signatures)


def _trainable(folder: str) -> None:
    m = tf.Module()
    m.weights = tf.Variable([[0.5], [-1.0]])

    def step(x: Any) -> dict[str, Any]:
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.square(tf.matmul(x, m.weights) - 1))
        m.weights.assign_sub(0.25 * tape.gradient(loss, m.weights))
        return {"loss": loss}

    tf.saved_model.save(m, folder, _traced(step, x=([None, 2], "float32")))


def _tags(folder: str) -> None:
    """One graph for each set of tags, over the same variable."""
    v1 = tf.compat.v1
    builder = v1.saved_model.Builder(folder)
    for offset, tags in enumerate((["train"], ["serve"], ["serve", "gpu"])):
        with tf.Graph().as_default(), v1.Session() as session:
            x, gain = v1.placeholder("float32", [None]), v1.Variable(3.0, use_resource=False)
            signatures = {"serving_default": v1.saved_model.predict_signature_def({"x": x}, {"y": x * gain + offset})}
            session.run(gain.initializer)
            if offset:
                builder.add_meta_graph(tags, signatures, strip_default_attrs=True)
            else:
                builder.add_meta_graph_and_variables(session, tags, signatures, strip_default_attrs=True)
    builder.save()


def _session_table(folder: str) -> None:
    """As an Estimator exports one: an asset, and a main op that fills the table from it."""
    v1 = tf.compat.v1
    with tf.Graph().as_default(), v1.Session() as session:
        words = v1.placeholder("string", [None])
        signature = v1.saved_model.predict_signature_def(
            {"words": words}, {"ids": _table_from_file(folder).lookup(words)}
        )
        assets, builder = v1.get_collection(v1.GraphKeys.ASSET_FILEPATHS), v1.saved_model.Builder(folder)
        builder.add_meta_graph_and_variables(
            session,
            ["serve"],
            {"serving_default": signature},
            assets,
            main_op=v1.tables_initializer(),
            strip_default_attrs=True,
        )
        builder.save()
    # A model is served where its source files are not, so only the copy among its assets may be read.
    _vocabulary(folder).unlink()


_OTHERS = {
    "text-lookup": _text_lookup,
    "signatures": _signatures,
    "trainable": _trainable,
    "tags": _tags,
    "session-table": _session_table,
}
