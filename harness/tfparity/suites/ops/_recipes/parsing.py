"""Examples, CSV, serialised tensors and summaries. Between them they take every kind of list attribute."""

import struct

from tfparity.suites.ops._recipe import T, Typed, also, bad, call, each, empty, fraction, i64, of, recipe, x


def _field(number: int, content: bytes) -> bytes:
    """A protocol buffer field of fewer than 128 bytes."""
    return bytes([number << 3 | 2, len(content)]) + content


def _map(entries: dict[str, bytes]) -> bytes:
    return b"".join(_field(1, _field(1, key.encode()) + _field(2, value)) for key, value in entries.items())


def _floats(*values: float) -> bytes:
    return _field(2, _field(1, struct.pack(f"<{len(values)}f", *values)))


_INTEGERS, _BYTES = _field(3, _field(1, bytes([4, 5, 6]))), _field(1, _field(1, b"text"))
_LONG_KEY = "gr\u00f6\u00dfe of a rather long name"
_FEATURES = _map({"a": _floats(1.0), _LONG_KEY: _floats(2.0, 3.0), "ids": _INTEGERS, "s": _BYTES})
_EXAMPLE = _field(1, _FEATURES)
_STEPS = _map(
    {
        "g": _field(1, _floats(5.0)),
        "f": _field(1, _floats(1.0, 2.0)) + _field(1, _floats(3.0, 4.0)),
        "ids": _field(1, _INTEGERS),
    }
)
_SEQUENCE = _EXAMPLE + _field(2, _STEPS)
_DENSE_KEYS = ["a", _LONG_KEY, "absent"]
_DEFAULTS = [-7.0, [-7.0, -8.0], i64([9])]
_DENSE = {"dense_shapes": [[], [2], [1]], "sparse_types": ["int64", "string"]}
_NONE = empty("string")
_SEQUENCE_TYPES = {
    "Ncontext_sparse": 1,
    "Ncontext_dense": 1,
    "Nfeature_list_sparse": 1,
    "Nfeature_list_dense": 1,
    "context_sparse_types": ["string"],
    "context_dense_shapes": [[]],
    "feature_list_sparse_types": ["int64"],
    "feature_list_dense_types": ["float32"],
    "feature_list_dense_shapes": [[2]],
}
_LISTS_ONLY = {name: value for name, value in _SEQUENCE_TYPES.items() if "list_dense" in name}
_SEQUENCE_KEYS = {
    "context_sparse_keys": ["s"],
    "context_dense_keys": ["a"],
    "feature_list_sparse_keys": ["ids"],
    "feature_list_dense_keys": ["f"],
}
_NO_KEYS: dict[str, list[str]] = {name: [] for name in (*_SEQUENCE_KEYS, "feature_list_dense_missing_assumed_empty")}
_SHAPE_PROTO = {"message_type": "tensorflow.TensorShapeProto.Dim", "field_names": ["size", "name"]}
_SUMMARY = of("ScalarSummary", "loss", 0.5)

