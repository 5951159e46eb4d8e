"""Turns any list of moves into a valid chain, as the source of a case. That source is what runs and what is saved.

A move that fits no value is left out, so the shrinker can delete or change any move. No chain uses what it has closed,
writes into a fetched tensor, or does anything else that a binding documents as a misuse.
"""

import math
from collections.abc import Callable, Iterable

import numpy as np
from msgspec import Struct

from tfparity.fuzzing.lines import LIVE, Line, laid_out, needed
from tfparity.fuzzing.operations import DTYPES, FLOATS, NUMBERS, OPERATIONS, Shape
from tfparity.fuzzing.plans import Move, Plan

SHAPES: tuple[Shape, ...] = ((3,), (2, 3), (), (2, 1, 3), (2, 2), (2, 2, 2))
MAX_ELEMENTS, MAX_RANK, MAX_DEPTH = 36, 4, 3
_DETAILS = {
    "scalar",
    "matrix",
    "rank-3",
    "negative-axis",
    "keep-dims",
    "broadcast",
    "adjoint",
    "reused",
    "read-twice",
    *NUMBERS,
}
_INPUT_DTYPES = ("float32", "float32", *DTYPES)


class Chain(Struct, frozen=True):
    body: tuple[str, ...]
    steps: int
    traits: frozenset[str]
    """Its mode, its kinds of step, and whatever about them is not the plainest choice."""

    @property
    def kinds(self) -> frozenset[str]:
        """Two shrunk chains that differ only in their details are taken to show one fault."""
        return self.traits - _DETAILS


class _Value(Struct, frozen=True):
    name: str
    dtype: str
    shape: Shape
    feeds: tuple[str, ...] = ()
    role: str = "tensor"
    formulas: tuple["_Formula", ...] = ()
    """From the shortest on."""
    read_from: str = ""


class _Formula(Struct, frozen=True):
    """A value as a function of one earlier value alone."""

    root: _Value
    source: str = "x"
    ops: tuple[frozenset[str], ...] = ()
    """The traits of each op in it."""


def chain_of(plan: Plan, nudge: float = 0.0) -> Chain:
    """`nudge` moves every float by that fraction, to tell whether the chain is well-conditioned."""
    builder = _Builder(plan.mode == "graph", nudge)
    for move in plan.moves:
        (builder.operation if move.kind in OPERATIONS else getattr(builder, move.kind))(move)
    if plan.moves[-1].kind != "observe" or not any("t.observe" in line.source for line in builder.lines):
        builder.finish(plan.observes_all)
    lines = needed(builder.lines)
    traits = frozenset({plan.mode}).union(*(line.traits for line in lines))
    return Chain(tuple(laid_out(lines)), sum(line.steps for line in lines), traits)


