"""Variables themselves, and the ops that pass refs on."""

from tfparity.suites.ops._recipe import LEFT_OUT, OUT, T, Typed, Variable, also, bad, call, each, of, recipe, x

_HANDLE = of("VarHandleOp", dtype=T, shape=[2], shared_name="handle")
_NAMES = {"container": "box", "shared_name": "weights"}
_SCRATCH = of("TemporaryVariable", shape=[2], dtype=T, var_name="scratch")

RECIPES = [
    recipe("Assign AssignAdd AssignSub", call(Variable(x(2, 3)), x(2, 3)), bad(value=x(2)), runs=2),
    recipe("Assign", call(Variable(x(2)), x(3), validate_shape=False), keep=["validate_shape"]),
    recipe("AssignAddVariableOp AssignSubVariableOp", call(Variable(x(2, 3)), x(2, 3)), bad(value=x(2)), runs=2),
    recipe("AssignVariableOp", call(Variable(x(2, 3)), x(2, 3)), bad(value=x(2), validate_shape=True)),
    recipe("ReadVariableOp", call(Variable(x(2, 3)), dtype=T), call(Variable(x()), dtype=T)),
    recipe(
        "VariableShape VarIsInitializedOp IsVariableInitialized DisableCopyOnRead RefIdentity", call(Variable(x(2, 3)))
    ),
    recipe("DebugGradientRefIdentity", call(Variable(x(2, 3)))),
    recipe(
        "CountUpTo ResourceCountUpTo",
        call(Variable(Typed(3, T)), limit=5, T=T),
        bad(limit=3),
        runs=2,
        dtypes=["int32", "int64"],
    ),
    recipe(
        "VarHandleOp",
        call(dtype=T, shape=[2], shared_name="handle"),
        each(shape=[[-1], None], container=["box"], debug_name=["weights"], shared_name=[LEFT_OUT]),
        before=[of("AssignVariableOp", _HANDLE, x(2))],
        reads=[of("VarIsInitializedOp", OUT)],
        eager=False,
    ),
    recipe(
        "Variable VariableV2",
        call(shape=[2], dtype=T),
        also(**_NAMES),
        reads=[of("Identity", of("Assign", OUT, x(2)))],
        after=[of("IsVariableInitialized", of("VariableV2", shape=[2], dtype=T, **_NAMES))],
        eager=False,
    ),
    recipe(
        "DestroyResourceOp",
        call(_HANDLE),
        before=[of("AssignVariableOp", _HANDLE, x(2))],
        after=[of("VarIsInitializedOp", _HANDLE)],
        eager=False,
    ),
    recipe("DestroyResourceOp", call(of("VarHandleOp", dtype=T, shape=[], shared_name="absent")), eager=False),
    recipe(
        "TemporaryVariable",
        call(shape=[2], dtype=T, var_name="scratch"),
        bad(var_name=LEFT_OUT),
        reads=[of("DestroyTemporaryVariable", of("Assign", OUT, x(2)), var_name="scratch")],
        eager=False,
    ),
    recipe("DestroyTemporaryVariable", call(of("Assign", _SCRATCH, x(2)), var_name="scratch"), bad(var_name="other")),
    recipe("RefSelect", call(1, [Variable(x(2)), Variable(x(2))])),
    recipe("RefSwitch", call(Variable(x(2)), True), reads=[OUT[1]]),
    recipe("RefMerge", call([Variable(x(2))])),
]
