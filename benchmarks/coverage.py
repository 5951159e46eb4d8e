"""How much of a binding's hand-written code the cases run."""

import argparse
import re
from collections import defaultdict

from tfparity.engine.mapping import executed
from tfparity.engine.options import Options
from tfparity.engine.session import Session
from tfparity.execution.tracing import Line
from tfparity.known import reach

# Code that only downloads, which no case may do.
NETWORK = re.compile(r"Tensorflow\.(Utils|MnistModelLoader|Keras\.(Datasets\.\w+|Utils\.Web))\.\w+$|\.DownloadLibrary$")


def module_of(line: Line) -> str:
    return re.sub(r"^src/([^/]+)/.*|/src/.*", lambda found: found[1] or "", line.file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binding")
    parser.add_argument("--suite", action="append", default=[])
    parser.add_argument("-k", default="")
    parser.add_argument("--missed", help="list the lines that no case runs, in the files that match")
    parser.add_argument("--ship", action="store_true", help="write the binding's map of which cases run which methods")
    asked = parser.parse_args()
    with Session(Options((asked.binding,), suites=tuple(asked.suite), keyword=asked.k)) as session:
        lines, by_case = executed(session)
    if asked.ship:
        methods = {case: {lines[index].method for index in indices} for case, indices in by_case.items()}
        reach.write(session.targets.live[0].target.install, methods)
    ran = {index for indices in by_case.values() for index in indices}
    covered: defaultdict[tuple[str, str], dict[object, bool]] = defaultdict(dict)
    missed: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    for index, line in enumerate(lines):
        if line.generated or NETWORK.search(line.method):
            continue
        units = {"lines": str(line)} | ({"public methods": line.method} if line.public else {})
        for unit, key in units.items():
            seen = covered[module_of(line), unit]
            seen[key] = seen.get(key, False) or index in ran
        if asked.missed and index not in ran and re.search(asked.missed, line.file):
            missed[line.file, line.method.rpartition(".")[2]].append(line.number)
    for (file, method), numbers in missed.items():
        print(f"{file.rpartition('/')[2]} {method}: {' '.join(map(str, numbers))}")
    for (module, unit), seen in sorted(covered.items()):
        print(f"{module}: {sum(seen.values()):,} of {len(seen):,} {unit}, {sum(seen.values()) / len(seen):.1%}")


if __name__ == "__main__":
    main()
