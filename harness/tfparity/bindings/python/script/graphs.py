"""Runs traced functions one op at a time, so that each op is seen with its values; and sees those of a session."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from typing import Any

import tensorflow
from msgspec import Struct, structs

from tfparity.bindings.python.script import definitions
from tfparity.bindings.python.script.ledger import FIRST_CALLS
from tfparity.bindings.python.script.places import Places
from tfparity.bindings.python.script.watcher import Use, Watcher
from tfparity.bindings.script_calls import Place

_PASSING_ON = ("Const", "Identity", "IdentityN", "PlaceholderWithDefault")
_ONLY_IN_A_GRAPH = re.compile(r"(Ref)?(Switch|Merge|Enter|Exit|NextIteration)$|Placeholder$|Xla|TPU|Collective")


class Function(Struct, frozen=True):
    """As its graph stood when it was made; taking its gradient adds to that."""

    name: str
    inputs: list[Any]
    outputs: list[Any]
    effects: list[Any]


def ordered(wanted: Iterable[Any], given: Container[Any]) -> list[Any]:
    """The wanted nodes and all that they need beyond the given ones, each after its inputs, else as they were made."""

    def sources(node: Any) -> list[Any]:
        return [each for each in (*(tensor.op for tensor in node.inputs), *node.control_inputs) if each not in given]

    needs, waiting = dict[Any, list[Any]](), [node for node in wanted if node not in given]
    while waiting:
        if (node := waiting.pop()) not in needs:
            needs[node] = sources(node)
            waiting += needs[node]
    done, entered, waiting = dict[Any, None](), set(), sorted(needs, key=lambda node: -node._id)
    while waiting:
        if (node := waiting[-1]) in entered:
            done[waiting.pop()] = None
        else:
            entered.add(node)
            waiting += [each for each in needs[node] if each not in entered]
    return list(done)


class Graphs:
    def __init__(self, watcher: Watcher, places: Places) -> None:
        self.functions: dict[str, Function] = {}
        self.differentiated: dict[Any, list[int]] = {}
        """The nodes whose gradient the script has built, each with the inputs that it was taken by."""
        self._watcher, self._ledger, self._places = watcher, watcher.ledger, places
        self._plans: dict[str, list[Any]] = {}
        self._closed: set[str] = set()
        self._uses: dict[Any, Use] = {}
        self._constants: dict[Any, Any] = {}
        self._opened: Counter[object] = Counter()

    def call(self, whole: Use, inputs: Sequence[Any]) -> list[Any]:
        """A call of the function that `whole` names as its op."""
        function = self.functions[whole.op]
        if not self._opens(whole.op):
            self._ledger.gap(whole.place, function.name, "the function holds ops that run only as a whole graph")
        elif self._has_room(whole.op, whole.place, function.name):
            # A gradient tape tells tensors apart by their identity, so no result may be one of the inputs.
            results = self._run(whole.op, inputs, whole.place)
            return [Use("Identity", {"T": each.dtype}, 1, whole.place).run([each])[0] for each in results]
        return whole.run(inputs)

    def to_watch(self, wanted: Iterable[Any], fed: Container[Any]) -> list[Any]:
        """The nodes of a session's run that can be made again from their inputs, which have to be fetched too."""
        caller, watched = self._places.here(), []
        for node in ordered(wanted, fed) if self._has_room(caller, caller, "Session.run") else ():
            if node.type in (*_PASSING_ON, *definitions.IDLE, "VariableV2", "Placeholder"):
                continue
            tensors, why = [*node.inputs, *node.outputs], ""
            if node._control_flow_context or _ONLY_IN_A_GRAPH.match(node.type):
                why = "it is part of a loop or a branch of TensorFlow 1"
            elif any(argument.is_ref for argument in getattr(node.op_def, "input_arg", ())) or any(
                tensor.dtype == tensorflow.resource for tensor in tensors
            ):
                why = "it works on state that a session holds"
            if why := why or definitions.obstacle(node.type, tensors):
                self._ledger.gap(self._places.of(node, caller), node.type, why)
            else:
                watched.append(node)
        return watched

    def node(self, node: Any, inputs: Sequence[Any], caller: Place) -> list[Any]:
        if node.type == "Const":
            if node not in self._constants:
                value = tensorflow.make_ndarray(node.get_attr("value"))
                self._constants[node] = tensorflow.constant(value, node.outputs[0].dtype)
            return [self._constants[node]]
        if node.type in _PASSING_ON:
            return list(inputs)
        if node not in self._uses:
            attributes = {} if node.type in self.functions else definitions.attributes_of(node)
            self._uses[node] = Use(node.type, attributes, len(node.outputs), self._places.of(node, caller))
        use = structs.replace(self._uses[node], caller=caller)
        if (outputs := self._inside(use, inputs, caller)) is not None:
            return outputs
        outputs = self._watcher.run(use, inputs)
        self._watcher.differentiate(use, inputs, self.differentiated.get(node, ()))
        return outputs

    def _run(self, name: str, inputs: Sequence[Any], caller: Place) -> list[Any]:
        function = self.functions[name]
        values = {tensor.name: value for tensor, value in zip(function.inputs, inputs, strict=True)}
        for node in self._plans[name]:
            outputs = self.node(node, [values[tensor.name] for tensor in node.inputs], caller)
            values.update(zip((tensor.name for tensor in node.outputs), outputs, strict=False))
        return [values[tensor.name] for tensor in function.outputs]

    def _inside(self, use: Use, inputs: Sequence[Any], caller: Place) -> list[Any] | None:
        """The results of a call, a branch or a loop; None for any other op, or if its functions cannot be opened."""
        match use.op.removeprefix("Stateless").removeprefix("Stateful"), use.attributes:
            case "PartitionedCall", {"f": callee}:
                name = callee.name
            case "If", {"then_branch": then, "else_branch": otherwise}:
                name, inputs = (then if _holds(inputs[0], caller) else otherwise).name, inputs[1:]
            case "Case", {"branches": branches}:
                index, inputs = int(inputs[0]), inputs[1:]
                name = branches[index if 0 <= index < len(branches) else -1].name
            case "While", {"cond": test, "body": body} if self._opens(test.name) and self._opens(body.name):
                while _holds(self._run(test.name, inputs, caller)[0], caller):
                    if not self._has_room(body.name, use.place, "the rest of a loop"):
                        return use.run(inputs)
                    inputs = self._run(body.name, inputs, caller)
                return list(inputs)
            case _:
                name = use.op
        return self._run(name, inputs, caller) if self._opens(name) else None

    def _opens(self, name: str) -> bool:
        if name not in self.functions:
            return False
        if name not in self._plans:
            function = self.functions[name]
            wanted = [*(tensor.op for tensor in function.outputs), *function.effects]
            self._plans[name] = ordered(wanted, {tensor.op for tensor in function.inputs})
            if any(_ONLY_IN_A_GRAPH.match(node.type) for node in self._plans[name]):
                self._closed.add(name)
        return name not in self._closed

    def _has_room(self, key: object, place: Place, label: str) -> bool:
        self._opened[key] += 1
        if self._ledger.full and self._opened[key] > FIRST_CALLS:
            self._ledger.overflow(place, label)
            return False
        return True


def _holds(test: Any, place: Place) -> bool:
    return bool(Use("ToBool", {"T": test.dtype}, 1, place).run([test])[0])
