"""One check of a user's model, from the request to a finished result folder."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from msgspec import json

from tfparity.cases import Case, Variant
from tfparity.cases.models import Signature
from tfparity.engine.options import Options
from tfparity.engine.session import Session
from tfparity.errors import UsageError
from tfparity.execution.host import SHARED_PATHS
from tfparity.results.records import NotRun, Result, Run
from tfparity.terminal.summary import summary_lines
from tfparity.usermodel import costs, supplied
from tfparity.usermodel.explaining import explained, unfinished
from tfparity.usermodel.invented import STYLES, shapes
from tfparity.usermodel.loading import lanes, load
from tfparity.usermodel.plans import Plan, plan, variants
from tfparity.usermodel.programs import SUITE, Copies
from tfparity.usermodel.request import Request
from tfparity.usermodel.selection import obstacle, selected
from tfparity.usermodel.supplied import Inputs

COSTS = "costs.json"

_TITLE = "The model does not give the answers that it gives in Python"


def check(request: Request, options: Options) -> Run:
    given = supplied.read(request.inputs) if request.inputs else None
    with tempfile.TemporaryDirectory(prefix="tfparity-model-") as scratch, Session(options) as session:
        SHARED_PATHS.extend(dict.fromkeys([request.model, request.against or request.model, Path(scratch)]))
        targets = session.targets
        if targets.reference_spec.binding != "python":
            raise UsageError("a model is held against Python; give --reference python@VERSION or python@PATH")
        if not options.bindings:  # The reference runs live here, so Python as a target would only repeat it.
            targets.specs = [spec for spec in targets.specs if spec.binding != "python"]
        if request.against and any(spec.binding == "python" for spec in targets.specs):
            raise UsageError("--against gives Python the other copy, so choose java or dotnet with --binding")
        session.open()
        run = _run(session, request, given, Path(scratch))
    print("\n".join(summary_lines(run, options, session.tally.harness_errors)))
    return run


def _run(session: Session, request: Request, given: Inputs | None, scratch: Path) -> Run:
    targets = session.targets
    model = selected(targets, request)
    signatures = {_name(signature, model.signatures): signature for signature in model.signatures}
    not_run = [NotRun(f"signature {name}", why) for name, one in signatures.items() if (why := obstacle(one))]
    signatures = {name: signature for name, signature in signatures.items() if not obstacle(signature)}
    fed = _fed(signatures, request, given)
    plans: dict[str, Plan] = {}

    # This starts the targets. The cases run only as `settled` is read, so their plans can still be made.
    settled = session.judged([_case(name, plans, request, len(session.options.devices) > 1) for name in signatures])
    tag_sets = list(dict.fromkeys(signature.tags for signature in model.signatures)) or [request.tags or ("serve",)]
    loads = load(targets, Copies(request.model, request.against), tag_sets)
    ready = {tags: [live for live in targets.live if loads.on_both_sides(live, tags)] for tags in tag_sets}
    targets.live = [live for live in targets.live if any(live in started for started in ready.values())]
    for name, signature in signatures.items():
        if started := ready[signature.tags]:
            plans[name] = plan(signature, request, model.words, fed.get(name), lanes(started))
    judged = {case.name: results for case, results in settled}
    measured = list(costs.measure(request, list(plans.values()), lanes(targets.live), loads))

    groups: dict[str, Sequence[Result]] = {f"tags {','.join(tags)}": loads.of(tags) for tags in tag_sets}
    for name, tried in plans.items():
        ids = {live.target.id for live in ready[tried.signature.tags]}
        own = [result for result in judged[name] if result.target in ids]
        groups[f"signature {name}"] = explained(own, tried, request, targets, scratch)
    uncompared, notes = unfinished(groups)
    notes += [f"{name} takes other inputs, so it got made-up ones" for name in plans if fed and name not in fed]
    session.folder.write(COSTS, json.format(json.encode(measured)))
    session.store([result for results in groups.values() for result in results])
    return session.finish([*not_run, *uncompared], [*notes, *map(str, measured)])


def _fed(signatures: dict[str, Signature], request: Request, given: Inputs | None) -> dict[str, Inputs]:
    """The user's inputs for each signature that takes them. Bad ones stop the run before it replaces a result."""
    fed = {}
    if request.inputs and given is not None and signatures:
        takers = supplied.fitting(given, list(signatures.values()), request.inputs)
        fed = {name: given for name, signature in signatures.items() if signature in takers}
    for name in signatures.keys() - fed:
        shapes(signatures[name], max(request.batches), STYLES[0])
    return fed


def _case(name: str, plans: dict[str, Plan], request: Request, across_devices: bool) -> Case:
    def planned(_: object) -> list[Variant]:
        return list(variants(plans[name], request, across_devices)) if name in plans else []

    return Case(name, planned, _TITLE, SUITE, cause="model-outputs")


def _name(signature: Signature, among: Sequence[Signature]) -> str:
    several = any(other.tags != signature.tags for other in among)
    return f"{'+'.join(signature.tags)}/{signature.key}" if several else signature.key
