"""Lookup tables. A session owns them, so that no program sees another's."""

from typing import Any

from tfparity.suites.ops._recipe import LEFT_OUT, OUT, Call, Recipe, also, bad, call, i64, of, recipe

_TYPES: dict[str, Any] = {"key_dtype": "int64", "value_dtype": "float32"}
_KEYS, _VALUES, _ASKED = i64([3, 1 << 40]), [0.1, 2.0], i64([1 << 40, 5, 3])
_RESERVED = (i64(-1), i64(-2))
_FIXED: dict[str, Any] = {
    "eager": False,
    "keep": ["key_dtype", "value_dtype", "Tin", "Tout", "Tkeys", "Tvalues", "Tval"],
}
_NAMES = {"container": "box", "shared_name": "table"}
_TABLE, _STATIC = of("MutableHashTableV2", **_TYPES), of("HashTableV2", **_TYPES)


def _found(table: Call, default: Any = -7.0) -> list[Call]:
    return [of("LookupTableFindV2", table, _ASKED, default)]


def _maker(ops: str, first: Call, *others: Any, width: int = 0) -> Recipe:
    """Under both names, the new table is one that has been filled already."""
    alias = of(ops.split()[0], *first.inputs, **first.attributes, **_NAMES)
    return recipe(
        ops,
        first,
        also(**_NAMES),
        *others,
        before=[of("LookupTableInsertV2", alias, _KEYS, [_VALUES] * width or _VALUES)],
        reads=[of("LookupTableSizeV2", OUT), *_found(OUT, [-7.0] * width or -7.0)],
        **_FIXED,
    )


def _user(ops: str, first: Call, *others: Any) -> Recipe:
    filled = [of("LookupTableInsertV2", _TABLE, _KEYS, _VALUES)]
    return recipe(ops, first, *others, before=filled, after=_found(_TABLE), **_FIXED)


RECIPES = [
    _maker("MutableHashTableV2 AnonymousMutableHashTable", call(**_TYPES)),
    _maker(
        "MutableHashTableOfTensorsV2 AnonymousMutableHashTableOfTensors",
        call(value_shape=[2], **_TYPES),
        bad(value_shape=LEFT_OUT),
        width=2,
    ),
    _maker(
        "MutableDenseHashTableV2 AnonymousMutableDenseHashTable",
        call(*_RESERVED, value_dtype="float32", initial_num_buckets=8),
        also(max_load_factor=0.5, value_shape=[], initial_num_buckets=LEFT_OUT),
        bad(initial_num_buckets=7),
        bad(max_load_factor=2.0),
    ),
    _maker(
        "MutableDenseHashTableV2 AnonymousMutableDenseHashTable",
        call(*_RESERVED, value_dtype="float32", value_shape=[2]),
        width=2,
    ),
    recipe(
        "HashTableV2 AnonymousHashTable",
        call(**_TYPES),
        also(**_NAMES),
        before=[of("InitializeTableV2", of("HashTableV2", **_TYPES, **_NAMES), _KEYS, _VALUES)],
        reads=[of("LookupTableSizeV2", OUT)],
        **_FIXED,
    ),
    recipe("InitializeTableV2", call(_STATIC, _KEYS, _VALUES), bad(values=[1.0]), after=_found(_STATIC), **_FIXED),
    _user("LookupTableFindV2", call(_TABLE, _ASKED, -1.0)),
    _user("LookupTableSizeV2", call(_TABLE)),
    _user("LookupTableInsertV2 LookupTableImportV2 LookupTableRemoveV2", call(_TABLE, i64([3, 5]), [4.0, 6.0])),
    # One entry, since the order of several is that of a salted hash.
    recipe(
        "LookupTableExportV2",
        call(_TABLE, Tkeys="int64", Tvalues="float32"),
        before=[of("LookupTableInsertV2", _TABLE, i64([3]), [0.1])],
        **_FIXED,
    ),
]
