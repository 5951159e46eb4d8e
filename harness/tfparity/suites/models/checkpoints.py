"""Checkpoints: restored by the binding that wrote them, read by Python, and written by Python."""

from collections.abc import Iterator

from tfparity.cases import Case, Context, Scenario, Value, Variant, case
from tfparity.cases.expectations import Observation
from tfparity.suites.models._carrying import hand_to_python, receive, saved_by_python
from tfparity.suites.models._networks import CLOSE, TRAINED, Built, build, numbers, retrain
from tfparity.suites.models.saving import RESOURCES_NOT_SAVED

_NETWORK = TRAINED["dense"]
_DRAW = 20


def _checkpoint(t: Scenario, folder: Value, kind: str = "ref") -> Built:
    built = build(t, _NETWORK, kind)
    retrain(t, _NETWORK, built, _DRAW)
    t.step("models_saving.checkpoint", built.session, folder)
    return built


def _answer(t: Scenario, label: str, built: Built) -> Observation:
    return t.observe(label, built.session.fetch(built.y, {built.x: _NETWORK.batch(2)}))


@case(
    "checkpoint/restored",
    vary={"kind": ["ref", "resource"], "into": ["same-session", "new-graph"]},
    title="Restoring a checkpoint does not bring the weights back",
    handwritten=True,
)
def restored(t: Scenario, kind: str, into: str) -> None:
    t.tolerance = CLOSE
    if kind == "resource":
        t.cause, t.title = RESOURCES_NOT_SAVED
    folder = t.step("folders.new")
    built = _checkpoint(t, folder, kind)
    before = _answer(t, "when saved", built)
    if into == "new-graph":
        built = build(t, _NETWORK, kind)
    else:
        retrain(t, _NETWORK, built, 2 * _DRAW)
    t.step("models_saving.restore", built.session, folder)
    t.expect_equal(_answer(t, "after restoring", built), before)


@case("checkpoint/to-python", title="Python does not find the weights in a checkpoint", handwritten=True)
def to_python(t: Scenario) -> None:
    folder = t.step("folders.new")
    _checkpoint(t, folder)
    hand_to_python(t, folder, lambda py, copy: py.observe("weights", py.step("models_saving.checkpointed", copy)))
    for index, shape in enumerate(_NETWORK.weights):
        t.expect_equal(f"weights[{index}]", numbers(*shape, draw=_DRAW + index))


def _from_python(context: Context) -> Iterator[Variant]:
    t = Scenario()
    t.tolerance = CLOSE
    built = build(t, _NETWORK)
    t.step("models_saving.restore", built.session, receive(t, saved_by_python(context, _checkpoint)))
    _answer(t, "after restoring", built)
    yield t.variant()


from_python = Case("checkpoint/from-python", _from_python, "Python's checkpoint is not restored", handwritten=True)
