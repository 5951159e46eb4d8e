"""The verbs that a driver carries out, declared once. The step `ops.call` is the method `call` of `Ops`.

A driver implements each protocol as a module, and mypy holds the module to it where the driver fills in `Verbs`. The
verbs that involve no binding are the functions in `worker/verbs`. The tables in `docs/drivers.md` are made from both.
A verb without a docstring shares that of the next.
"""

# mypy wants a variance for each type variable in each protocol, which would take three of each and tell nothing.
# mypy: disable-error-code="misc"

import functools
import importlib
import pkgutil
from collections.abc import Callable, Sequence
from typing import Any, Generic, Literal, Protocol, TypeVar, get_args, get_origin

from msgspec import Struct

from tfparity.program import Array

SHARED = "tfparity.worker.verbs"

D = TypeVar("D")
Operand = TypeVar("Operand")
Host = TypeVar("Host")
Graph = TypeVar("Graph")
Session = TypeVar("Session")
Variable = TypeVar("Variable")
Thing = TypeVar("Thing")

Result = TypeVar("Result")
Body = Callable[[Operand], Operand]
Inputs = list[Operand | Variable | list[Operand]]
Outputs = Callable[..., Operand | list[Operand]]
Nodes = Sequence[object]
"""Each is an operand, a variable, an operation, or the name of one."""
Feeds = Sequence[tuple[Operand | str, Host]]
Form = Literal["functional", "dataflow"]
Route = Literal["plain", "raw"]


class Devices(Protocol[D]):
    def about(self, d: D) -> dict[str, str]:
        """Tells the `core`, the `runtime`, the `devices`, and the `placement`: where a pinned op really ran."""


class Tensors(Protocol[D, Operand, Host, Variable]):
    def constant(self, d: D, array: Array) -> Operand:
        """Makes a constant by the most reliable route."""

    def host(self, d: D, array: Array) -> Host:
        """Makes a host tensor, aligned to 64 bytes where the user chooses the memory."""

    def wrap(self, d: D, held: Host) -> Operand:
        """Makes a constant of a host tensor."""

    def export(self, d: D, value: Operand | Variable, route: Route) -> Host:
        """Gets an eager value by the usual route, `plain`, or by `raw`, a second one that copies less."""

    def fill(self, d: D, held: Host, number: float) -> None:
        """Writes every float32 element, unless the binding protects them."""


class Literals(Protocol[D, Operand, Host]):
    def constant(self, d: D, array: Array) -> Operand: ...
    def host(self, d: D, array: Array) -> Host:
        """Make the same as those of `tensors`, but as a user would write them. Reproducers try these first."""


class Ops(Protocol[D, Operand, Variable]):
    def call(
        self,
        d: D,
        op: str,
        inputs: Inputs[Operand, Variable],
        attributes: dict[str, Any],
        name: str | None,
    ) -> object:
        """Returns the outputs as one flat list. An op with none gives its operation in a graph, and None when eager."""

    def exposed(self, d: D) -> str:
        """Names the ops that have a wrapper, separated by spaces."""


class Graphs(Protocol[D, Operand, Graph]):
    def new(self, d: D) -> Graph: ...
    def build(self, d: D, graph: Graph, body: Callable[[], Result]) -> Result:
        """Make a graph, and run the body with that graph as the one being built."""

    def placeholder(self, d: D, dtype: str, shape: list[int] | None, name: str | None) -> Operand: ...
    def name(self, d: D, node: Operand) -> str:
        """Add a placeholder, and tell a node's name, such as `add:0`."""

    def reimport(self, d: D, graph: Graph) -> Graph:
        """Copies the graph by export and import."""

    def mutate(self, d: D, node: Operand, change: str, subject: int | str | None, value: Any) -> None:
        """Changes a built node's `control-input`, float `attribute`, `device` or `input-edge`."""


class Sessions(Protocol[D, Operand, Host, Graph, Session]):
    def open(self, d: D, graph: Graph) -> Session:
        """Opens a session, with the variables initialised."""

    def run(
        self, d: D, session: Session, fetches: Nodes, feeds: Feeds[Operand, Host], targets: Nodes, route: Route
    ) -> Sequence[Host | None]:
        """Runs the graph. Nodes are given as values or by name."""


