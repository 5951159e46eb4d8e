"""Ops that make, reshape, join, pad and pass on tensors."""

from tfparity.suites.ops._recipe import OUT, T, Typed, also, bad, call, each, empty, of, recipe, x
from tfparity.suites.ops._values import EDGES

_ANY = [call(x()), call(x(0, 3)), call(x(2, 1, 3, 2, 2)), call(x(EDGES, pattern="edges"))]
_PAIR = [x(2, 3, 2), x(2, 3, 2)]
_LONG = [x(1, 2) for _ in range(40)]
_PADDINGS = [[1, 0], [1, 2]]
_MIXED = [x(2, 3), Typed([1, 2], "int64"), Typed("text", "string")]

RECIPES = [
    recipe(
        "Identity Snapshot StopGradient DeepCopy GuaranteeConst OnesLike ZerosLike Rank Shape Size", call(x(2, 3)), _ANY
    ),
    recipe("PreventGradient", call(x(2, 3)), each(message=["why"])),
    recipe("Copy CopyHost", call(x(2, 3)), each(tensor_name=["copied"])),
    recipe("DebugGradientIdentity", call(x(2, 3))),
    recipe("IdentityN", call(_MIXED), call([x(2)]), call(_LONG)),
    recipe("ShapeN", call([x(2, 3), x(), x(0, 1, 2)]), call(_LONG)),
    recipe("ToBool", call(x()), call(x(0)), call(x(2, 2)), call(0.0)),
    recipe("Const", call(value=x(2, 3), dtype=T), each(value=[x(), x(0, 2), x(EDGES, pattern="edges")]), eager=False),
    recipe(
        "Placeholder",
        call(dtype=T),
        each(shape=[[2, 3], [-1, 3]]),
        bad(shape=[3]),
        fed=x(2, 3),
        reads=[of("Transpose", OUT, [1, 0])],
        eager=False,
    ),
    # Its content is whatever the memory held.
    recipe("FakeParam", call(dtype=T, shape=[0, 3]), dtypes=["float32", "int32", "string"]),
    recipe("PlaceholderWithDefault", call(x(2, 3), shape=[2, 3]), each(shape=[[-1, 3], None]), call(x(), shape=[])),
    recipe(
        "EnsureShape",
        call(x(2, 3), shape=[2, 3]),
        each(shape=[[-1, 3], [-1, -1], None]),
        call(x(), shape=[]),
        call(x(0, 3), shape=[0, 3]),
        bad(shape=[3, 2]),
        bad(shape=[]),
    ),
    recipe("Fill", call([2, 3], x()), each(dims=[[], [0, 2], [2, 1, 2, 2]]), bad(dims=[-1]), bad(value=x(2))),
    # Without `init` the content is whatever the memory held.
    recipe("Empty", call([2, 3], dtype=T, init=True), keep=["init"]),
    recipe("Empty", call([0, 3], dtype=T), keep=["init"]),
    recipe(
        "Range",
        call(1.0, 8.0, 2.0),
        call(5, -3, -2),
        call(0.0, 1.0, 0.3),
        call(2, 2, 1),
        bad(delta=0.0),
        dtypes=["float32", "float64", "int32", "int64"],
    ),
    recipe("LinSpace", call(x(), x(), 5), each(num=[1]), bad(num=0)),
    recipe("OneHot", call([[0, 2], [-1, 5]], 3, x(), x()), each(axis=[0, 1, -1]), call(1, 3, x(), x()), bad(axis=4)),
    recipe(
        "Reshape",
        call(x(2, 3, 2), [3, 4]),
        each(shape=[[-1], [2, -1, 1, 2]]),
        call(x(1), []),
        call(x(0, 3), [3, 0]),
        bad(shape=[5]),
    ),
    recipe("ExpandDims", call(x(2, 3), 1), each(dim=[0, 2, -1, -3]), call(x(), 0), bad(dim=4)),
    recipe("Squeeze", call(x(1, 2, 1, 3, 1)), each(squeeze_dims=[[0], [-1], [2, 0], []]), bad(squeeze_dims=[1])),
    recipe(
        "Transpose ConjugateTranspose",
        call(x(2, 3, 4), [1, 2, 0]),
        each(perm=[[0, 2, 1], [0, 1, 2]]),
        call(x(2, 2), [1, 0]),
        bad(perm=[0, 1]),
    ),
    recipe("InvertPermutation", call([2, 0, 3, 1]), bad([0, 0])),
    recipe("BroadcastTo", call(x(3, 1), [2, 3, 2]), call(x(), [2]), call(x(2), [2]), bad(shape=[2, 2])),
    recipe("BroadcastArgs BroadcastGradientArgs", call([2, 1, 3], [4, 1]), call([], [2]), bad([2], [3])),
    recipe(
        "Tile",
        call(x(2, 3), [2, 2]),
        each(multiples=[[1, 1], [0, 2], [1, 3]]),
        call(x(2, 1, 2), [1, 3, 2]),
        bad(multiples=[2]),
    ),
    recipe("ReverseV2", call(x(2, 3, 2), [1]), each(axis=[[0, 2], [-1], []]), bad(axis=[3])),
    recipe("Reverse", call(x(2, 3, 2), [False, True, True])),
    recipe("ReverseSequence", call(x(3, 4, 3), [2, 3, 1], seq_dim=1), each(batch_dim=[2], seq_dim=[2]), bad(seq_dim=0)),
    recipe("Roll", call(x(2, 5), 2, 1), call(x(3, 4), [1, -1], [0, -1]), bad(axis=2)),
    recipe(
        "ConcatV2",
        call(_PAIR, 1),
        each(axis=[0, 2, -1, -3]),
        call([x(2, 1), x(2, 0), x(2, 3)], -1),
        call(_LONG, 0),
        bad(axis=3),
        bad([x(2, 3), x(3, 2)], 0),
        bad([], 0),
    ),
    recipe("Concat", call(1, _PAIR), each(concat_dim=[0, -1]), call(0, _LONG)),
    recipe("ConcatOffset", call(1, [[2, 3], [2, 5], [2, 1]])),
    recipe("ParallelConcat", call([x(1, 2), x(1, 2)], shape=[2, 2]), eager=False, dtypes=["float32", "int32"]),
    recipe(
        "Pack",
        call(_PAIR),
        each(axis=[1, 3, -1, -4]),
        call([x()]),
        call(_LONG),
        bad(axis=4),
        bad([x(2), x(3)]),
        bad([]),
    ),
    recipe("Unpack", call(x(2, 3, 2), num=2), also(axis=1, num=3), each(axis=[-1, 2]), call(x(40), num=40), bad(num=5)),
    recipe("Split", call(1, x(2, 4, 2), num_split=2), each(split_dim=[0, -1], num_split=[1, 4]), bad(num_split=3)),
    recipe(
        "SplitV",
        call(x(2, 5), [1, 4], 1, num_split=2),
        each(size_splits=[[-1, 2], [0, 5]], split_dim=[-1]),
        call(x(4, 2), [1, 2, 1], 0, num_split=3),
        bad(size_splits=[1, 1]),
    ),
    recipe(
        "Pad PadV2",
        call(x(2, 3), _PADDINGS, x()),
        each(paddings=[[[0, 0], [0, 0]]]),
        call(x(2, 1, 2), [[0, 1], [2, 0], [1, 1]], x()),
        bad(paddings=[[-1, 0], [0, 0]]),
    ),
    recipe("MirrorPad", call(x(2, 3), _PADDINGS, mode="REFLECT"), bad(paddings=[[3, 0], [0, 0]])),
    recipe("MirrorPadGrad", call(x(4, 6), _PADDINGS, mode="REFLECT")),
    recipe(
        "SpaceToDepth", call(x(1, 4, 4, 2), block_size=2), each(block_size=[4], data_format=["NHWC"]), bad(block_size=3)
    ),
    recipe("DepthToSpace", call(x(1, 2, 2, 8), block_size=2), each(data_format=["NHWC"]), bad(block_size=3)),
    recipe("SpaceToBatch", call(x(1, 3, 4, 2), [[1, 0], [0, 2]], block_size=2)),
    recipe("BatchToSpace", call(x(4, 2, 2, 2), [[1, 0], [0, 1]], block_size=2)),
    recipe("SpaceToBatchND", call(x(1, 3, 4, 2), [2, 3], [[1, 0], [0, 2]]), call(x(2, 4), [2], [[0, 0]])),
    recipe("BatchToSpaceND", call(x(6, 2, 2, 1), [2, 3], [[1, 0], [0, 2]]), call(x(4, 2), [2], [[0, 0]])),
    recipe("DataFormatDimMap", call([0, 1, -1, 2]), each(src_format=["HWNC"], dst_format=["WHCN"])),
    recipe("DataFormatVecPermute", call([5, 6, 7, 8]), each(src_format=["HWNC"], dst_format=["WHCN"])),
    recipe("UnravelIndex", call([1, 5, 11], [3, 4]), call(7, [2, 2, 2])),
    recipe("Fingerprint", call(x(2, 3), "farmhash64"), bad(method="none"), call(empty("float32", 2, 0), "farmhash64")),
]
