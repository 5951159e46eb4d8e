"""Tells from a model's graph which outputs are made of random numbers."""

from collections.abc import Iterator
from typing import Any

from tensorflow.python.framework import op_def_registry

CALLS = ("PartitionedCall", "StatefulPartitionedCall")
_UNSEEDED = ("NonDeterministicInts", "Timestamp")


class Flow:
    """Follows a tensor back through the graph and the functions that it calls. The main graph is the function ""."""

    def __init__(self, graph: Any) -> None:
        self._functions = {function.signature.name: function for function in graph.library.function}
        bodies = {"": graph.node} | {name: function.node_def for name, function in self._functions.items()}
        self._nodes = {name: {node.name: node for node in body} for name, body in bodies.items()}
        self._draws = {(name, node.name) for name, body in bodies.items() for node in body if _is_random(node)}

    def random_op(self, tensor: str, fed: set[str]) -> str:
        """A random op that the tensor depends on, also by way of a variable or in a branch that may not be taken."""
        waiting: list[tuple[tuple[tuple[str, str], ...], str, str]] = [((), "", tensor)] if self._draws else []
        seen = set(waiting)
        while waiting:
            callers, scope, edge = waiting.pop()
            name = edge.removeprefix("^").partition(":")[0]
            node = self._nodes[scope].get(name)
            if not scope and name in fed:
                continue
            if node is None:
                if not callers:
                    continue
                outer, call = callers[-1]
                arguments = [argument.name for argument in self._functions[scope].signature.input_arg]
                sources = [(callers[:-1], outer, self._nodes[outer][call].input[arguments.index(name)])]
            elif (callee := node.attr["f"].func.name if node.op in CALLS else node.op) in self._functions:
                sources = [((*callers, (scope, name)), callee, each) for each in self._returned(callee, edge)]
                sources += [(callers, scope, each) for each in node.input if each.startswith("^")]
            elif op := self._drawn_by(scope, node, edge):
                return op
            else:
                sources = [(callers, scope, each) for each in node.input]
            waiting += set(sources) - seen
            seen.update(sources)
        return ""

    def _returned(self, callee: str, edge: str) -> list[str]:
        """The result that the edge stands for, and the effects that the call must have."""
        function = self._functions[callee]
        effects = [f"^{name}" for name in function.control_ret.values()]
        if edge.startswith("^"):
            return effects
        index = int(edge.rpartition(":")[2]) if ":" in edge else 0
        return [function.ret[function.signature.output_arg[index].name], *effects]

    def _drawn_by(self, scope: str, node: Any, edge: str) -> str:
        """A loop, a conditional or a dataset is random as a whole if anything in it is."""
        if (scope, node.name) in self._draws and not edge.startswith("^"):
            return str(node.op)
        inside = set(self._named_by(node))
        waiting = list(inside)
        while waiting:
            function = waiting.pop()
            for inner in self._nodes[function].values():
                if (function, inner.name) in self._draws:
                    return str(inner.op)
                waiting += set(self._named_by(inner)) - inside
                inside.update(waiting)
        return ""

    def _named_by(self, node: Any) -> Iterator[str]:
        names = (each.name for attr in node.attr.values() for each in (attr.func, *attr.list.func))
        return (name for name in (node.op, *names) if name in self._functions)


def _is_random(node: Any) -> bool:
    """An op that keeps its own generator takes two seeds. Even with both set, its draws depend on the calls before."""
    definition = op_def_registry.get(node.op)
    if definition is None or (node.op.startswith("Cudnn") and not ("dropout" in node.attr and node.attr["dropout"].f)):
        return False
    return node.op in _UNSEEDED or any(each.name == "seed2" for each in (*definition.attr, *definition.input_arg))
