"""What `audit` needs of .NET: it reads assemblies, and tells what a call shows of the program."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from tfparity.audit.code import Callee, Code, Constant, Items, Value
from tfparity.audit.features import DTYPES
from tfparity.audit.inputs import content_of, damaged, files_under
from tfparity.audit.values import shape_traits
from tfparity.bindings.dotnet.assemblies import Assembly
from tfparity.target import Install

_UNARY = ("Unary", "Logical", "Ones")
_OPERATORS = {
    **{"Addition": "+", "Subtraction": "-", "Multiply": "*", "Division": "/", "Modulus": "%", "UnaryNegation": "-"},
    **{"Equality": "==", "Inequality": "!=", "LessThan": "<", "GreaterThan": ">", "LogicalNot": "!"},
    **{"LessThanOrEqual": "<=", "GreaterThanOrEqual": ">=", "BitwiseAnd": "&", "BitwiseOr": "|"},
}

WHAT = "a .NET assembly"
SUFFIXES = (".dll", ".exe")
PASSES_ON = re.compile(
    r"\w+\.op_(Im|Ex)plicit|new (\w+\?|Axis|Shape|NDArray|ValueTuple)|tensorflow\.(constant|convert_to_tensor)"
    r"|np\.array|constant_op\.constant|ops\.convert_to_tensor"
)
"""Calls whose result stands for their argument."""
MAKES_TENSOR = re.compile(
    r".*\.((Tensors?|FeedItem|Shape|Axis|NDArray)\.(new|get_shape|get_name|op_Implicit)|\w+Proto\.\w+|Nest\.\w+|Dispose|AsTensor|set_weights)"
)
"""By the owner's full name: calls by which the driver makes the inputs of a case."""
USUAL_MODES = {"eager"}
"""How code may run that does not say."""
BUILDS_OP = re.compile(r"\w+\.(ExecuteOp|_apply_op_helper)|new FastPathOpExecInfo")
"""Calls whose first text is the name of an op."""
OPERATORS = {(symbol, 1 if name.startswith(_UNARY) else 2): f"op_{name}" for name, symbol in _OPERATORS.items()}
"""The method for each symbol and number of operands."""

_CORE = "Tensorflow.Binding"
_OWN = (f"{_CORE}.dll", "Tensorflow.Keras.dll")
_NUMBERS = {name: number for number, name in DTYPES.items()} | {"double": 2, "byte": 4, "byte8": 4, "chars": 7}
_DTYPE_FIELDS = {
    f"Tensorflow.{owner}.{name}": Constant(number, "int32")
    for owner in ("tensorflow", "dtypes", "NumPy.np")
    for name, number in _NUMBERS.items()
}
"""`tf.float32` and its like are fields, which a program's own code does not show the values of."""
_GRAPHS = ("disable_eager_execution", "as_default", "Session", "placeholder", "to_graph", "import_meta_graph")
_KERAS = tuple(f"Tensorflow.Keras.{part}." for part in ("Engine", "Layers", "Optimizers"))
_GRADIENTS = ("gradients", "gradient", "GradientTape", "minimize", "compute_gradients", "fit", "train_on_batch")


def read(path: Path, code: Code) -> bool:
    """Adds the assemblies that use the binding, and the releases that they name. False if there is no assembly."""
    found = False
    code.stores |= {name: [value] for name, value in _DTYPE_FIELDS.items()}
    for file in files_under(path, SUFFIXES):
        content, pdb = content_of(file), file.with_suffix(".pdb")
        if file != path and _CORE.encode() not in content:
            found |= b"BSJB" in content
            continue
        symbols = content_of(pdb) if pdb.is_file() else b""
        try:
            if (assembly := Assembly(content)).managed:
                found = True
                versions = list(assembly.versions(_CORE))
                (code.carried if file.name == _OWN[0] else code.declared).update(versions)
                if versions and file.name not in _OWN:
                    assembly.read(code, file.name, symbols)
        except Exception as error:
            raise damaged(str(file), "an assembly", error) from error
    return found


def library(install: Install) -> Code:
    code = Code()
    for name in _OWN:
        Assembly(content_of(Path(install.settings["assemblies"], name))).read(code, name)
    return code


def traits(callee: Callee, arguments: Sequence[Value]) -> Iterator[str]:
    """`arguments` are the call's, as plain as they can be made."""
    name = callee.name
    if not callee.owner.startswith("Tensorflow."):
        return
    if name in _GRAPHS or callee.owner == "Tensorflow.Session":
        yield "graph"
    if name in ("enable_eager_execution", "GradientTape", "numpy") or callee.owner.startswith(_KERAS):
        yield "eager"
    if name in _GRADIENTS:
        yield "gradient"
    if name == "placeholder" and len(arguments) > 1:
        yield from shape_traits(arguments[1])
    for kind, value in zip(callee.parameters, arguments, strict=True):
        if kind.startswith("Tensorflow.TF_DataType") and isinstance(value, Constant) and isinstance(value.value, int):
            yield DTYPES.get(value.value, "")
    if name == "to_graph" or callee.owner.startswith("Tensorflow.Functions."):
        yield "function"
    if name in ("constant", "array", "convert_to_tensor", "Variable") or str(callee) == "new NDArray":
        yield from (value.dtype for value in arguments[:1] if isinstance(value, Items | Constant))