class _Builder:
    """Each public method but `finish` carries out one kind of move."""

    def __init__(self, graph: bool, nudge: float) -> None:
        self.lines: list[Line] = []
        self._graph = graph
        self._nudge = nudge
        self._values: list[_Value] = []
        self._session = ""
        """Empty before there is one; then `open`, or `stale` when it lacks a variable."""

    def input(self, move: Move) -> None:
        dtype, shape, traits = _kind_of_input(move)
        name, content = self._name("x"), self._constant(dtype, shape, "t.host")
        if self._graph and move.pick % 3 == 1:
            self._add(f't.placeholder("{dtype}", {[-1] * len(shape)})', name, {"fed", *traits})
            self._values.append(_Value(name, dtype, shape, (f"{name}: {content}",), "placeholder"))
        else:
            self._add(self._constant(dtype, shape), name, traits)
            self._values.append(_Value(name, dtype, shape))

    def operation(self, move: Move) -> None:
        rule = OPERATIONS[move.kind]
        x = self._pick(move.pick, lambda v: v.dtype in rule.dtypes and len(v.shape) >= rule.least_rank)
        call = x and rule.call(x.shape, move.choice)
        if not x or not call or math.prod(call.shape) > MAX_ELEMENTS or len(call.shape) > MAX_RANK:
            return
        y = self._pick(move.other, lambda v: (v.dtype, v.shape) == (x.dtype, call.other)) if move.other % 2 else None
        literal = self._constant(x.dtype, call.other or ())
        traits = frozenset({move.kind, *call.traits, *(["reused"] if y else []), *_of_rank(x.shape)})

        def source(first: str, second: str) -> str:
            return f't.op("{move.kind}", {call.arguments.format(x=first, y=second)})'

        name, dtype = self._name("x"), call.dtype or x.dtype
        self._add(source(x.name, y.name if y else literal), name, traits)
        seconds = {each.root.name: each for each in (_Formula(y), *y.formulas)} if y else {}
        formulas = [
            _Formula(first.root, source(first.source, second.source), (*first.ops, *second.ops, traits))
            for first in (_Formula(x), *x.formulas)
            if (second := seconds.get(first.root.name) if y else _Formula(x, literal))
        ]
        short = tuple(formula for formula in formulas if len(formula.ops) <= MAX_DEPTH)
        self._values.append(_Value(name, dtype, call.shape, _feeds([x, y or x]), formulas=short))

    def gradient(self, move: Move) -> None:
        y = self._pick(move.pick, lambda v: bool(v.formulas))
        if y and (f := y.formulas[move.choice % len(y.formulas)]).root.dtype in FLOATS:
            upstream = self._constant(y.dtype, y.shape)
            self._apply(f"t.gradients(lambda x: {f.source}, [{f.root.name}], [{upstream}])[0]", "gradient", f, f.root)

    def function(self, move: Move) -> None:
        if (y := self._pick(move.pick, lambda v: bool(v.formulas))) and not self._graph:
            f = y.formulas[move.choice % len(y.formulas)]
            body = f"t.block(lambda x: {f.source}, 1)"
            self._apply(f't.step("functions.call", {body}, [{f.root.name}], "bare", "traced")', "function", f, y)

    def variable(self, move: Move) -> None:
        dtype, shape, traits = _kind_of_input(move)
        name, kind = self._name("variable"), "ref" if self._graph and move.pick % 2 else "resource"
        self._add(f't.variable({self._constant(dtype, shape)}, "{kind}")', name, {f"{kind}-variable", *traits})
        self._values.append(_Value(name, dtype, shape, role="variable"))
        self._session = self._session and "stale"

    def read(self, move: Move) -> None:
        if variable := self._pick(move.pick, roles=("variable",)):
            name = self._name("x")
            self._add(f"t.read({variable.name})", name, {"read"})
            self._values.append(_Value(name, variable.dtype, variable.shape, read_from=variable.name))

    def update(self, move: Move) -> None:
        if not (variable := self._pick(move.pick, roles=("variable",))):
            return
        how = "assign" if variable.dtype == "string" else ("assign", "add", "sub")[move.choice % 3]
        # In a graph, an update by a value that reads the variable would race with that read.
        fitting = self._pick(move.other, lambda v: (v.dtype, v.shape) == (variable.dtype, variable.shape))
        operand = fitting.name if fitting and not self._graph else self._constant(variable.dtype, variable.shape)
        name = self._name("update") if self._graph else ""
        self._add(f't.update({variable.name}, "{how}", {operand})', name, {"update"})
        if self._graph:
            self._open()
            self.lines.append(Line(f"session.run(targets=[{name}])"))

    def observe(self, move: Move) -> None:
        roles = ("tensor", "variable")
        picks = (move.pick, move.other)[: 1 + move.choice % 2]
        self._observe([v for pick in picks if (v := self._pick(pick, roles=roles))], 1, move.choice // 2 % 2 == 1)

    def copy(self, move: Move) -> None:
        """Takes a value out, makes a constant of it, and closes what was taken out."""
        if not (x := self._pick(move.pick, roles=("tensor",))):
            return
        held, name = self._name("held"), self._name("x")
        taken = f"{self._run([x])}[0]" if self._graph else f't.step("tensors.export", {x.name}, "plain")'
        self.lines.append(Line(taken, held))
        self._add(f't.step("tensors.wrap", {held})', name, {"copy"})
        self.lines.append(Line(f"t.close({held})"))
        self._values.append(_Value(name, x.dtype, x.shape))

    def collect(self, move: Move) -> None:
        if self._values:
            lasting = "session, " * bool(self._session) + "g, " * self._graph
            self.lines.append(Line(f't.step("references.keep_only", [{lasting}{LIVE}])'))
            self.lines.append(Line("t.collect()", steps=1, traits=frozenset({"collect"})))

    def reopen(self, move: Move) -> None:
        if self._session:
            self._session = "stale"
            self._open()

    def finish(self, everything: bool) -> None:
        if not self._pick(0, roles=("tensor",)):
            self.input(Move("input"))
        tensors = [value for value in self._values if value.role == "tensor"]
        self._observe(tensors if everything else tensors[-1:], 0, False)

    def _apply(self, source: str, trait: str, formula: _Formula, like: _Value) -> None:
        name = self._name("x")
        self._add(source, name, {trait}.union(*formula.ops), 1 + len(formula.ops))
        self._values.append(_Value(name, like.dtype, like.shape, like.feeds))

    def _observe(self, values: list[_Value], steps: int, closing: bool) -> None:
        if not values:
            return
        traits = _of_observing(values)
        if not self._graph:
            names = ", ".join(f"t.read({v.name})" if v.role == "variable" else v.name for v in values)
            self.lines.append(Line(f't.observe("{self._name("seen")}", [{names}])', steps=steps, traits=traits))
            return
        run = self._run(values)
        self.lines.append(Line(f"results = {run}", steps=steps, traits=traits))
        self.lines.append(Line(f't.observe("{self._name("seen")}", results)'))
        if closing:
            self.lines.append(Line("t.close(results[0])", traits=frozenset({"closed-result"})))

    def _run(self, values: list[_Value]) -> str:
        self._open()
        feeds = f", {{{', '.join(_feeds(values))}}}" if _feeds(values) else ""
        return f"session.run([{', '.join(value.name for value in values)}]{feeds})"

    def _open(self) -> None:
        if self._session == "stale":
            self.lines.append(Line("t.close(session)", steps=1, traits=frozenset({"reopen"})))
        if self._session != "open":
            self.lines.append(Line("session = g.session()"))
        self._session = "open"

    def _add(self, source: str, name: str, traits: Iterable[str], steps: int = 1) -> None:
        self.lines.append(Line(source, name, self._graph, steps, frozenset(traits)))

    def _name(self, stem: str) -> str:
        return f"{stem}{len(self.lines) + 1}"

    def _pick(
        self,
        back: int,
        fits: Callable[[_Value], bool] = lambda value: True,
        roles: tuple[str, ...] = ("tensor", "placeholder"),
    ) -> _Value | None:
        fitting = [value for value in self._values if value.role in roles and fits(value)]
        return fitting[-1 - back % len(fitting)] if fitting else None

    def _constant(self, dtype: str, shape: Shape, maker: str = "t.constant") -> str:
        # Small, never zero, and different in each line.
        numbers = [(5 * index + 3 * len(self.lines)) % 12 - 6 or 6 for index in range(math.prod(shape))]
        elements: list[object] = list(numbers)
        if dtype == "string":
            elements = [f"text {number}" + ", too long to be stored inline" * (number % 2) for number in numbers]
        elif dtype in FLOATS:
            elements = [number / 4 * (1 + self._nudge * (-1) ** index) for index, number in enumerate(numbers)]
        content = repr(np.array(elements, object).reshape(shape).tolist()).replace("'", '"')
        return f"{maker}({content}" + (', "float64")' if dtype == "float64" else ")")


def _kind_of_input(move: Move) -> tuple[str, Shape, set[str]]:
    dtype = _INPUT_DTYPES[move.other % len(_INPUT_DTYPES)]
    return dtype, SHAPES[move.choice % len(SHAPES)], {dtype} - {"float32"}


def _of_observing(values: list[_Value]) -> frozenset[str]:
    distinct = set(values)
    holds = {
        "observed-variable": any(value.role == "variable" for value in values),
        "observed-twice": len(distinct) < len(values),
        "read-twice": len({value.read_from or value.name for value in distinct}) < len(distinct),
    }
    return frozenset(trait for trait, held in holds.items() if held)


def _of_rank(shape: Shape) -> list[str]:
    return ["scalar"] if not shape else ["matrix", "rank-3"][: len(shape) - 1]


def _feeds(values: Iterable[_Value]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(feed for value in values for feed in value.feeds))
