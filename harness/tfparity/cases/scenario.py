"""The `t` that a case receives. Nothing runs here: each method adds steps, which `docs/drivers.md` defines."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import numpy as np

from tfparity.cases.arrays import to_array
from tfparity.cases.expectations import Expectations
from tfparity.cases.steps import Outputs, Value
from tfparity.program import Array

MODES = ("eager", "graph", "fed", "unranked")

Feeds = Mapping[Any, Any]


class Session(Value):
    __slots__ = ("_t",)

    def __init__(self, t: "Scenario", graph: Value) -> None:
        super().__init__(t.step("sessions.open", graph).ref)
        self._t = t

    def run(
        self, fetches: Any = (), feeds: Feeds | None = None, targets: Sequence[Any] = (), route: str = "plain"
    ) -> Outputs:
        """Nodes are given as values or by name; a feed is a host tensor or the content of one."""
        pairs = [[node, fed if isinstance(fed, Value) else self._t.host(fed)] for node, fed in (feeds or {}).items()]
        return Outputs(self._t.step("sessions.run", self, fetches, pairs, targets, route).ref)

    def fetch(self, node: Value | str, feeds: Feeds | None = None, route: str = "plain") -> Value:
        return self.run([node], feeds, route=route)[0]


class Graph(Value):
    __slots__ = ("_t",)

    def __init__(self, t: "Scenario", graph: Value) -> None:
        super().__init__(graph.ref)
        self._t = t

    def building(self) -> AbstractContextManager[None]:
        """Steps in the `with` body add to this graph."""
        return self._t.within("graphs.build", self)

    def session(self) -> Session:
        """A new session, with the graph's variables initialised."""
        return Session(self._t, self)


class Scenario(Expectations):
    """Steps are eager, except inside `with t.graph()` or a traced body."""

    @contextmanager
    def graph(self) -> Iterator[Graph]:
        graph = Graph(self, self.step("graphs.new"))
        with graph.building():
            yield graph

    def constant(self, content: Any, dtype: str | None = None) -> Value:
        return self.step("tensors.constant", to_array(content, dtype))

    def host(self, content: Any, dtype: str | None = None) -> Value:
        """A tensor or array in the user's hands, such as is fed to a session."""
        return self.step("tensors.host", to_array(content, dtype))

    def placeholder(self, dtype: str, shape: Sequence[int] | None = None, name: str | None = None) -> Value:
        """-1 is an unknown dimension, and no shape an unknown rank."""
        return self.step("graphs.placeholder", dtype, shape, name)

    def variable(self, initial: Any, kind: str = "resource") -> Value:
        return self.step("variables.new", self.operand(initial), kind)

    def read(self, variable: Value) -> Value:
        return self.step("variables.read", variable)

    def update(self, variable: Value, how: str, operand: Any) -> Value:
        """`how` is `assign`, `add` or `sub`. In a graph, run the result as a target."""
        return self.step("variables.update", variable, how, self.operand(operand))

    def outputs(self, op: str, /, *inputs: Any, **attributes: Any) -> Outputs:
        """Calls an op by its registered name, with its inputs in the order of its definition."""
        return Outputs(self.step("ops.call", op, [self._input(item) for item in inputs], attributes, None).ref)

    def op(self, op: str, /, *inputs: Any, **attributes: Any) -> Value:
        """The op's first output."""
        return self.outputs(op, *inputs, **attributes)[0]

    def fill(self, host: Value, number: float) -> None:
        """Writes into every element of a float32 host tensor, unless the binding protects it."""
        self.step("tensors.fill", host, number)

    def close(self, value: Value) -> None:
        self.step("memory.close", value)

    def collect(self) -> None:
        self.step("memory.collect")

    def repeat(self, times: int) -> AbstractContextManager[None]:
        return self.within("flow.repeat", times)

    def cond(self, test: Value, then: Callable[..., Any], otherwise: Callable[..., Any], x: Value, form: str) -> Value:
        """`form` is `functional` (control flow v2) or `dataflow` (v1)."""
        return self.step("control.cond", test, self.block(then, 1), self.block(otherwise, 1), x, form)

    def loop(self, test: Callable[..., Any], body: Callable[..., Any], start: Value, form: str) -> Value:
        return self.step("control.loop", self.block(test, 1), self.block(body, 1), start, form)

    def gradients(self, body: Callable[..., Any], inputs: Sequence[Value], upstream: Any = None) -> Outputs:
        """The gradient of `body(*inputs)`, a tensor or a list, for each input; `upstream` lists one per output."""
        return Outputs(self.step("gradients.of", self.block(body, len(inputs)), inputs, upstream).ref)

    def by_binding(self, **bodies: Callable[[], Any]) -> Value:
        """Runs the body named for the target's binding, or else the one named `others`."""
        return self.step("flow.by_binding", {binding: self.block(body) for binding, body in bodies.items()})

    def compute(self, mode: str, body: Callable[..., Any], *contents: Any) -> Value:
        """`body` of the given tensors: `eager`; or in a graph, as constants (`graph`) or through placeholders
        of unknown dimensions (`fed`) or unknown rank (`unranked`)."""
        if mode not in MODES:
            raise ValueError(f"the mode {mode!r} is not one of {', '.join(MODES)}")
        arrays = [to_array(content) for content in contents]
        if mode == "eager":
            result = body(*[self.constant(array) for array in arrays])
            return result if isinstance(result, Value) else Outputs(self.step("flow.same", result).ref)
        with self.graph() as graph:
            if mode == "graph":
                inputs = [self.constant(array) for array in arrays]
            else:
                inputs = [self.placeholder(a.dtype, [-1] * len(a.shape) if mode == "fed" else None) for a in arrays]
            result = body(*inputs)
        feeds = None if mode == "graph" else dict(zip(inputs, arrays, strict=True))
        session = graph.session()
        return session.run(result, feeds) if isinstance(result, Outputs | list) else session.fetch(result, feeds)

    def operand(self, content: Any) -> Value:
        return content if isinstance(content, Value) else self.constant(content)

    def _input(self, item: Any) -> Value | list[Value]:
        # A list of numbers is one tensor; a list of tensors is a list input.
        if isinstance(item, list) and all(isinstance(part, Value | Array | np.ndarray) for part in item):
            return [self.operand(part) for part in item]
        return self.operand(item)
