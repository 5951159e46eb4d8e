"""Running graphs. A session looks up what it fetches in the default graph, so its own has to be that."""

import json
from collections.abc import Sequence

from tfparity.bindings.dotnet.driver import graphs, runtime, variables, wrappers
from tfparity.bindings.dotnet.driver.driver import Driver
from tfparity.bindings.dotnet.driver.runtime import cls, is_a
from tfparity.verbs import Feeds, Nodes, Route
from tfparity.worker.driver import Foreign, Unsupported, named
from tfparity.worker.placement import UNOPTIMISED
from tfparity.worker.seam import raw

FEED = "Tensorflow.FeedItem"
# `Session.run` makes an `NDArray` of each result, which these dtypes cannot be, and recodes strings as text.
_EVALUATED = ("string", "float16", "bfloat16", "complex")


def open(d: Driver, graph: Foreign) -> Foreign:
    config = cls("Tensorflow.ConfigProto")()
    if d.pinned:
        config = cls("Tensorflow.ConfigProto").Parser.ParseJson(json.dumps({"graph_options": UNOPTIMISED}))
    with graphs.default(d, graph):
        session = d.tf.Session(graph, config)
        if "variables" in list(raw(graph).get_all_collection_keys()):
            session.run(d.tf.global_variables_initializer())
    return session


def run(
    d: Driver, session: Foreign, fetches: Nodes, feeds: Feeds[Foreign, Foreign], targets: Nodes, route: Route
) -> Sequence[Foreign | None]:
    with graphs.default(d, session.graph):
        # C# converts a variable in this way when it is passed to `run`.
        fetches = [named(fetch, "AsTensor")() if variables.is_variable(fetch) else fetch for fetch in fetches]
        if route == "raw" or (not feeds and not targets and _better_evaluated(session, fetches)):
            if feeds or targets:
                raise Unsupported("Session.eval takes no feeds or targets")
            return [session.eval(fetch) for fetch in fetches]
        fed = runtime.array(FEED, [cls(FEED)(node, value) for node, value in feeds])
        if len(fetches) == 1 and not targets and is_a(fetches[0], "Tensorflow.Tensor"):
            return [session.run(fetches[0], fed)]
        operations = [named(target, "op") if is_a(target, "Tensorflow.Tensor") else target for target in targets]
        nodes = [*fetches, *operations]
        results = session.run(runtime.array("System.Object", nodes), fed)
    # Fewer results than fetches is the binding's answer, and is observed as such.
    return [results[index] if index < raw(results).Length else None for index in range(len(fetches))]


def _better_evaluated(session: Foreign, fetches: Sequence[object]) -> bool:
    if not all(is_a(fetch, "Tensorflow.Tensor") for fetch in fetches):
        return False
    if not any(runtime.dtype_name(raw(fetch).dtype).startswith(_EVALUATED) for fetch in fetches):
        return False
    if len(fetches) == 1:
        return True
    # `eval` runs the graph once for each fetch, which only a graph without state can bear.
    nodes = (wrappers.definition(str(node.op.type)) for node in raw(session).graph.get_operations())
    return not any(node is None or node.stateful for node in nodes)
