"""Matches the generated op classes with the core's op definitions."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from tfparity.bindings.java.driver.jvm import inspected
from tfparity.worker.driver import Foreign

_OUTPUTS = ("org.tensorflow.Output", "java.util.List")
_CLASS_FILE = re.compile(r"org/tensorflow/op/\w+/[\w/]+\.class")
_DTYPES = {"DT_FLOAT": "float32", "DT_DOUBLE": "float64", "DT_HALF": "float16"}
# `tf.where`, `tf.matmul` and `tf.image.extract_glimpse` build the later op too, so the difference is deliberate.
_SUCCEEDED_IN_PYTHON = ("Select", "BatchMatMul", "ExtractGlimpse")

Endpoints = dict[tuple[str, tuple[str, ...]], list[tuple[str, ...]]]


IMPLIED_INPUTS = ("num_segments",)
"""Inputs that a later op adds, and that follow from the earlier op's: `ops.call` works them out as a user would."""


class Parameter(Struct, frozen=True, array_like=True):
    attribute: str
    kind: str
    """As in the op's definition, such as `list(int)`."""
    java_name: str = ""
    """For an option: the name of its factory."""
    default: str = ""
    """For a type that the op can do without and the wrapper cannot: the op's default."""


class Wrapper(Struct, frozen=True, array_like=True):
    builds: str
    """The op that it builds; under another op's name, that op's successor."""
    java_class: str
    path: tuple[str, ...]
    """From `Ops`, such as ("math", "add"); empty when the class's own `create` is the only way in."""
    inputs: tuple[str, ...]
    overloads: tuple[tuple[Parameter, ...], ...]
    """The attributes that follow the inputs, the shortest list first."""
    options: dict[str, Parameter]
    options_class: str
    inferred: tuple[str, ...]
    """Attributes that the inputs determine."""
    outputs: tuple[tuple[str, bool], ...]
    """Each accessor, and whether it returns a list."""
    gap: str = ""
    """Why reflection could not tell how to call it."""


def reflect(classpath: Sequence[str]) -> dict[str, Wrapper]:
    definitions = {
        str(op.getName()): op for op in inspected("org.tensorflow.TensorFlow").registeredOpList().getOpList()
    }
    endpoints: Endpoints = {}
    _walk(inspected("org.tensorflow.op.Ops").class_, (), endpoints)
    found = [_wrapper(kind, definitions[op], endpoints) for op, kind in _op_classes(classpath) if op in definitions]
    # Where two classes build one op, the one that `Ops` offers wins.
    table = {wrapper.builds: wrapper for wrapper in sorted(found, key=lambda wrapper: bool(wrapper.path))}
    for wrapper in found:
        named = wrapper.java_class.rpartition(".")[2]
        if named in definitions and named not in table and _stands_in(definitions[wrapper.builds], definitions[named]):
            table[named] = wrapper
    return table


def _stands_in(built: Foreign, named: Foreign) -> bool:
    """Whether a user who wants one op would take the class of that name, unaware that it builds a later one."""

    def arguments(listed: Foreign) -> list[tuple[str, str, bool]]:
        return [(str(a.getName()), str(a.getType()), bool(a.getIsRef())) for a in listed]

    inputs = [argument for argument in arguments(built.getInputArgList()) if argument[0] not in IMPLIED_INPUTS]
    return (
        str(named.getName()) not in _SUCCEEDED_IN_PYTHON
        and not named.hasDeprecation()
        and inputs == arguments(named.getInputArgList())
        and arguments(built.getOutputArgList()) == arguments(named.getOutputArgList())
    )


def _op_classes(classpath: Sequence[str]) -> Iterator[tuple[str, Foreign]]:
    import zipfile

    loader = inspected("org.tensorflow.op.Ops").class_.getClassLoader()
    for jar in classpath:
        with zipfile.ZipFile(jar) as archive:
            files = sorted(filter(_CLASS_FILE.fullmatch, archive.namelist()))
        for file in files:
            kind = loader.loadClass(file.removesuffix(".class").replace("/", "."))
            names = [field.get(None) for field in kind.getFields() if field.getName() == "OP_NAME"]
            if names and names[0] != "Const":
                yield str(names[0]), kind


