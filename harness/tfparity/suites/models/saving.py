"""Models that a target builds and exports, loaded again by itself, by Python and by TensorFlow.NET."""

from collections.abc import Iterator, Mapping, Sequence

from tfparity.cases import Case, Context, Scenario, Value, Variant, case
from tfparity.cases.expectations import Observation
from tfparity.cases.models import Port, Signature, described, fetch
from tfparity.program import Seen
from tfparity.suites.api._calls import JAVA, Entry, emit
from tfparity.suites.models._carrying import FILES, description, hand_to_python, receive, saved, saved_by_python
from tfparity.suites.models._networks import CLOSE, NETWORKS, SCALE, Network, build, retrain

SERVE = ("serve",)
DEFAULT = "serving_default"
RESOURCES_NOT_SAVED = "resource-variables-not-saved", "Saving a session leaves its resource variables out"

_WEIGHTLESS = Network(lambda t, x: t.op("Square", x), (), ())
_SHAPES = {"known": (2, 3), "partial": (-1, 3), "unranked": None, "scalar": ()}


def _export(
    t: Scenario, network: Network, folder: Value, kind: str = "ref", tags: Sequence[str] = SERVE
) -> Observation:
    """Returns the model's answer before it was saved."""
    t.tolerance = CLOSE
    built = build(t, network, kind)
    if network.weights:
        retrain(t, network, built)
    before = t.observe("before saving", built.session.fetch(built.y, {built.x: network.batch(2)}))
    t.step("models_saving.export", built.session, folder, tags, {DEFAULT: [{"x": built.x}, {"y": built.y}]})
    return before


def _reload(t: Scenario, network: Network, folder: Value, tags: Sequence[str] = SERVE) -> Observation:
    outputs = t.step("models.call", t.step("models.load", folder, tags), DEFAULT, {"x": t.host(network.batch(2))})
    return t.observe("after loading", outputs["y"])


@case("export/reloaded", vary={"network": NETWORKS, "kind": ["ref", "resource"]}, handwritten=True)
def an_exported_model_loses_its_weights(t: Scenario, network: Network, kind: str) -> None:
    if kind == "resource":
        t.cause, t.title = RESOURCES_NOT_SAVED
    folder = t.step("folders.new")
    before = _export(t, network, folder, kind)
    t.expect_equal(_reload(t, network, folder), before)


@case(
    "export/no-variables",
    title="A model without variables cannot be exported and loaded",
    cause="export-no-variables",
    handwritten=True,
)
def without_variables(t: Scenario) -> None:
    folder = t.step("folders.new")
    before = _export(t, _WEIGHTLESS, folder)
    t.expect_equal(_reload(t, _WEIGHTLESS, folder), before)


@case("export/tags", vary={"tags": {"own": ["train"], "several": ["serve", "gpu"]}}, handwritten=True)
def a_model_is_not_found_by_its_tags(t: Scenario, tags: list[str]) -> None:
    folder = t.step("folders.new")
    before = _export(t, SCALE, folder, tags=tags)
    t.expect_equal(_reload(t, SCALE, folder, tags[::-1]), before)
    with t.attempt("loading other tags") as other:
        t.step("models.load", folder, SERVE)
    t.expect_refused(other)


@case(
    "export/to-python",
    vary={"network": NETWORKS},
    title="tf.saved_model.load cannot use an exported model",
    upstream="tensorflow/java#372",
    handwritten=True,
)
def to_python(t: Scenario, network: Network) -> None:
    folder = t.step("folders.new")
    before = _export(t, network, folder)
    hand_to_python(t, folder, lambda python, copy: _reload(python, network, copy))
    t.expect_equal("after loading", before)


