"""One check of a user's model, from the request to a finished result folder."""

import signal
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import json, structs

from tfparity.cases import Case, Variant
from tfparity.cases.models import Signature
from tfparity.engine.options import Options
from tfparity.engine.session import Session
from tfparity.errors import UsageError
from tfparity.execution.host import SHARED_PATHS
from tfparity.reports.render import render
from tfparity.results.folder import RESULTS, encode_results
from tfparity.results.records import NotRun, Result, Run
from tfparity.results.tally import Tally
from tfparity.terminal.summary import summary
from tfparity.usermodel import costs, supplied
from tfparity.usermodel.explaining import explained
from tfparity.usermodel.loading import lanes, load
from tfparity.usermodel.plans import Plan, choices, plan, variants
from tfparity.usermodel.programs import SUITE, Copies
from tfparity.usermodel.request import Request
from tfparity.usermodel.selection import obstacle, selected

COSTS = "costs.json"

_TITLE = "The model does not give the answers that it gives in Python"


def check(request: Request, options: Options) -> Run:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    given = supplied.read(request.inputs) if request.inputs else None
    with tempfile.TemporaryDirectory(prefix="tfparity-model-") as scratch, Session(options) as session:
        SHARED_PATHS.extend(dict.fromkeys([request.model, request.against or request.model, Path(scratch)]))
        bench = session.bench
        if bench.reference_spec.binding != "python":
            raise UsageError("a model is held against Python; give --reference python@VERSION or python@PATH")
        if not options.bindings:  # The reference runs live here, so Python as a target would only repeat it.
            bench.specs = [spec for spec in bench.specs if spec.binding != "python"]
        if request.against and any(spec.binding == "python" for spec in bench.specs):
            raise UsageError("--against gives Python the other copy, so choose java or dotnet with --binding")
        session.open()
        run = _run(session, request, given, Path(scratch))
    print("\n".join(summary(run, options.out, session.tally.harness_errors)))
    return run


def _run(session: Session, request: Request, given: supplied.Inputs | None, scratch: Path) -> Run:
    bench = session.bench
    model = selected(bench, request)
    signatures = {_name(signature, model.signatures): signature for signature in model.signatures}
    callable_ = {name: signature for name, signature in signatures.items() if not obstacle(signature)}
    fed = (
        supplied.fitting(given, model.signatures, request.inputs or Path()) if given is not None and signatures else []
    )
    for signature in callable_.values():
        if signature not in fed:
            choices(signature, request, model.words)  # Inputs past the limit stop the run before it replaces a result.

    plans: dict[str, Plan] = {}

    def case(name: str) -> Case:
        def planned(_: object) -> list[Variant]:
            return variants(plans[name], request, len(session.options.devices) > 1) if name in plans else []

        return Case(name, planned, _TITLE, SUITE, cause="model-outputs")

    # This starts the targets; the cases run only as `settled` is read.
    settled = session.run([case(name) for name in callable_])
    tag_sets = list(dict.fromkeys(signature.tags for signature in model.signatures)) or [request.tags or ("serve",)]
    loads = load(bench, Copies(request.model, request.against), tag_sets)
    everywhere = lanes(bench.seats)
    bench.seats = [seat for seat in bench.seats if any(loads.on_both_sides(seat, tags) for tags in tag_sets)]
    ready = {tags: [seat for seat in bench.seats if loads.on_both_sides(seat, tags)] for tags in tag_sets}
    for name, signature in callable_.items():
        if seats := ready[signature.tags]:
            plans[name] = plan(signature, request, model.words, given if signature in fed else None, lanes(seats))
    judged = {case.name: results for case, results in settled}
    measured = list(costs.measure(request, list(plans.values()), everywhere, loads))

    results = list(loads.results)
    not_run = [NotRun(f"signature {name}", why) for name, s in signatures.items() if (why := obstacle(s))]
    for name, tried in plans.items():
        targets = {seat.target.id for seat in ready[tried.signature.tags]}
        own = explained([result for result in judged[name] if result.target in targets], tried, request, bench, scratch)
        results += own
        not_run += _uncompared(
            f"signature {name}", own, "" if tried.signature in fed else "; give it some with --inputs"
        )
    for tags in tag_sets:
        if not ready[tags]:
            not_run += _uncompared(f"tags {','.join(tags)}", [r for r in loads.results if r.variant == "+".join(tags)])
    notes = [
        f"{name} takes other inputs, so it got made-up ones" for name in plans if fed and signatures[name] not in fed
    ]
    session.folder.write(COSTS, json.format(json.encode(measured)))
    return _finish(session, results, not_run, [*notes, *map(str, measured)])


def _name(signature: Signature, among: Sequence[Signature]) -> str:
    several = any(other.tags != signature.tags for other in among)
    return f"{'+'.join(signature.tags)}/{signature.key}" if several else signature.key


def _uncompared(subject: str, results: Sequence[Result], cure: str = "") -> Iterator[NotRun]:
    if results and all(result.verdict == "unsupported" for result in results):
        message = results[0].message
        yield NotRun(subject, message + cure * ("refuse" in message))


def _finish(session: Session, results: Sequence[Result], not_run: Sequence[NotRun], notes: Sequence[str]) -> Run:
    with session.folder.replacing(RESULTS) as file:
        file.write(encode_results(results))
    session.tally = Tally(results)
    run = session.finish()
    not_run = (*not_run, *run.not_run)
    run = structs.replace(
        run, not_run=not_run, notes=(*run.notes, *notes), exit_status=session.tally.exit_status(not_run)
    )
    session.folder.write_run(run)
    render(session.folder, run)
    return run
