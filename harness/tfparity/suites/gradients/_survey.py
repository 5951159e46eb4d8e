"""What the reference says of an op's functions before their variants are made: outputs, slopes and gradients."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct, structs

from tfparity.cases import Context, Scenario
from tfparity.cases.arrays import to_numpy
from tfparity.program import Array
from tfparity.suites.gradients._differences import Slope, moved, slope
from tfparity.suites.gradients._function import Function

Arrays = dict[int, Array]
"""The floating tensors of a list, by position."""


class Survey(Struct, frozen=True):
    function: Function
    outputs: Arrays
    gradients: list[Array]
    """Python's; none where it cannot differentiate this call."""
    slopes: list[Slope]

    @property
    def settled(self) -> list[bool]:
        """For each input, whether Python's gradient is the only right one."""
        return [not s.kinked and s.admits(to_numpy(g)) for g, s in zip(self.gradients, self.slopes, strict=True)]


def survey(context: Context, functions: Sequence[tuple[Function, bool]]) -> list[Survey]:
    """Each function comes with whether only its first floating output counts. One that Python cannot run, or that
    is not finite around its inputs, is left out; and all are, if Python can differentiate none."""
    points = [_points(function) for function, _ in functions]
    evaluations = [
        _evaluation(f, arrays) for (f, _), around in zip(functions, points, strict=True) for arrays in around
    ]
    answers = iter(_ask(context, evaluations))
    candidates = []
    for (function, first_only), around in zip(functions, points, strict=True):
        found = [next(answers) for _ in around]
        if all(found):
            middle, *sides = [dict([min(arrays.items())]) if first_only else arrays for arrays in found]
            slopes = [slope(array, (sides[2 * n], middle, sides[2 * n + 1])) for n, array in enumerate(around[0])]
            if all(slopes):
                candidates.append(Survey(function, middle, [], [s for s in slopes if s]))
    gradients = _ask(context, [_differentiation(candidate) for candidate in candidates])
    completed = (_completed(one, found) if found else one for one, found in zip(candidates, gradients, strict=True))
    return [entry for entry in completed if entry.slopes] if any(gradients) else []


def _points(function: Function) -> list[list[Array]]:
    inputs = function.inputs()
    around = ([*inputs[:n], moved(x, sign), *inputs[n + 1 :]] for n, x in enumerate(inputs) for sign in (-1, 1))
    return [inputs, *around]


def _evaluation(function: Function, arrays: list[Array]) -> Callable[[Scenario], Any]:
    return lambda t: t.compute(function.cheapest_mode, lambda *inputs: function.outputs(t, inputs), *arrays)


def _differentiation(entry: Survey) -> Callable[[Scenario], Any]:
    return lambda t: entry.function.gradients(t, entry.function.cheapest_mode, entry.outputs)


def _completed(entry: Survey, found: Arrays) -> Survey:
    """Holds constant the inputs for which Python gives no gradient, unless the op has none by its nature."""
    gradients = [to_numpy(gradient) for gradient in found.values()]
    shaped = [n for n, gradient in enumerate(gradients) if gradient.shape == entry.slopes[n].direction.shape]
    kept = [n for n in shaped if gradients[n].any()] or [n for n in shaped if entry.slopes[n].admits(gradients[n])]
    function = structs.replace(entry.function, ignored=frozenset(range(len(gradients))) - set(kept))
    return Survey(function, entry.outputs, [found[n] for n in kept], [entry.slopes[n] for n in kept])


def _ask(context: Context, questions: Sequence[Callable[[Scenario], Any]]) -> list[Arrays]:
    """All in one program, since each round trip stalls the run. A question that fails has an empty answer."""
    t = Scenario()
    t.timeout = 120.0
    for number, question in enumerate(questions):
        with t.attempt(f"asked{number}"):
            t.observe(str(number), question(t))
    answers: list[Arrays] = [{} for _ in questions]
    for label, seen in context.ask(t.program()).seen.items() if questions else ():
        if isinstance(seen, Array) and "float" in seen.dtype:
            number_text, _, position = label.removesuffix("]").partition("[")
            answers[int(number_text)][int(position)] = seen
    return answers
