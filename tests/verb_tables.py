"""Writes the tables of docs/drivers.md from the declarations: `python tests/verb_tables.py`."""

import ast
import inspect
from pathlib import Path

from tfparity.bindings import NAMES, WITNESS
from tfparity.locations import PACKAGE
from tfparity.verbs import SHARED, declared

PAGE = Path(__file__).parents[1] / "docs" / "drivers.md"
MARK = "<!-- tests/verb_tables.py writes the rest of this page. -->\n"


def implemented(driver, verb):
    """By its source, since importing a driver needs its binding."""
    *family, name = verb.split(".")
    file = PACKAGE.joinpath("bindings", driver, "driver", *family).with_suffix(".py")
    for node in ast.parse(file.read_text()).body if file.exists() else ():
        if isinstance(node, ast.FunctionDef) and node.name == name:
            return True
        if isinstance(node, ast.Assign) and name in map(ast.unparse, node.targets):
            return ast.unparse(node.value) != "absent"
    return False


def rows(shared):
    calls = []
    for verb, function in declared().items():
        if function.__module__.startswith(SHARED) != shared:
            continue
        parameters = [name for name in inspect.signature(function).parameters if name not in ("self", "d", "run")]
        having = [driver for driver in (*NAMES, WITNESS) if implemented(driver, verb)]
        everywhere = shared or set(NAMES) <= set(having)
        calls.append(f"`{verb}({', '.join(parameters)})`" + ("" if everywhere else f" ({', '.join(having)})"))
        if function.__doc__:
            yield f"| {'<br>'.join(calls)} | {' '.join(function.__doc__.split())} |\n"
            calls = []
    assert not calls, f"{calls} have no docstring"


def page():
    head = "| verb | what it does |\n|---|---|\n"
    return "".join(
        [
            PAGE.read_text().partition(MARK)[0],
            MARK,
            "\n## Verbs of a driver\n\nWhere only some drivers have a verb, they are named after it.\n\n",
            head,
            *rows(shared=False),
            "\n## Verbs that involve no binding\n\n",
            head,
            *rows(shared=True),
        ]
    )


if __name__ == "__main__":
    PAGE.write_text(page())
