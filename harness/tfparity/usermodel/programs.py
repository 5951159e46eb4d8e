"""The steps that load the user's model, and small ways to run them."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from tfparity.cases import Scenario, Value
from tfparity.cases.models import Signature, call
from tfparity.execution.lane import Lane
from tfparity.judge.showing import words
from tfparity.program import File, Outcome
from tfparity.usermodel.supplied import Inputs

SUITE = "model"
TIMEOUT = 600.0


def scenario() -> Scenario:
    t = Scenario()
    t.timeout = TIMEOUT
    return t


def file(folder: Path) -> File:
    """It needs no digest, because the reference always runs live."""
    return File(str(folder), "")


class Copies(Struct, frozen=True):
    """The model that the targets load, and the one that the reference loads."""

    model: Path
    against: Path | None

    def loaded(self, t: Scenario, tags: Sequence[str]) -> Value:
        """A worker loads each model once, however many programs call it."""

        def load(folder: Path) -> Value:
            return kept(t, "models.load", folder, tags)

        return t.by_binding(python=lambda: load(self.against or self.model), others=lambda: load(self.model))

    def calling(self, signature: Signature, inputs: Inputs) -> Scenario:
        t = scenario()
        outputs = call(t, self.loaded(t, signature.tags), signature, hosted(t, inputs))
        for name in signature.outputs:
            if name not in signature.random:
                t.observe(label(name), outputs[name])
        return t


def label(output: str) -> str:
    return f"output {output}"


def kept(t: Scenario, verb: str, folder: Path, tags: Sequence[str]) -> Value:
    return t.step("serving.once", repr((verb, folder, tags)), t.block(lambda: t.step(verb, file(folder), tags)))


def hosted(t: Scenario, inputs: Inputs) -> dict[str, Value]:
    return {name: t.host(array) for name, array in inputs.items()}


def run(lane: Lane, t: Scenario) -> Outcome:
    return lane.submit([t.program()]).result()[0]


def trouble(outcome: Outcome) -> str:
    """Why a program did not get to its end; empty when it did."""
    if outcome.failure:
        return words(outcome.failure)
    return "" if outcome.status == "ran" else f"{outcome.status}: {outcome.detail.strip().splitlines()[-1]}"
