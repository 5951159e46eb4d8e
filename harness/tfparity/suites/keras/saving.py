"""Models saved and loaded again: by the binding itself, by Python, and from Python.

A loaded model is held to what it answered before it was saved, so a layer that is wrong in itself passes the first.
"""

import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from msgspec import Struct, structs

from tfparity.cases import Case, Context, Scenario, Value
from tfparity.cases.expectations import Observation
from tfparity.suites.api._calls import KERAS, Entry, Held
from tfparity.suites.keras._both import KERAS_2, TF, Both, Build, keras, keras_case, make, of, within
from tfparity.suites.keras._layer import MSE, POOL, QUIET, ROUNDING, Layer, answer, compiled, fill, seed
from tfparity.suites.keras._networks import LAST, NETWORKS, X, Y, chain
from tfparity.suites.keras._tables import LAYERS
from tfparity.suites.keras._uses import Use, checked, given, labelled
from tfparity.suites.keras.layers import aspects
from tfparity.suites.models._carrying import FILES, hand_to_python, receive, saved

BEFORE, AFTER = "before saving", "after loading"


class Subject(Struct, frozen=True):
    name: str
    build: Callable[[Scenario], Value]
    inputs: Sequence[Any]
    several: bool
    """It has several outputs, of which the first is compared."""
    causes: Mapping[str, str]
    """By direction."""
    traced: bool = False
    """.NET has no layer of Python's name for it, so it needs the traces, which are slow to make."""

    def observe(self, t: Scenario, label: str, model: Value) -> None:
        output = answer(t, model, self.inputs)
        t.observe(label, output[0] if self.several else output, compare=False)

    def save(self, t: Scenario, folder: Value, **options: Any) -> None:
        model = self.build(t)
        self.observe(t, BEFORE, model)
        make(t, of(model).save(folder, **options))

    def load(self, t: Scenario, folder: Value, **options: Any) -> None:
        seed(t)
        self.observe(t, AFTER, make(t, keras.models.load_model(folder, **options)))


def _on_dotnet_alone(t: Scenario) -> None:
    """Python takes a second to save a model, and the invariant needs no yardstick."""
    t.by_binding(dotnet=lambda: None)


def _reloaded(t: Scenario, subject: Subject, context: Context) -> None:
    _on_dotnet_alone(t)
    folder = t.step("folders.new")
    subject.save(t, folder)
    subject.load(t, folder)
    t.expect_equal(AFTER, Observation(BEFORE))


def _to_python(t: Scenario, subject: Subject, context: Context) -> None:
    _on_dotnet_alone(t)
    folder = t.step("folders.new")
    subject.save(t, folder)
    hand_to_python(t, folder, subject.load)
    t.expect_equal(AFTER, Observation(BEFORE))


def _from_python(t: Scenario, subject: Subject, context: Context) -> None:
    python = saved(context, functools.partial(subject.save, save_traces=subject.traced)).seen
    if FILES not in python:  # This reference lacks Keras 2, or a part of it. Its own attempt tells which.
        t.by_binding(python=lambda: subject.save(t, t.step("folders.new")))
        return
    subject.load(t, receive(t, python))
    t.expect_equal(AFTER, python[BEFORE])


DIRECTIONS = {
    "reloaded": (_reloaded, "cannot be saved and loaded again"),
    "to-python": (_to_python, "is not saved so that Python gets its answers"),
    "from-python": (_from_python, "that Python saved does not load, or gives other answers"),
}


def _builds(subject: Subject, directions: Sequence[str], context: Context) -> Iterator[tuple[str, Build]]:
    def build(t: Scenario, direction: str) -> None:
        check, does = DIRECTIONS[direction]
        t.tolerance = ROUNDING
        cause = subject.causes.get(direction, "saved-object-graph" if direction == "to-python" else "")
        given().tell(t, subject.name, cause, does)
        check(t, subject, context)

    return ((direction, functools.partial(build, direction=direction)) for direction in directions)


