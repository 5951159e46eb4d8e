"""What a case file imports. `docs/writing-cases.md` is the manual."""

from tfparity.cases.declare import case
from tfparity.cases.records import Bound, Case, Context, Tolerance, Variant
from tfparity.cases.scenario import Graph, Scenario, Session
from tfparity.cases.steps import Outputs, Value

__all__ = [
    "Bound",
    "Case",
    "Context",
    "Graph",
    "Outputs",
    "Scenario",
    "Session",
    "Tolerance",
    "Value",
    "Variant",
    "case",
]
