"""Gradients that share code in every binding, so that one fault there is one finding."""

from tfparity.suites.gradients._function import Function

_REDUCTIONS = ("Sum", "Mean", "Prod", "Max", "Min")


def shared_cause(function: Function) -> tuple[str, str]:
    """A cause and its title; both empty where the cause is the op's own."""
    if function.use.call.op in _REDUCTIONS and function.typing.dtypes["Tidx"] == "int64":
        return "gradients/reduction-int64-axis", "The gradient of a reduction fails for an int64 axis"
    return "", ""
