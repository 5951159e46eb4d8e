"""A server that reloads its model must not grow."""

from collections.abc import Iterator

from tfparity.cases import Case, Context, Scenario, Value, Variant
from tfparity.cases.models import call
from tfparity.suites.lifetime._slope import expect_no_leak
from tfparity.suites.models._carrying import description, receive, saved_by_python

WEIGHTS = 1 << 20
"""In bytes."""


def generate(context: Context) -> Iterator[Case]:
    title = "A model that is closed or dropped is never freed"
    yield Case("leak-model", _loads, title, upstream="tensorflow/java#335", handwritten=True)


def _save(t: Scenario, folder: Value) -> None:
    with t.graph() as g:
        x = t.placeholder("float32", [])
        # A session folds these into a constant. Old cores could not load a variable that a new Python saved.
        y = t.op("Mul", t.op("Fill", [WEIGHTS // 4], 1.5), x)
    t.step("models_saving.export", g.session(), folder, ["serve"], {"serving_default": [{"x": x}, {"y": y}]})


def _loads(context: Context) -> Iterator[Variant]:
    files = saved_by_python(context, _save)
    (signature,) = description(context, files).signatures
    t = Scenario()
    folder, x = receive(t, files), t.host(2.0)

    def work() -> None:
        model = t.step("models.load", folder, signature.tags)
        t.close(call(t, model, signature, {"x": x})["y"])
        t.close(model)

    expect_no_leak(t, work, WEIGHTS)
    yield t.variant()
