"""Whatever a program holds can be printed, as a log line or a debugger would. Only that is asked, not the words."""

from collections.abc import Callable
from typing import Any

from tfparity.cases import Scenario, Value, case
from tfparity.suites.api._calls import JAVA, Entry, emit

_SHAPES = {"scalar": [], "partial": [-1, 3], "unranked": None}


def _signature(j: Any, x: Value) -> Any:
    return j.Signature.builder().input("x", x).output("y", x).build()


SUBJECTS: dict[str, Callable[[Any, Any], Any]] = {
    "Operand": lambda j, x: x.asOutput(),
    "Operation": lambda j, x: x.op(),
    "Shape": lambda j, x: x.shape(),
    "Signature": lambda j, x: _signature(j, x.asOutput()),
}


@case("toString", vary={"subject": tuple(SUBJECTS), "shape": _SHAPES}, bindings=("java",), handwritten=True)
def an_object_can_be_printed(t: Scenario, subject: str, shape: list[int] | None) -> None:
    t.cause, t.title = f"{subject}.toString", f"{subject}.toString throws"
    with t.graph():
        x = t.placeholder("float32", shape)
        with t.attempt("printing") as printing:
            printed = SUBJECTS[subject](Entry(verb=JAVA), Entry("", JAVA, x)).toString()
            t.by_binding(java=lambda: emit(t, printed))
    t.expect_equal(printing, "ok")
