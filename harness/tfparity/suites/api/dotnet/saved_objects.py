"""`tf.saved_model.load` of objects that Python saved. The `models` suite loads them as graphs."""

import functools
from collections.abc import Callable, Iterator
from typing import Any

from tfparity.cases import Case, Context, Scenario, Value, Variant
from tfparity.suites.api._calls import Call, method, tf
from tfparity.suites.api.dotnet._inputs import MATRIX, VECTOR, constant
from tfparity.suites.api.dotnet._twin import Twin, item
from tfparity.suites.models._carrying import receive, saved_by_python

BODIES: dict[str, Callable[[Any, Any], Call]] = {
    "plain": lambda x, weights: tf.square(x),
    "constant": lambda x, weights: tf.add(x, constant(VECTOR)),
    "variable": lambda x, weights: tf.multiply(x, weights),
}
_CHILD = method("_lookup_dependency")


def generate(context: Context) -> Iterator[Case]:
    def variants(context: Context) -> Iterator[Variant]:
        for name, body in BODIES.items():
            s = Twin(Scenario())
            folder = receive(s.t, saved_by_python(context, functools.partial(_save, body)))
            loaded = s.do(tf.saved_model.load(folder))
            s.see("weights", _CHILD(loaded, "weights"), loaded.weights.numpy())
            s.see("result", item(_CHILD(loaded, "serve").Apply(MATRIX), 0), loaded.serve(MATRIX))
            yield s.t.variant(name)

    title = "tf.saved_model.load does not give the object that Python saved"
    yield Case("tf.saved_model.load", variants, title, bindings=("dotnet",), handwritten=True)


def _save(body: Callable[[Any, Any], Call], t: Scenario, folder: Value) -> None:
    s = Twin(t)
    weights = s.do(tf.Variable(VECTOR))
    serve = tf.function(lambda x: body(x, weights), input_signature=[tf.TensorSpec([None, 4])], autograph=False)
    s.do(tf.saved_model.save(tf.train.Checkpoint(weights=weights, serve=serve), folder))
