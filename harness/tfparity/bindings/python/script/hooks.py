"""Puts the recorder between TensorFlow's Python code and its runtime, for the rest of this process.

TensorFlow's own op callbacks come too late to read a variable before it changes, miss a call that fails, and belong to
one thread. So each generated wrapper is sent down its slower path, which ends in the one function `execute.execute`.
"""

import contextlib
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import tensorflow
from tensorflow.python import pywrap_tfe
from tensorflow.python.client import session
from tensorflow.python.eager import context, core, execute
from tensorflow.python.eager.polymorphic_function import atomic_function
from tensorflow.python.framework import ops

from tfparity.bindings.python.script import definitions
from tfparity.bindings.python.script.graphs import Function, Graphs
from tfparity.bindings.python.script.places import Places
from tfparity.bindings.python.script.watcher import Use, Watcher
from tfparity.bindings.script_calls import Place


class _Taped(tuple[Any, ...]):
    """The attributes of an op on a gradient tape. A tape drops the inputs that Python's gradient does not need."""

    inputs: list[Any]
    outputs: int
    node: Any
    place: Place


def install(watcher: Watcher, places: Places) -> None:
    graphs = Graphs(watcher, places)

    def around(owner: object, name: str) -> Callable[[Callable[..., Any]], None]:
        original = getattr(owner, name)
        return lambda hook: setattr(
            owner,
            name,
            lambda *args, **kwargs: (original if watcher.muted else partial(hook, original))(*args, **kwargs),
        )

    @around(pywrap_tfe, "TFE_Py_FastPathExecute")
    def _fast_path(original: Any, ctx: Any, op: str, *rest: Any) -> Any:
        if op in definitions.IDLE:
            return original(ctx, op, *rest)
        if watcher.ledger.full and not watcher.ledger.wants(place := places.here(), op):
            watcher.ledger.overflow(place, op)
            return original(ctx, op, *rest)
        raise core._FallbackException

    @around(execute, "execute")
    def _execute(_: Any, op_name: Any, num_outputs: int, inputs: Any, attrs: Any, ctx: Any, name: Any = None) -> Any:
        if not all(isinstance(tensor, ops.EagerTensor) for tensor in inputs):
            return execute.quick_execute(op_name, num_outputs, inputs, attrs, ctx, name)  # It words the error.
        use = Use(tensorflow.compat.as_str(op_name), _by_name(attrs), num_outputs, places.here(), None, name)
        return graphs.call(use, inputs) if use.op in graphs.functions else watcher.run(use, inputs)

    @around(atomic_function, "from_func_graph")
    def _traced(original: Any, name: Any, graph: Any, *rest: Any, **named: Any) -> Any:
        made = original(name, graph, *rest, **named)
        function = Function(f"the function {graph.name}", [*graph.inputs], [*graph.outputs], [*graph.control_outputs])
        graphs.functions[tensorflow.compat.as_str(made.name)] = function
        return made

    @around(execute, "record_gradient")
    def _taped(original: Any, op: str, inputs: Any, attrs: Any, outputs: Any) -> Any:
        taped = _Taped(attrs or ())
        symbolic = outputs and isinstance(outputs[0], ops.SymbolicTensor)
        taped.inputs, taped.outputs, taped.place = list(inputs), len(outputs or ()), places.here()
        taped.node = outputs[0].op if symbolic else None
        return original(op, inputs, taped, outputs)

    @around(type(ops._gradient_registry), "lookup")
    def _lookup(original: Any, registry: Any, name: str) -> Any:
        found = original(registry, name)
        return partial(_differentiated, found) if found and registry is ops._gradient_registry else found

    def _differentiated(gradient: Any, op: Any, *upstream: Any) -> Any:
        slopes = gradient(op, *upstream)
        listed = slopes if isinstance(slopes, list | tuple) else [slopes]
        unwanted = getattr(op, "skip_input_indices", None) or ()
        by = [index for index, slope in enumerate(listed) if slope is not None and index not in unwanted]
        taped = getattr(op, "attrs", None)
        if node := op if isinstance(op, ops.Operation) else getattr(taped, "node", None):
            graphs.differentiated[node] = by
        elif isinstance(taped, _Taped) and context.executing_eagerly():
            watcher.differentiate(Use(op.type, _by_name(taped), taped.outputs, taped.place), taped.inputs, by)
        return slopes

    @around(session.BaseSession, "_do_run")
    def _session_run(original: Any, self: Any, handle: Any, targets: Any, fetches: Any, feeds: Any, *rest: Any) -> Any:
        fed = {key.deref().name: value for key, value in feeds.items()}
        nodes = graphs.to_watch([*targets, *(each.op for each in fetches)], {key.deref().op for key in feeds})
        known = {*fed, *(each.name for each in fetches)}
        more = list({each.name: each for node in nodes for each in node.inputs if each.name not in known}.values())
        results = original(self, handle, targets, [*fetches, *more], feeds, *rest)
        values = fed | {each.name: value for each, value in zip([*fetches, *more], results, strict=True)}
        with context.eager_mode():
            for node in nodes:
                inputs = [tensorflow.constant(values[each.name], each.dtype.base_dtype) for each in node.inputs]
                with contextlib.suppress(tensorflow.errors.OpError):
                    graphs.node(node, inputs, places.here())
        return results[: len(fetches)]


def _by_name(flat: Sequence[Any] | None) -> definitions.Attributes:
    return dict(zip(flat[::2], flat[1::2], strict=True)) if flat else {}