def _model(layer: Layer, use: Use, t: Scenario) -> Value:
    return layer.model(t, use)[0]


def _of_a_layer(layer: Layer, context: Context) -> Iterator[tuple[str, Build]]:
    """A use that adds no code of its own is reloaded; the one with many options also goes to and from Python."""
    for name, use in labelled(layer.uses):
        if "model" in aspects(layer, use) and (use is layer.typical or "" not in use.causes):
            subject = Subject(
                f"A model with keras.layers.{layer.name}",
                functools.partial(_model, layer, use),
                layer.data(use),
                bool(use.keywords.get("return_state")),
                {**layer.causes, **use.causes},
                layer.traced,
            )
            directions = list(DIRECTIONS) if use is layer.typical else ["reloaded"]
            yield from ((f"{name}/{direction}", build) for direction, build in _builds(subject, directions, context))


def _trained(optimizer: Any, t: Scenario) -> Value:
    model = compiled(t, chain(t), optimizer, MSE, "mae")
    make(t, of(model).fit(Held(X), Held(Y), shuffle=False, **QUIET))
    return model


def _with_an_activation(t: Scenario) -> Value:
    model = make(t, keras.Sequential([keras.layers.InputLayer([3]), LAST, keras.layers.Activation("tanh")]))
    fill(t, model)
    return model


# Models that only Python can make.
PYTHONS = (
    Subject("trained", functools.partial(_trained, KERAS_2.optimizers.Adam()), [X], False, {}),
    Subject("trained-legacy", functools.partial(_trained, KERAS_2.optimizers.legacy.Adam()), [X], False, {}),
    Subject("unknown-layer", _with_an_activation, [X], False, {}, traced=True),
)


def _options(t: Scenario, use: Use) -> None:
    subject = Subject("", lambda t: compiled(t, chain(t)), [X], False, {})
    folder = t.step("folders.new")
    subject.save(t, folder, **use.keywords)
    subject.load(t, folder, compile=False)
    t.expect_equal(AFTER, Observation(BEFORE))


def _weights_alone(t: Scenario, use: Use) -> None:
    """Each round writes the same file."""
    rounds, into_another = use.inputs
    writer = chain(t)
    reader = chain(t) if into_another else writer
    folder = t.step("folders.new")
    # In a reproducer the folder is only a name.
    make(t, Both(Entry("System.IO.Directory.CreateDirectory", KERAS), TF.io.gfile.makedirs)(folder))
    file = within(t, folder, "weights.h5")
    for number in range(1, rounds + 1):
        fill(t, writer, POOL[::-1] * number)
        make(t, of(writer).save_weights(file))
        fill(t, reader)
        make(t, of(reader).load_weights(file))
        t.observe(f"weights in round {number}", t.step("layers.weights", reader))


def generate(context: Context) -> Iterator[Case]:
    for layer in LAYERS:
        if "model" not in layer.never:
            yield keras_case(f"save.{layer.name}", functools.partial(_of_a_layer, layer))
    for name, network in NETWORKS.items():
        subject = Subject(f"A Keras model ({name})", network.build, network.inputs, network.outputs > 1, network.causes)
        yield keras_case(f"save.{name}", functools.partial(_builds, subject, list(DIRECTIONS)))
    for subject in PYTHONS:
        titled = structs.replace(subject, name=f"A Keras model ({subject.name})")
        yield keras_case(f"save.{subject.name}", functools.partial(_builds, titled, ["from-python"]))
    options = given(), given(include_optimizer=False, save_traces=False)
    yield checked("Model.save", options, _options)
    files = (
        given().at("into the same model", 1, False),
        given().at("into another", 1, True).through("load_weights-names"),
        given().at("twice", 2, False).through("load_weights-cache"),
    )
    yield checked("Model.save_weights", files, _weights_alone)
