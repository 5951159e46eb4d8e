"""A rule's clauses as a user reads them."""

from collections.abc import Iterator

from tfparity.audit.code import Method, Scalar
from tfparity.audit.deriving.clauses import Clause, fitting, position
from tfparity.audit.deriving.learning import Learnt
from tfparity.audit.deriving.library import Library
from tfparity.audit.index import Test

_TRAITS = {
    "eager": "when eager",
    "graph": "in a graph",
    "function": "in a traced function",
    "gradient": "when its gradient is taken",
    "unknown dimension": "with an unknown dimension",
    "unknown inner dimension": "with an unknown dimension after the first",
    "unknown rank": "with an unknown rank",
}


def condition(rule: Learnt, library: Library) -> str:
    said = list(dict.fromkeys(_clauses(rule, library)))
    if rule.passing:
        said.append("with some inputs only")
    return ", ".join(said)


def _clauses(rule: Learnt, library: Library) -> Iterator[str]:
    for at, clause in enumerate(rule.clauses[1:], 2):
        if clause.test == Test(0, "is not") and any(
            later[:2] == clause[:2] and later.test and later.test.how != "is not" for later in rule.clauses[at:]
        ):
            continue  # The later one implies it.
        if clause.family is None:
            yield _TRAITS.get(clause.trait, f"with {clause.trait}")
            continue
        method = fitting(rule.failing[0], clause.family, rule.clauses)[0]
        if clause.overload is not None:
            yield f"when called with ({', '.join(kind.rpartition('.')[2] for kind in clause.overload)})"
        elif clause.test is None:
            yield f"together with {method.callee}"
        elif not clause.parameter:
            yield f"when {method.callee.name} is called on the result of {str(clause.test.operand).partition('|')[0]}"
        else:
            of = "" if clause.family == rule.clauses[0].family else f" of {method.callee}"
            yield f"when {clause.parameter}{of} {_test(clause, method, library)}"


def _test(clause: Clause, method: Method, library: Library) -> str:
    assert clause.test
    how, operand = clause.test.how, clause.test.operand
    kind = method.callee.parameters[position(method, clause.parameter) or 0].rstrip("?")
    if how in ("is", "is not") and operand is None:
        return "is left out" if how == "is" else "is given"
    if how in ("is", "is not") and kind.rpartition(".")[2].lower() in ("bool", "boolean"):
        return f"is {str(bool(operand) == (how == 'is')).lower()}"
    if how in ("is", "is not"):
        return f"{how} {_shown(operand, kind, library)}"
    if how == "among":
        return f"is {' or '.join(_shown(one, kind, library) for one in str(operand).split('|'))}"
    return {
        "negative": "is negative",
        "dtype": f"is {operand}",
        "longer": f"has more than {operand} element{'s' * (operand != 1)}",
        "from": f"comes from {str(operand).partition('|')[0]}",
    }[how]


def _shown(value: Scalar, kind: str, library: Library) -> str:
    """A member of an enumeration by its name."""
    members = ((name, one) for name, one in library.code.constants.items() if name.startswith(f"{kind}."))
    name = next((name for name, one in members if str(one.value) == str(value)), value)
    return f"{name:g}" if isinstance(name, float) else str(name).rpartition(".")[2] or "empty"