class Variables(Protocol[D, Operand, Host, Variable]):
    def new(self, d: D, initial: Operand | Host, kind: str) -> Variable: ...
    def read(self, d: D, variable: Variable) -> Operand:
        """Make a `ref`, `resource` or `keras` variable, and read it."""

    def update(self, d: D, variable: Variable, how: str, value: Operand) -> object:
        """`how` is `assign`, `add` or `sub`. In a graph, it returns what to run."""

    def apply(self, d: D, op: str, variable: Variable, operands: list[Operand]) -> object:
        """Calls an eager update op, and returns what the binding did, or None for nothing."""

    def same(self, d: D, one: Variable, other: Variable) -> bool:
        """Tells whether the two are one variable."""


class Control(Protocol[D, Operand]):
    def cond(
        self, d: D, test: Operand, then: Body[Operand], otherwise: Body[Operand], x: Operand, form: Form
    ) -> Operand: ...
    def loop(self, d: D, test: Body[Operand], body: Body[Operand], start: Operand, form: Form) -> Operand:
        """Branch and loop, in the `functional` form (control flow v2) or the `dataflow` form (v1)."""


class Gradients(Protocol[D, Operand]):
    def of(self, d: D, body: Outputs[Operand], inputs: list[Operand], upstream: list[Operand] | None) -> list[Operand]:
        """Gives a dense gradient for each input, with zeros where the binding returns none."""


class Functions(Protocol[D, Operand, Thing]):
    def call(self, d: D, body: Callable[..., Any], arguments: list[Any], container: str, how: str) -> object:
        """Calls the body `directly`, `traced`, or traced in a second, `explicit` way. Each argument and the result
        travel `bare` or in a `list`, `tuple`, `dict` or `extended-list`."""

    def kind(self, d: D, value: object) -> str:
        """Answers `variable`, `tensor array`, `tensor` or `variant tensor`."""

    def array_new(self, d: D, size: int) -> Thing: ...
    def array_write(self, d: D, array: Thing, index: int, value: Operand) -> Thing: ...
    def array_stack(self, d: D, array: Thing) -> Operand:
        """Use a float32 tensor array."""

    def spec_new(self, d: D, dtype: str, shape: list[int]) -> Thing: ...
    def spec_zeros(self, d: D, spec: Thing) -> Operand:
        """Make a tensor spec, and zeros like it."""


class Traced(Protocol[D, Operand, Thing]):
    def define(self, d: D, body: Callable[..., list[Operand]], dtypes: list[str]) -> Thing: ...
    def call(self, d: D, function: Thing, operands: list[Operand], as_tensors: bool) -> list[Operand]:
        """Trace a function of any number of inputs and outputs, and call it."""


class Memory(Protocol[D, Thing]):
    def close(self, d: D, value: Thing) -> None:
        """Closes or disposes of the value, where the binding lets a user do that."""

    def collect(self, d: D) -> None:
        """Forces a collection, and waits until what it found has been freed."""


class Lifetime(Protocol[D, Operand, Host, Graph, Session, Thing]):
    def blank(self, d: D, shape: list[int]) -> Host: ...
    def put(self, d: D, held: Host, number: float) -> None: ...
    def first(self, d: D, held: Host, rank: int) -> object: ...
    def row(self, d: D, held: Host) -> Host:
        """Make an unwritten float32 host tensor, write or read its first element, and take its first row."""

    def cross(self, d: D, size: int) -> Thing:
        """Makes that many bytes on the other side of the bridge."""

    def closable(self, d: D, subject: str) -> None:
        """Is unsupported unless closing a `tensor` or a `session` is meant to free it."""

    def session(self, d: D, graph: Graph) -> Session:
        """Opens a session that the driver does not keep alive."""

    def eagerly(self, d: D, asynchronous: bool, body: Callable[[], Result]) -> Result:
        """Runs the body in an eager session of its own, which is then closed."""

    def function(self, d: D, body: Body[Operand], example: Operand) -> Thing: ...
    def invoke(self, d: D, traced: Thing, held: Host) -> Host:
        """Trace a function of one tensor, and call it."""