RECIPES = [
    recipe(
        "ParseSingleExample",
        call(_EXAMPLE, _DEFAULTS, num_sparse=2, sparse_keys=["ids", "s"], dense_keys=_DENSE_KEYS, **_DENSE),
        also(num_sparse=0, sparse_keys=[], sparse_types=[], dense_keys=["a"], dense_shapes=[[]], dense_defaults=[-7.0]),
        also(dense_keys=[], dense_shapes=[], dense_defaults=[]),
        also(dense_keys=[_LONG_KEY], dense_shapes=[[-1]], dense_defaults=[0.0]),
        bad(serialized=b"\xff"),
    ),
    recipe("ParseExample", call([_EXAMPLE, b""], _NONE, ["ids", "s"], _DENSE_KEYS, _DEFAULTS, **_DENSE)),
    recipe(
        "ParseExampleV2",
        call(
            *([_EXAMPLE, b""], _NONE, ["ids", "s"], _DENSE_KEYS, ["ids"], _DEFAULTS),
            num_sparse=2,
            ragged_value_types=["int64"],
            ragged_split_types=["int32"],
            **_DENSE,
        ),
        also(ragged_keys=_NONE, ragged_value_types=[], ragged_split_types=[]),
        also(dense_keys=[_LONG_KEY], dense_shapes=[[-1, 1]], dense_defaults=[0.0]),
    ),
    recipe(
        "ParseSequenceExample",
        call([_SEQUENCE], _NONE, [-7.0], **_NO_KEYS | _SEQUENCE_KEYS, **_SEQUENCE_TYPES),
        call(
            [_SEQUENCE],
            _NONE,
            [-7.0],
            **_NO_KEYS | {"context_dense_keys": ["a"]},
            Ncontext_dense=1,
            context_dense_shapes=[[]],
        ),
    ),
    recipe(
        "ParseSequenceExampleV2",
        call([_SEQUENCE], _NONE, ["s"], ["a"], _NONE, ["ids"], ["f"], _NONE, [False], [-7.0], **_SEQUENCE_TYPES),
        call([_SEQUENCE], _NONE, _NONE, ["a"], *[_NONE] * 4, empty("bool"), [-7.0], context_dense_shapes=[[]]),
        also(context_ragged_keys=["ids"], context_ragged_value_types=["int64"], context_ragged_split_types=["int32"]),
        also(
            feature_list_ragged_keys=["g"],
            feature_list_ragged_value_types=["float32"],
            feature_list_ragged_split_types=["int64"],
        ),
    ),
    recipe(
        "ParseSingleSequenceExample",
        call(_SEQUENCE, _NONE, ["s"], ["a"], ["ids"], ["f"], [-7.0], "", **_SEQUENCE_TYPES),
        call(_SEQUENCE, _NONE, [], [_LONG_KEY], [], [], [[0.0, 0.0]], "", context_dense_shapes=[[2]]),
    ),
    # With no context. In graphs only, since the core reads stray memory for an empty list of eager inputs.
    recipe(
        "ParseSequenceExample",
        call([_SEQUENCE], _NONE, [], **_NO_KEYS | {"feature_list_dense_keys": ["f"]}, **_LISTS_ONLY),
        eager=False,
    ),
    recipe(
        "ParseSequenceExampleV2", call([_SEQUENCE], *[_NONE] * 5, ["f"], _NONE, [False], [], **_LISTS_ONLY), eager=False
    ),
    recipe("ParseSingleSequenceExample", call(_SEQUENCE, _NONE, [], [], [], ["f"], [], "", **_LISTS_ONLY), eager=False),
    recipe("DecodeJSONExample", call(['{"features": {"feature": {"a": {"int64List": {"value": [1]}}}}}']), bad("{")),
    recipe(
        "DecodeCSV",
        call(['1,0.5,"a"', "2,,NA"], [[0], [9.5], ["none"]]),
        also(records=["1;2;c"], field_delim=";"),
        each(na_value=["NA"]),
        also(record_defaults=[i64([0]), ["none"]], select_cols=[0, 2]),
        bad(records=["1"]),
    ),
    recipe("SerializeTensor", call(x(2, 3)), call(x())),
    recipe("ParseTensor", call(of("SerializeTensor", x(2, 3)), out_type=T), bad(serialized=b"\xff")),
    # The descriptor source stays at its default, since any other names a file.
    recipe(
        "DecodeProtoV2",
        call([b"\x08\x03" + _field(2, b"rows"), b""], output_types=["int64", "string"], **_SHAPE_PROTO),
        also(bytes=["size: 4"], message_format="text"),
    ),
    recipe("EncodeProto", call([[1, 1]], [i64([[3]]), [["rows"]]], **_SHAPE_PROTO)),
    recipe("ScalarSummary", call(["a", "b"], x(2))),
    recipe("HistogramSummary", call("tag", x(2, 3))),
    recipe("MergeSummary", call([_SUMMARY, of("HistogramSummary", "tag", [1.0, 2.0])])),
    recipe(
        "TensorSummary",
        call(x(2)),
        each(description=["about"], labels=[["a", "b"]], display_name=["shown"]),
        eager=False,
    ),
    recipe("TensorSummaryV2", call("tag", x(2), b"")),
    recipe("AudioSummaryV2", call("tag", fraction(2, 4), 8000.0), each(max_outputs=[1])),
    recipe(
        "ImageSummary",
        call("tag", [[[[0.5], [float("nan")]]]] * 2),
        each(max_images=[1], bad_color=[Typed([7, 0, 0, 255], "uint8")]),
        eager=False,  # Python cannot pass a tensor attribute eagerly.
        dtypes=["float32", "float64", "float16"],
    ),
]
