"""Adds the steps of one call to a scenario: its inputs, the ops that prepare them, and the op itself."""

from collections.abc import Callable
from typing import Any

from tfparity.cases import Outputs, Scenario, Value
from tfparity.program import Array
from tfparity.suites.ops._calls import Use
from tfparity.suites.ops._catalogue import Argument, Catalogue
from tfparity.suites.ops._dtypes import Typing
from tfparity.suites.ops._recipe import OUT, Call, Data, Function, Output, T, Typed, Variable
from tfparity.suites.ops._values import generate, literal

# The core gives each handle of this name a variable of its own; unnamed handles would share one.
_ANONYMOUS = "cd2c89b7-88b7-44c8-ad83-06c2a9158347"

Leaf = Callable[[Array, bool], Value]
"""Makes an operand of an array; the flag says whether that is generated data rather than a literal."""


class Builder:
    def __init__(self, t: Scenario, catalogue: Catalogue, typing: Typing, leaf: Leaf, eager: bool) -> None:
        self._t = t
        self._catalogue = catalogue
        self._typing = typing
        self._leaf = leaf
        self._eager = eager
        self._built: dict[Call, Outputs] = {}
        self._operands: dict[int, Value] = {}
        self._seeds: dict[int, int] = {}
        self.calls: list[Call] = []
        self.initializers: list[Value] = []
        self.variables: list[Callable[[], Value]] = []
        """For each variable, what reads it."""

    def result(self, use: Use) -> Value | list[Value]:
        """The op's outputs, or what the recipe reads in their place."""
        call = use.call
        definition = self._catalogue[call.op]
        dtypes = self._typing.dtypes
        chosen = {
            name: dtypes[name]
            for name, attribute in definition.settable.items()
            if name in dtypes and (name in call.attributes or dtypes[name] != attribute.default)
        }
        self._built[OUT] = self._call(call, dtypes, chosen)
        return self._built[OUT] if use.recipe.reads is None else [self.operand(node) for node in use.recipe.reads]

    def operand(self, node: Call | Output) -> Value:
        call, index = (node.call, node.index) if isinstance(node, Output) else (node, 0)
        return self.outputs(call)[index]

    def outputs(self, call: Call) -> Outputs:
        if call not in self._built:
            self._built[call] = self._call(call, {}, {})
        return self._built[call]

    def target(self, call: Call) -> Value:
        """What a session runs for the call's effect."""
        return self.operand(call) if self._catalogue[call.op].outputs else self.outputs(call)

    def _call(self, call: Call, dtypes: dict[str, str], chosen: dict[str, str]) -> Outputs:
        self.calls.append(call)
        inputs: list[Any] = []
        for argument, value in zip(self._catalogue[call.op].inputs, call.inputs, strict=True):
            dtype = argument.dtype or dtypes.get(argument.type_attribute)
            if argument.listed:
                inputs.append([self._input(item, argument, dtype) for item in value])
            else:
                inputs.append(self._input(value, argument, dtype))
        attributes = {name: self._attribute(value) for name, value in call.attributes.items()}
        return Outputs(self._t.step("ops.call", call.op, inputs, attributes | chosen, None).ref)

    def _attribute(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self._attribute(item) for item in value]
        if isinstance(value, Data | Typed):
            return self.array(value, None)
        if isinstance(value, Function):
            body = self._t.block(lambda *inputs: value.body(self._t, *inputs), len(value.dtypes))
            return self._t.step("traced.define", body, value.dtypes)
        return self._typing.main if value == T else value

    def _input(self, value: Any, argument: Argument, dtype: str | None) -> Value:
        if isinstance(value, Call | Output):
            return self.operand(value)
        if not isinstance(value, Variable):
            return self._leaf(self.array(value, dtype), isinstance(value, Data))
        if id(value) not in self._operands:
            self._operands[id(value)] = self._variable(
                self.array(value.initial, dtype if argument.ref else None), argument
            )
        return self._operands[id(value)]

    def array(self, value: Any, dtype: str | None) -> Array:
        if isinstance(value, Data):
            return generate(value, dtype or self._typing.main, self._seeds.setdefault(id(value), len(self._seeds)))
        if isinstance(value, Typed):
            return literal(value.content, self._typing.main if value.dtype == T else value.dtype, value.shape)
        return literal(value, dtype)

    def _variable(self, initial: Array, argument: Argument) -> Value:
        t = self._t
        if argument.ref:
            variable = t.op("VariableV2", shape=initial.shape, dtype=initial.dtype)
            self.initializers.append(t.op("Assign", variable, initial))
            self.variables.append(lambda: t.op("Identity", variable))
        else:
            name = _ANONYMOUS if self._eager else f"variable{len(self.variables)}"
            variable = t.op("VarHandleOp", dtype=initial.dtype, shape=initial.shape, shared_name=name)
            self.initializers.append(t.outputs("AssignVariableOp", variable, initial))
            self.variables.append(lambda: t.op("ReadVariableOp", variable, dtype=initial.dtype))
        return variable