class Routes(Protocol[D, Operand, Host, Session]):
    def put(self, d: D, route: str, array: Array, dtype: str) -> Operand | Host: ...
    def take(self, d: D, route: str, source: Operand | Host, dtype: str) -> Operand | Host: ...
    def allocate(self, d: D, route: str, dtype: str, shape: list[int]) -> Operand | Host: ...
    def call(self, d: D, way: str, session: Session, fed: Operand, held: Host, fetched: Operand) -> Host:
        """Make, read or allocate a tensor, or run a session, by one of the routes that the `tensors` suite lists."""

    def view(self, d: D, held: Host, index: list[Any]) -> Host: ...
    def assign(self, d: D, held: Host, index: list[Any], array: Array) -> None: ...
    def size(self, d: D, held: Host) -> Host:
        """Take a slice, write to one, and count a tensor's bytes."""

    def scope(self, d: D, name: str, body: Callable[[], Result]) -> Result:
        """Runs the body in a name scope."""


class Models(Protocol[D, Host, Session, Thing]):
    def load(self, d: D, path: str, tags: list[str]) -> Thing | Session: ...
    def session(self, d: D, path: str, tags: list[str]) -> Session:
        """Load a SavedModel, as a model or as a session in which any node can be fetched. It outlasts the program."""

    def call(self, d: D, model: Thing, key: str, inputs: dict[str, Host]) -> dict[str, Host]: ...
    def run(self, d: D, model: Thing, names: list[str], feeds: list[tuple[str, Host]]) -> Sequence[Host | None]:
        """Call a model by a signature, or by the names of tensors where the binding knows no signatures."""

    def input_rank(self, d: D, model: Thing, key: str, name: str) -> int: ...
    def input_size(self, d: D, model: Thing, key: str, name: str, axis: int) -> int:
        """Tell what the signature says of an input; -1 is unknown."""

    def describe(self, d: D, path: str) -> str:
        """Gives a `cases.models.Description` as JSON. Nothing of the model runs."""

    def libraries(self, d: D, path: str, folders: list[str]) -> str:
        """Gives as JSON each op of a model that this core lacks, with the libraries in these folders that define it.
        With no folders, it looks in the installed packages."""

    def op_library(self, d: D, path: str) -> None:
        """Loads a library of ops, for as long as the process lasts."""

    def registered(self, d: D) -> Array: ...
    def unknown_to(self, d: D, path: str, tags: list[str], registered: Array) -> str:
        """Give the core's serialized `OpList`, and a line for each op or attribute of a model that one lacks."""


class ModelsSaving(Protocol[D, Operand, Host, Session]):
    def export(
        self, d: D, session: Session, folder: str, tags: list[str], signatures: dict[str, list[dict[str, Operand]]]
    ) -> None:
        """Saves a SavedModel. `signatures` maps each key to its inputs and its outputs, both by name."""

    def checkpoint(self, d: D, session: Session, folder: str) -> None: ...
    def restore(self, d: D, session: Session, folder: str) -> None: ...
    def checkpointed(self, d: D, folder: str) -> list[Host]:
        """Save the variables, restore them, and list a checkpoint's values in the order of their names."""


class ModelsInlining(Protocol[D]):
    def inline(self, d: D, path: str, tags: list[str], key: str, taken: dict[str, int]) -> dict[str, Array | str]:
        """Gives a `saved_model.pb` whose functions are opened, and as JSON the tensors that the signature computes,
        each after its inputs. `taken` gives, for a conditional to be opened too, the value that chooses its branch."""


class ModelsZoo(Protocol[D]):
    def export(self, d: D, name: str, folder: str) -> None:
        """Saves one of the `models` suite's small models."""


class Api(Protocol[D, Operand]):
    def call(self, d: D, entry: str, arguments: list[Any], keywords: dict[str, Any]) -> object: ...
    def method(self, d: D, name: str, arguments: list[Any], keywords: dict[str, Any]) -> object: ...
    def operator(self, d: D, symbol: str, operands: list[Any], keywords: dict[str, Any]) -> object: ...
    def index(self, d: D, route: str, arguments: list[Any], keywords: dict[str, Any]) -> object: ...
    def assign(self, d: D, route: str, arguments: list[Any], keywords: dict[str, Any]) -> object:
        """Use a hand-written function, method, operator or indexer. Of the last three, the subject comes first."""

    def within(self, d: D, scope: Operand, body: Callable[[], object]) -> None:
        """Runs the body in a scope, such as a name scope or a tape."""

    def static_shape(self, d: D, operand: Operand) -> Array | None:
        """Gives the sizes that the graph has inferred, -1 where it could not, or None for an unknown rank."""


class ApiCalls(Protocol[D, Graph, Session, Thing]):
    def invoke(self, d: D, subject: Thing | None, path: list[str], arguments: list[Any]) -> object:
        """Calls a constructor or method by the name that it has in the newest release."""

    def session(self, d: D, graph: Graph) -> Session:
        """Opens a session in which a fault of the core's graph optimizer cannot pass for the binding's."""


