"""What a SavedModel must have to meet a finding."""

import functools
import re
from collections.abc import Iterator, Sequence

from tfparity.audit import features
from tfparity.audit.deriving.examples import UNUSUAL_DATA, Example
from tfparity.audit.index import ModelRule
from tfparity.program import Array, Fields, steps_of

_FILLERS = ("the", "op", "with", "an", "of", "collection")
_read = functools.cache(features.features)


def loading_rules(failing: Sequence[Example], passing: Sequence[Example], said: str) -> Iterator[ModelRule]:
    """From the variants that load a model which they were given. `said` is the finding's title and note."""
    every = {feature for example in failing for feature in _of_model(example)}
    own = every - {feature for example in passing for feature in _of_model(example)}
    words = {*re.findall(r"\w+", said), *_FILLERS}
    # The few models differ in many ops by accident, so an op counts only where the finding speaks of it.
    general = {feature for feature in every if not feature.startswith(features.of_op("")) and feature != features.ANY}
    if chosen := {feature for feature in own or general if words.issuperset(feature.split())} or own & general:
        fullest = (one for one in sorted(chosen) if not any(other.startswith(f"{one} ") for other in chosen))
        yield from (ModelRule([feature], f"the model has {feature}") for feature in fullest)
    elif every:
        # Models like it load well, so the fault lies in what the case does with it.
        yield ModelRule([features.ANY], remote=not failing[0].about)


def op_rules(failing: Sequence[Example], passing: Sequence[Example]) -> Iterator[ModelRule]:
    """From the variants of one op whose fault is the core's. A model is a graph, and calls no wrapper."""
    op = failing[0].sample.op
    if "graph" not in {trait for example in failing for trait in example.traits} and not _eager_only(failing, passing):
        return
    theirs = {feature for example in passing for feature in _of_op(example)}
    found = {}
    for example in failing:
        own = sorted(_of_op(example) - theirs, key=lambda f: (features.DTYPE in f, f)) or sorted(
            f for f in _of_op(example) if features.DTYPE in f
        )
        unusual = sorted(example.data.intersection(UNUSUAL_DATA))
        feature = own[0] if own and passing else features.of_op(op)
        said = ", with ".join([f"the model has {feature}", *unusual])
        found[feature] = ModelRule(
            [feature], said, remote=bool(unusual) or (bool(passing) and feature in (*theirs, features.of_op(op)))
        )
    yield from found.values()


def _eager_only(failing: Sequence[Example], passing: Sequence[Example]) -> bool:
    """Whether no graph was tried with the failing variants' op and attributes."""
    tried = [_of_op(example) for example in passing if "graph" in example.traits]
    return all(_of_op(example) not in tried for example in failing)


def _of_model(example: Example) -> set[str]:
    steps = list(steps_of(example.sample.variant.program.steps))
    if not any(step.verb in ("models.load", "models.session") for step in steps):
        return set()
    for folder in (step.arguments[0] for step in steps if step.verb == "folders.unpack"):
        cells = folder.strings if isinstance(folder, Array) else ()
        if content := dict(zip(cells[::2], cells[1::2], strict=True)).get(features.FILE.encode()):
            return _read(content)
    return set()


def _of_op(example: Example) -> set[str]:
    op, variant = example.sample.op, example.sample.variant
    found = (
        {features.of_op(op, features.DTYPE, variant.traits.dtype)}
        if variant.traits.dtype in features.DTYPES.values()
        else set()
    )
    for step in steps_of(variant.program.steps):
        if step.verb == "ops.call" and step.arguments[0] == op and isinstance(given := step.arguments[2], Fields):
            found |= {features.of_op(op, n, value) for n, value in given.fields.items() if isinstance(value, str | int)}
    return found
