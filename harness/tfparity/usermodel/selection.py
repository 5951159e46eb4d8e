"""Reads which signatures the model has, and chooses those that were asked for."""

from collections.abc import Callable
from pathlib import Path

from msgspec import structs

from tfparity.cases.models import Description, Signature, described
from tfparity.errors import SetupError, UsageError
from tfparity.program import Outcome, Program
from tfparity.usermodel.programs import file, scenario, trouble
from tfparity.usermodel.request import Request

_NO_VALUES = ("resource", "variant")


def selected(ask: Callable[[Program], Outcome], request: Request) -> Description:
    """A model that cannot be read has no signatures here; trying to load it gives its one result."""
    whole = _read(ask, request.model)
    if whole is None:
        return Description((), ())
    if not whole.signatures:
        raise UsageError(
            f"{request.model} has no signature, so no binding can call it; "
            "save it with model.export(...) or tf.saved_model.save(..., signatures=...)"
        )
    tagged = [s for s in whole.signatures if request.tags is None or set(s.tags) == set(request.tags)]
    if not tagged:
        offered = " or ".join(dict.fromkeys(repr(",".join(signature.tags)) for signature in whole.signatures))
        raise UsageError(f"the model has no graph with the tags {','.join(request.tags or ())!r}; choose {offered}")
    keys = list(dict.fromkeys(signature.key for signature in tagged))
    for key in set(request.signatures) - set(keys):
        raise UsageError(f"the model has no signature {key!r}; choose from {', '.join(map(repr, keys))}")
    chosen = tuple(signature for signature in tagged if signature.key in (request.signatures or keys))
    if request.against and (copy := _read(ask, request.against)):
        copies = {_outline(signature): signature for signature in copy.signatures}
        for signature in chosen:
            if _outline(signature) not in copies:
                raise UsageError(f"{request.against} lacks the signature {signature.key!r}, or has other names in it")
        chosen = tuple(structs.replace(s, random=copies[_outline(s)].random | s.random) for s in chosen)
    return structs.replace(whole, signatures=chosen)


def obstacle(signature: Signature) -> str:
    """Why this signature cannot be called with plain tensors, if it cannot."""
    for name, port in (*signature.inputs.items(), *signature.outputs.items()):
        if not port.tensor or port.dtype in _NO_VALUES:
            return f"{name!r} is no dense, ragged or sparse tensor"
    return "" if signature.outputs else "it has no outputs"


def _outline(signature: Signature) -> object:
    return signature.tags, signature.key, tuple(signature.inputs), tuple(signature.outputs)


def _read(ask: Callable[[Program], Outcome], model: Path) -> Description | None:
    t = scenario()
    t.observe("model", t.step("models.describe", file(model)))
    outcome = ask(t.program())
    if outcome.status == "harness-error":
        raise SetupError(f"the reference could not describe {model}: {trouble(outcome)}")
    return None if trouble(outcome) else described(outcome.seen["model"])
