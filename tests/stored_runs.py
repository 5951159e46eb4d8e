"""Result folders made from records, for the tests of everything that reads one."""

import contextlib

from msgspec import structs

from tfparity.results.folder import ResultFolder
from tfparity.results.records import FAILING, FORMAT, Result, Run, TargetInfo, Values
from tfparity.results.tally import Tally

JAVA, DOTNET, PYTHON = "java@1.1.0/cpu", "dotnet@0.150.0/cpu", "python@2.21.0/cpu"


def target(name):
    spec, _, device = name.rpartition("/")
    binding, _, version = spec.partition("@")
    return TargetInfo(name, binding, "1.2.0" if "/" in version else version, "2.18.0", device, runtime="runtime 17")


def result(case, verdict="match", target=JAVA, **fields):
    fields = {"suite": case.partition("/")[0], "observed": "", "expected": ""} | fields
    if verdict in FAILING:
        failing = {
            "observed": {"after": Values("float32", (2,), (1.0, 9.0), differing=(1,))},
            "expected": {"after": Values("float32", (2,), (1.0, 3.0), differing=(1,))},
            "message": "after is [1.0, 9.0], but should be [1.0, 3.0]",
            "finding": f"{target.partition('@')[0]}-{case.rpartition('/')[2]}",
            "title": "A sum is wrong",
            "layer": "binding",
            "standing": "new",
            "fails": True,
        }
        fields = failing | {name: value for name, value in fields.items() if value != ""}
    return Result(case=case, target=target, verdict=verdict, **fields)


def store(path, results, files=None, **fields):
    """`files` are the reproducer files of every finding, the main one first."""
    tally = Tally(results)
    with contextlib.closing(ResultFolder(path)) as folder:
        findings = []
        for finding in tally.findings():
            paths = [f"findings/{finding.id}/{name}" for name in files or ()]
            for name, text in zip(paths, (files or {}).values(), strict=True):
                folder.write(name, text)
            twin = next((name for name in paths if name.endswith(".py")), None)
            made = {"reproducer": paths[0], "twin": twin, "verified": True} if paths else {}
            findings.append(structs.replace(finding, **made))
        run = Run(FORMAT, "0.1.0", "2027-01-01T00:00:00", "Linux x86_64", tuple(map(target, tally.counts())))
        if fields.get("complete", True):
            status = tally.exit_status(fields.get("not_run", ()))
            run = structs.replace(run, findings=tuple(findings), counts=tally.counts(), exit_status=status)
        folder.append(results)
        folder.write_run(structs.replace(run, **{"complete": True, "reference": target(PYTHON)} | fields))
    return path