class ApiKeras(Protocol[D, Operand, Thing]):
    def invoke(
        self, d: D, subject: Thing | None, path: list[str], arguments: list[Any], keywords: dict[str, Any] | None = None
    ) -> object:
        """Calls Keras or TensorFlow, or reads a property. Without a subject, the path starts at `tf` or `keras`, or at
        a class of the binding, whose name alone makes one. The reference also knows `subscript` and `tuple`."""

    def metric_ops(self, d: D, metric: Thing, inputs: list[Operand]) -> list[Operand]:
        """Gives a metric's update, result and reset in a graph."""


class Layers(Protocol[D, Operand, Thing]):
    def set_weights(self, d: D, layer: Thing, pool: Array) -> None:
        """Fills the weights of a Keras layer or model, the trainable ones first, with the numbers of the pool."""

    def weights(self, d: D, layer: Thing) -> Operand | None:
        """Gives all its weights as one vector, or None if it has none."""

    def gradients(
        self, d: D, layer: Thing | None, body: Outputs[Operand], inputs: list[Operand], pool: Array
    ) -> list[Operand | None]:
        """Differentiates the body's first result, weighted by the pool, for the inputs and the trainable weights.
        A missing gradient is an error here, since it keeps a model from being trained."""


class Catalogue(Protocol[D]):
    def definitions(self, d: D) -> str:
        """Gives, as JSON, each op's definition, kernels and whether it has a gradient."""


class Scripts(Protocol[D]):
    def record(self, d: D, command: list[str], directory: str, folder: str, limit: int) -> str:
        """Runs a user's script, writes its calls and its output into the folder, and tells how it failed, if it did."""


class Entries(Protocol[D]):
    def seed_test(self, d: D) -> dict[str, Array]:
        """Runs the test method of the first seed's report, and gives both its numbers whether or not it passes."""


class Verbs(Struct, Generic[D, Operand, Host, Graph, Session, Variable, Thing], frozen=True):
    """A driver's modules. It gives its own class, and then its types for the values that `docs/drivers.md` explains."""

    api: Api[D, Operand] | None = None
    api_calls: ApiCalls[D, Graph, Session, Thing] | None = None
    api_keras: ApiKeras[D, Operand, Thing] | None = None
    catalogue: Catalogue[D] | None = None
    control: Control[D, Operand] | None = None
    devices: Devices[D] | None = None
    entries: Entries[D] | None = None
    functions: Functions[D, Operand, Thing] | None = None
    gradients: Gradients[D, Operand] | None = None
    graphs: Graphs[D, Operand, Graph] | None = None
    layers: Layers[D, Operand, Thing] | None = None
    lifetime: Lifetime[D, Operand, Host, Graph, Session, Thing] | None = None
    literals: Literals[D, Operand, Host] | None = None
    memory: Memory[D, Thing] | None = None
    models: Models[D, Host, Session, Thing] | None = None
    models_inlining: ModelsInlining[D] | None = None
    models_saving: ModelsSaving[D, Operand, Host, Session] | None = None
    models_zoo: ModelsZoo[D] | None = None
    ops: Ops[D, Operand, Variable] | None = None
    routes: Routes[D, Operand, Host, Session] | None = None
    scripts: Scripts[D] | None = None
    sessions: Sessions[D, Operand, Host, Graph, Session] | None = None
    tensors: Tensors[D, Operand, Host, Variable] | None = None
    traced: Traced[D, Operand, Thing] | None = None
    variables: Variables[D, Operand, Host, Variable] | None = None


@functools.cache
def declared() -> dict[str, Callable[..., object]]:
    """Every verb by its name."""
    owners = {field: get_origin(get_args(kind)[0]) for field, kind in Verbs.__annotations__.items()}
    for module in pkgutil.iter_modules(importlib.import_module(SHARED).__path__):
        owners[module.name] = importlib.import_module(f"{SHARED}.{module.name}")
    return {
        f"{family.replace('api_calls', 'api.calls')}.{name}": verb
        for family, owner in owners.items()
        for name, verb in vars(owner).items()
        if getattr(verb, "__module__", "") in (__name__, f"{SHARED}.{family}")
        and {"d", "run"} & set(getattr(verb, "__annotations__", ()))
    }
