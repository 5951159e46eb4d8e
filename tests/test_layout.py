"""Each binding has one home, and no modules import each other in a circle."""

import graphlib
import re

import grimp
import pytest

from tfparity.bindings import BINDINGS, REFERENCE, WITNESS
from tfparity.locations import PACKAGE

pytestmark = pytest.mark.fast

OTHERS = [binding for binding in BINDINGS.values() if binding is not REFERENCE]
TOOLS = ("javac", "jvm", "jpype", "maven", "csharp", "pythonnet", "nuget")
WORDS = [WITNESS, *TOOLS, *(word for binding in OTHERS for word in (binding.name, binding.language))]
# tfparity is itself written in the reference's language, so only that binding's name as a value counts.
NAMED = re.compile(
    rf"(?i:(?<![a-z])(?:{'|'.join(map(re.escape, WORDS))})(?![a-z]))|\.NET\b|\"{REFERENCE.name}[\"@](?!, \"find)"
)


def test_at_most_two_modules_outside_bindings_and_suites_name_a_binding():
    modules = {str(file.relative_to(PACKAGE)): file for file in PACKAGE.rglob("*.py")}
    naming = {
        name: found[0]
        for name, file in modules.items()
        if not name.startswith(("bindings/", "suites/")) and (found := NAMED.search(file.read_text(encoding="utf-8")))
    }
    assert len(naming) <= 2, naming


def test_no_imports_go_round_in_a_circle():
    graph = grimp.build_graph("tfparity", cache_dir=None)
    order = graphlib.TopologicalSorter({name: graph.find_modules_directly_imported_by(name) for name in graph.modules})
    assert len(list(order.static_order())) == len(graph.modules)
