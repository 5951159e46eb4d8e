"""A call from an op's recipe, seen as a function of its generated floating inputs."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tfparity.cases import Scenario, Value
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


class Function:
    def __init__(self, catalogue: Catalogue, use: Use, typing: Typing) -> None:
        self._catalogue = catalogue
        self.use = use
        self.typing = typing
        self.eager = use.recipe.eager
        self.inputs: list[Array] = []
        self.outputs(Scenario(), None)

    def outputs(self, t: Scenario, inputs: Sequence[Value] | None) -> Any:
        """Without `inputs`, finds out which there are."""
        given = iter(inputs or ())

        def leaf(array: Array, generated: bool) -> Value:
            if generated and "float" in array.dtype:
                if inputs is not None:
                    return next(given)
                self.inputs.append(array)
            return t.constant(array)

        builder = Builder(t, self._catalogue, self.typing, leaf, eager=True)
        outputs = builder.subject(self.use.call)
        reads = self.use.recipe.reads
        return outputs if reads is None else [builder.operand(node) for node in reads]