def _walk(group: Foreign, path: tuple[str, ...], endpoints: Endpoints) -> None:
    for method in group.getDeclaredMethods():
        key = str(method.getReturnType().getName()), _parameters(method)
        # JPype adds an underscore to `print`.
        endpoints.setdefault(key, []).append((*path, re.sub("^print$", "print_", str(method.getName()))))
    for field in group.getFields():
        _walk(field.getType(), (*path, str(field.getName())), endpoints)


def _parameters(method: Foreign) -> tuple[str, ...]:
    return tuple(str(kind.getName()) for kind in method.getParameterTypes())


def _wrapper(kind: Foreign, definition: Foreign, endpoints: Endpoints) -> Wrapper:
    name, inputs = str(kind.getName()), list(definition.getInputArgList())
    inferred = {str(a) for i in inputs for a in (i.getTypeAttr(), i.getTypeListAttr(), i.getNumberAttr())} - {""}
    attributes = [attribute for attribute in definition.getAttrList() if str(attribute.getName()) not in inferred]
    creators = {_parameters(method)[1:] for method in kind.getDeclaredMethods() if method.getName() == "create"}
    # `ifOp` and its like choose the class, and return its interface.
    paths = sorted(path for parameters in creators for path in endpoints.get((name, parameters), ()))
    arrays = {parameters[-1] for parameters in creators if parameters and parameters[-1].endswith("$Options;")}
    options_class = arrays.pop()[2:-1] if arrays else ""

    counts = sorted({len(parameters) - len(inputs) - bool(options_class) for parameters in creators})
    overloads = tuple(_overload(attributes, count) for count in counts)
    positional = {parameter.attribute for overload in overloads for parameter in overload}
    optional = [attribute for attribute in attributes if str(attribute.getName()) not in positional]
    options = _options(options_class, optional, inferred) if options_class else {}
    fields = [field for field in kind.getDeclaredFields() if field.getType().getName() in _OUTPUTS]
    outputs = tuple((str(field.getName()), field.getType().getName() == "java.util.List") for field in fields)

    gap = ""
    if not counts or counts != [len(overload) for overload in overloads]:
        gap = f"its parameters {sorted(creators)} do not fit the definition"
    elif len(outputs) != definition.getOutputArgCount():
        gap = f"its outputs {outputs} do not fit the definition"
    elif len(options) != len(optional):
        gap = f"its options {sorted(options)} do not fit the definition"
    return Wrapper(
        str(definition.getName()),
        name,
        paths[0] if paths else (),
        tuple(str(argument.getName()) for argument in inputs),
        overloads,
        options,
        options_class.removesuffix("$Options"),
        tuple(sorted(inferred)),
        outputs,
        gap,
    )


def _overload(attributes: list[Foreign], count: int) -> tuple[Parameter, ...]:
    """The generator passes attributes without a default, and in its longer overload every type too."""
    required = [a for a in attributes if not a.hasDefaultValue()]
    with_types = [a for a in attributes if not a.hasDefaultValue() or "type" in str(a.getType())]
    return tuple(_parameter(attribute) for attribute in (required if len(required) == count else with_types))


def _parameter(attribute: Foreign, java_name: str = "") -> Parameter:
    kind, default = str(attribute.getType()), ""
    if kind == "type" and attribute.hasDefaultValue():
        constant = str(attribute.getDefaultValue().getType().name())
        default = _DTYPES.get(constant, constant.removeprefix("DT_").lower())
    return Parameter(str(attribute.getName()), kind, java_name, default)


def _options(options_class: str, attributes: list[Foreign], inferred: set[str]) -> dict[str, Parameter]:
    """By name; and those that Java renames, in the order that remains."""
    fields = {
        _plain(field.getName()): str(field.getName()) for field in inspected(options_class).class_.getDeclaredFields()
    }
    names = {str(a.getName()): fields.pop(_plain(a.getName()), "") for a in attributes}
    renamed = [field for plain, field in fields.items() if plain not in map(_plain, inferred)]
    unnamed = [attribute for attribute, field in names.items() if not field]
    if len(unnamed) == len(renamed):
        names.update(zip(unnamed, renamed, strict=True))
    return {name: _parameter(a, names[name]) for a in attributes if names[name := str(a.getName())]}


def _plain(name: object) -> str:
    return str(name).replace("_", "").lower()
