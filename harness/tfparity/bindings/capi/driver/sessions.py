"""Running graphs."""

from collections.abc import Sequence
from ctypes import c_size_t, c_void_p

from tfparity.bindings.capi.driver import graphs, variables
from tfparity.bindings.capi.driver.driver import Driver, Graph, Operand, Session, Tensor, Variable
from tfparity.bindings.capi.driver.library import Output, Pointer, array_of
from tfparity.verbs import Feeds, Nodes, Route
from tfparity.worker.driver import Refusal

# A serialized `ConfigProto` with `placement.UNOPTIMISED`.
_UNOPTIMISED = b"R\x12\x1a\x0b\x18" + b"\xff" * 9 + b"\x01R\x03\x98\x01\x01"


def open(d: Driver, graph: Graph) -> Session:
    d.opened.callback(d.c.TF_DeleteSessionOptions, options := d.c.TF_NewSessionOptions())
    config = d.config + _UNOPTIMISED * bool(d.device)
    d.c.checked("TF_SetConfig", options, config, c_size_t(len(config)))
    session = d.c.checked("TF_NewSession", graph.pointer, options), graph
    d.opened.callback(d.c.TF_DeleteSession, session[0], d.c.status)
    for initializer in graph.initializers:
        run(d, session, [], [], [initializer], "plain")
    return session


def run(
    d: Driver, session: Session, fetches: Nodes, feeds: Feeds[Operand, Tensor], targets: Nodes, route: Route
) -> Sequence[Tensor | None]:
    pointer, graph = session
    # As the bindings do, a fetched variable is read.
    fetches = graphs.build(d, graph, lambda: [variables.read(d, f) if isinstance(f, Variable) else f for f in fetches])
    fed = array_of(Output, [_output(d, graph, node) for node, _ in feeds])
    given = array_of(c_void_p, [tensor for _, tensor in feeds])
    wanted, results = array_of(Output, [_output(d, graph, node) for node in fetches]), (Pointer * len(fetches))()
    operations = array_of(c_void_p, [_output(d, graph, node).operation for node in targets])
    sides = (fed, given, len(feeds)), (wanted, results, len(fetches)), (operations, len(targets))
    d.c.checked("TF_SessionRun", pointer, None, *(part for side in sides for part in side), None)
    return [d.tensor(result) for result in results]


def _output(d: Driver, graph: Graph, node: object) -> Output:
    if isinstance(node, str):
        name, _, index = node.partition(":")
        if not (operation := d.c.TF_GraphOperationByName(graph.pointer, name.encode())):
            raise Refusal(f"the graph has no operation {name}")
        return Output(operation, int(index or 0))
    if isinstance(node, Variable):
        node = node.node
    return d.renamed.get(node.operation.value, node) if isinstance(node, Output) else Output(node, 0)