@case("export/signatures", vary={"shape": _SHAPES}, title="An exported signature misstates a shape", handwritten=True)
def signatures(t: Scenario, shape: tuple[int, ...] | None) -> None:
    with t.graph() as g:
        x, count = t.placeholder("float32", shape, "x"), t.placeholder("int64", [1], "count")
        y, more = t.op("Mul", x, t.read(t.variable(3.0, "ref"))), t.op("Add", count, count)
    folder = t.step("folders.new")
    offered = {"scale": [{"x": x}, {"y": y}], "count": [{"count": count}, {"more": more}]}
    t.step("models_saving.export", g.session(), folder, SERVE, offered)
    hand_to_python(t, folder, lambda python, copy: python.observe("model", python.step("models.describe", copy)))
    t.observe("model", None, compare=False)  # Names of nodes differ; the handover puts the description here.
    port = Port("", "float32", shape)
    t.expect_equal(t.derive("scale", lambda seen: _ports(seen, "scale"), "model"), f"x: {port}, y: {port}")
    t.expect_equal(t.derive("count", lambda seen: _ports(seen, "count"), "model"), "count: int64[1], more: int64[1]")


def _ports(seen: str | None, key: str) -> str:
    found = [s.inputs | s.outputs for s in (described(seen).signatures if seen else ()) if s.key == key]
    return ", ".join(f"{name}: {port}" for ports in found for name, port in ports.items())


def generate(context: Context) -> Iterator[Case]:
    title = "A model that {} exported from a session does not load, or gives other answers"
    yield Case("load/from-python-session", _from_python, title.format("Python"))
    yield Case("load/from-java", _from_java, title.format("Java"), bindings=("dotnet",))
    yield Case("load/odd-tags", _odd_tags, "A model is not found by its tags", handwritten=True)
    title = "A loaded model cannot be exported again"
    yield Case("export/again", _again, title, cause="export-again", bindings=("java",), handwritten=True)


def _from_python(context: Context) -> Iterator[Variant]:
    """These use nothing that an old core lacks."""
    for name, network in NETWORKS.items():
        files = saved_by_python(context, lambda t, folder: _export(t, network, folder))  # noqa: B023
        yield _loading(files, description(context, files).signatures[0], network).variant(name)


def _from_java(context: Context) -> Iterator[Variant]:
    """There are none in a run without Java. Whether its export is sound is for the cases above to say."""
    for name, network in NETWORKS.items():
        files = saved(context, lambda t, folder: _export(t, network, folder), "java").seen  # noqa: B023
        if FILES in files:
            signature = next(s for s in description(context, files).signatures if s.key == DEFAULT)
            yield _loading(files, signature, network).variant(name)


def _odd_tags(context: Context) -> Iterator[Variant]:
    """TensorFlow Hub has models of both kinds."""
    for name, tags in {"no-tags": [], "empty-tag": [""]}.items():
        files = saved_by_python(context, lambda t, folder: _export(t, SCALE, folder, tags=tags))  # noqa: B023
        t = _loading(files, description(context, files).signatures[0], SCALE, tags)
        t.cause = f"load-{name}"
        yield t.variant(name)


def _again(context: Context) -> Iterator[Variant]:
    """A loaded model brings a saver of its own, whose nodes Python has named. Python shows the first copy's answer."""

    t = Scenario()
    first = receive(t, saved_by_python(context, lambda python, folder: _export(python, SCALE, folder)))

    def exported_again() -> Value:
        second = t.step("folders.new")
        function = Entry("", JAVA, t.step("models.load", first, SERVE)).function(DEFAULT)
        emit(t, Entry(verb=JAVA).SavedModelBundle.exporter(second).withFunction(function).export())
        return second

    _reload(t, SCALE, t.by_binding(java=exported_again, others=lambda: first))
    yield t.variant()


def _loading(
    files: Mapping[str, Seen], signature: Signature, network: Network, tags: Sequence[str] = SERVE
) -> Scenario:
    t = Scenario()
    t.tolerance = CLOSE
    session = t.step("models.session", receive(t, files), tags)
    results = fetch(t, session, [signature.outputs["y"].tensor], signature, {"x": t.host(network.batch(3))})
    t.observe("y", results[0])
    return t
