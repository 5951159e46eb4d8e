"""A call from an op's recipe, seen as a function of its generated floating inputs."""

import functools
from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from tfparity.cases import Scenario, Value
from tfparity.cases.arrays import to_array
from tfparity.program import Array
from tfparity.suites.ops._builder import Builder
from tfparity.suites.ops._calls import Use
from tfparity.suites.ops._catalogue import Catalogue
from tfparity.suites.ops._dtypes import Typing


@functools.lru_cache(maxsize=1024)
def pattern(shape: tuple[int, ...], seed: int) -> NDArray[np.float64]:
    """Uneven numbers of both signs, none near zero. Ones would hide a transposed or reversed gradient."""
    random = np.random.RandomState([seed, *shape])
    return np.asarray(random.randint(8, 33, shape) * random.choice([-1, 1], shape) / 32)


class Function(Struct, frozen=True, eq=False):
    catalogue: Catalogue
    use: Use
    typing: Typing
    ignored: frozenset[int] = frozenset()
    """Positions among the floating inputs that are held constant."""

    @property
    def cheapest_mode(self) -> str:
        return "eager" if self.use.recipe.eager else "graph"

    def inputs(self) -> list[Array]:
        found: list[Array] = []
        self._build(Scenario(), (), found)
        return [array for position, array in enumerate(found) if position not in self.ignored]

    def outputs(self, t: Scenario, inputs: Sequence[Value]) -> Value | list[Value]:
        return self._build(t, inputs, [])

    def gradients(self, t: Scenario, mode: str, outputs: dict[int, Array]) -> Value:
        """Of the given outputs, by position, each weighted by a `pattern` of its shape."""

        def body(*inputs: Value) -> list[Value]:
            every = self.outputs(t, inputs)
            return [every[index] for index in outputs]

        def differentiate(*inputs: Value) -> Value | list[Value]:
            upstream = [to_array(pattern(array.shape, index), array.dtype) for index, array in outputs.items()]
            found = t.gradients(body, inputs, [t.constant(weights) for weights in upstream])
            # Several inputs may get the very same node, and fetching one twice is the `tensors` suite's subject.
            return [t.op("Identity", found[n]) for n in range(len(inputs))] if self.use.call.op == "AddN" else found

        return t.compute(mode, differentiate, *self.inputs())

    def _build(self, t: Scenario, inputs: Sequence[Value], found: list[Array]) -> Value | list[Value]:
        given = iter(inputs)

        def leaf(array: Array, generated: bool) -> Value:
            if generated and "float" in array.dtype:
                found.append(array)
                if inputs and len(found) - 1 not in self.ignored:
                    return next(given)
            return t.constant(array)

        return Builder(t, self.catalogue, self.typing, leaf, eager=True).result(self.use)
