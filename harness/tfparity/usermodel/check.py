"""One check of a user's model, from the request to a finished result folder."""

import tempfile
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from msgspec import json, structs

from tfparity.audit.models import faults_of
from tfparity.bindings import BINDINGS, OTHERS, REFERENCE
from tfparity.cases import Case
from tfparity.cases.models import Signature
from tfparity.engine.comparison import Comparison, LiveTarget, Options
from tfparity.errors import UsageError
from tfparity.execution.host import SHARED_PATHS
from tfparity.provision.specs import parse_spec
from tfparity.results.records import NotRun, Result, Run
from tfparity.results.tally import Tally
from tfparity.terminal.summary import summary_lines
from tfparity.usermodel import costs, libraries, serving, supplied
from tfparity.usermodel.explaining import explained, unfinished
from tfparity.usermodel.invented import STYLES, shapes
from tfparity.usermodel.loading import lanes, load
from tfparity.usermodel.plans import Plan, plan, variants
from tfparity.usermodel.programs import SUITE
from tfparity.usermodel.request import Request
from tfparity.usermodel.selection import obstacle, selected
from tfparity.usermodel.supplied import Inputs

COSTS = "costs.json"

_TITLE = "The model does not give the answers that it gives in Python"


def check(request: Request, options: Options) -> Run:
    given = supplied.read(request.inputs) if request.inputs else None
    if parse_spec(options.reference).binding != REFERENCE.name:
        raise UsageError(f"a model is held against Python; give --reference {REFERENCE.name}@VERSION or @PATH")
    if request.against and any(parse_spec(text).binding == REFERENCE.name for text in options.bindings):
        raise UsageError(f"--against gives Python the other copy, so choose {' or '.join(OTHERS)} with --binding")
    with tempfile.TemporaryDirectory(prefix="tfparity-model-") as scratch, Comparison(options) as comparison:
        SHARED_PATHS.extend(
            dict.fromkeys([request.model, request.against or request.model, *request.op_libraries, Path(scratch)])
        )
        comparison.open()
        results, run = _run(comparison, request, given, Path(scratch), options)
    print("\n".join(summary_lines(run, options, Tally(results).harness_errors)))
    return run


def _run(
    comparison: Comparison, request: Request, given: Inputs | None, scratch: Path, options: Options
) -> tuple[list[Result], Run]:
    model = selected(comparison.ask, request)
    signatures = {_name(signature, model.signatures): signature for signature in model.signatures}
    not_run = [NotRun(f"signature {name}", why) for name, one in signatures.items() if (why := obstacle(one))]
    signatures = {name: signature for name, signature in signatures.items() if not obstacle(signature)}
    fed = _fed(signatures, request, given)
    request = structs.replace(request, libraries=libraries.find(comparison.ask, request))

    started = comparison.begin()
    tag_sets = list(dict.fromkeys(signature.tags for signature in model.signatures)) or [request.tags or ("serve",)]
    loads = load(comparison, started, request, tag_sets)
    groups = {f"tags {','.join(tags)}": loads.of(tags) for tags in tag_sets}
    plans: dict[str, Plan] = {}
    for name, signature in signatures.items():
        if ready := [live for live in started if loads.on_both_sides(live, signature.tags)]:
            plans[name] = plan(signature, request, model.words, fed.get(name), lanes(ready))
            judged = comparison.judged(_case(name, plans[name], request, len(options.devices) > 1), ready)
            groups[f"signature {name}"] = explained(judged, plans[name], request, comparison, ready, scratch)
    loaded = [live for live in started if any(loads.on_both_sides(live, tags) for tags in tag_sets)]
    measured = list(costs.measure(request, list(plans.values()), lanes(loaded), loads))

    uncompared, notes = unfinished(groups)
    notes += [f"{name} takes other inputs, so it got made-up ones" for name in plans if fed and name not in fed]
    results = [result for group in groups.values() for result in group]
    # A difference is the more telling news, and its exit status is not to be hidden by what was not compared.
    differs = any(result.fails for result in results)
    not_run = [structs.replace(entry, fails=not differs) for entry in (*not_run, *uncompared)]
    files = {COSTS: json.format(json.encode(measured))}
    notes += [*map(str, measured), *_known_faults(request.model, started)]
    for written in _programs(request, loaded, plans, groups, options.out) if request.program else ():
        notes.append(written.note)
        files |= written.files
    return results, comparison.finish(results, not_run, notes, files)


def _known_faults(model: Path, started: Sequence[LiveTarget]) -> list[str]:
    """What other inputs than those that were tried may meet."""
    notes = []
    for binding, version in dict.fromkeys((live.target.binding, live.info.version) for live in started):
        if binding == REFERENCE.name:
            continue
        try:
            faults = [fault.text() for fault in faults_of(model, binding, version)]
        except UsageError as error:
            return [f"known faults were not looked for: {error}"]
        notes += [f"on {binding} {version} the model {fault}" for fault in faults]
        notes += [] if faults else [f"no known fault of {binding} {version} touches the model"]
    return notes


def _programs(
    request: Request,
    loaded: Sequence[LiveTarget],
    plans: Mapping[str, Plan],
    groups: Mapping[str, Sequence[Result]],
    out: Path,
) -> list[serving.Written]:
    """One for each install, on its first device, with the signatures that did not fail there."""
    firsts = reversed({live.target.install.spec: live for live in reversed(loaded)}.values())
    chosen = [live for live in firsts if BINDINGS[live.target.binding].has("serving")]
    names = [f"{live.target.binding}-{live.target.install.version}" for live in chosen]

    def written(index: int) -> serving.Written:
        live, earlier = chosen[index], names[:index].count(names[index])
        own = {name: [r for r in groups[f"signature {name}"] if r.target == live.target.id] for name in plans}
        able = {name: plans[name] if _works(plans[name], results) else None for name, results in own.items()}
        return serving.write(request, live, able, out, f"serving/{names[index]}" + f"-{earlier + 1}" * bool(earlier))

    # Each loads the model once more, and programs on a card would take its memory from each other.
    with ThreadPoolExecutor(2 if all(live.target.device == "cpu" for live in chosen) else 1) as pool:
        return list(pool.map(written, range(len(chosen))))


def _works(planned: Plan, results: Sequence[Result]) -> bool:
    """An agreement that proves too little has become `unsupported`, but it shows that the call can be made."""
    ran = bool(results and results[0].observed)
    return ran and not planned.refused and not any(result.fails for result in results)


def _fed(signatures: dict[str, Signature], request: Request, given: Inputs | None) -> dict[str, Inputs]:
    """The user's inputs for each signature that takes them. Bad ones stop the run before it replaces a result."""
    fed = {}
    if request.inputs and given is not None and signatures:
        taken = supplied.fitting(given, list(signatures.values()), request.inputs)
        fed = {name: inputs for name, inputs in zip(signatures, taken, strict=True) if inputs is not None}
    for name in signatures.keys() - fed:
        shapes(signatures[name], max(request.batches), STYLES[0])
    return fed


def _case(name: str, planned: Plan, request: Request, across_devices: bool) -> Case:
    return Case(name, lambda _: variants(planned, request, across_devices), _TITLE, SUITE, cause="model-outputs")


def _name(signature: Signature, among: Sequence[Signature]) -> str:
    several = any(other.tags != signature.tags for other in among)
    return f"{'+'.join(signature.tags)}/{signature.key}" if several else signature.key
