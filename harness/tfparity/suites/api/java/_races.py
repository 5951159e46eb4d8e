"""Every value that an optimizer's race can give, worked out from the orders in which its steps may run.

An update reads a counter, or a power of a decay rate, that the same training step also advances. So in step `n` it
sees the value of that step or of a later one, and each variable's update may see another.
"""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tfparity.cases.arrays import to_array
from tfparity.program import Array

Values = NDArray[Any]
State = tuple[Values, Values, Values]
"""A variable and its two slots."""
Options = dict[str, Any]


def _adam(state: State, gradient: Values, step: int, options: Options) -> Iterator[State]:
    (x, m, v), (rate, beta1, beta2, epsilon) = state, options.values()
    m, v = beta1 * m + (1 - beta1) * gradient, beta2 * v + (1 - beta2) * gradient**2
    for first, second in itertools.product((step, step + 1), repeat=2):
        yield x - rate * np.sqrt(1 - beta2**second) / (1 - beta1**first) * m / (np.sqrt(v) + epsilon), m, v


def _adamax(state: State, gradient: Values, step: int, options: Options) -> Iterator[State]:
    (x, m, v), (rate, beta1, beta2, epsilon) = state, options.values()
    m, v = beta1 * m + (1 - beta1) * gradient, np.maximum(beta2 * v, abs(gradient))
    for power in (step, step + 1):
        yield x - rate / (1 - beta1**power) * m / (v + epsilon), m, v


def _adagrad_da(state: State, gradient: Values, step: int, options: Options) -> Iterator[State]:
    (_, total, squares), (rate, initial, l1, l2) = state, options.values()
    total, squares = total + gradient, squares + gradient**2
    # Two unlocked additions advance the counter in each step, and one may undo the other.
    for count in range(step - 1, 2 * step + 1):
        pull = np.sign(total) * np.maximum(abs(total) - l1 * count, 0)
        yield -rate * pull / (l2 * count * rate + np.sqrt(initial + squares)), total, squares


RACING: dict[str, Callable[[State, Values, int, Options], Iterator[State]]] = {
    "Adam": _adam,
    "Adamax": _adamax,
    "AdaGradDA": _adagrad_da,
}


def separate(name: str, options: Options, starts: Sequence[Values], goal: Values, steps: int) -> dict[str, list[Array]]:
    """Where the loss is each variable's squared distance from `goal`."""
    possible = {}
    for index, start in enumerate(starts):
        states = [(start.astype(float), np.zeros(start.shape), np.zeros(start.shape))]
        for step in range(1, steps + 1):
            states = [after for now in states for after in RACING[name](now, 2 * (now[0] - goal), step, options)]
            possible[f"step {step}[{index}]"] = [to_array(x.astype(start.dtype)) for x, _, _ in states]
    return possible


def coupled(rate: float, starts: Sequence[Values], steps: int) -> dict[str, list[Array]]:
    """Gradient descent on the sum of `a @ b`, where either gradient may read the other variable after its update."""
    ones = np.ones_like(starts[0])
    possible, states = defaultdict(list), [(starts[0], starts[1])]
    for step in range(1, steps + 1):
        before, states = states, []
        for a, b in before:
            new_a, new_b = a - rate * ones @ b.T, b - rate * a.T @ ones
            states += [(new_a, new_b), (new_a, b - rate * new_a.T @ ones), (a - rate * ones @ new_b.T, new_b)]
        for state in states:
            for index, x in enumerate(state):
                possible[f"step {step}[{index}]"].append(to_array(x))
    return possible
