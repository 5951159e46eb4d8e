"""`tf.strings`."""

from collections.abc import Iterator
from typing import Any

from tfparity.cases import Case, Context
from tfparity.suites.api._calls import Entry, tf
from tfparity.suites.api.dotnet._inputs import INTEGERS, tensor
from tfparity.suites.api.dotnet._mirror import EAGER, THIN, mirror, on, refused, renamed


def generate(context: Context) -> Iterator[Case]:
    words = tensor(["Hello Wide World", "ÄÖü  straße", "a,b c"])
    yield mirror(tf.strings.lower, on(words), on(words, encoding="utf-8"), modes=THIN)
    yield mirror(
        tf.strings.regex_replace,
        on(words, "[lb]", "_"),
        on(words, "[lb]", "_", replace_global=False),
        on(words, "ü", "é").through("string-attribute-length", "eager"),
        refused(words, "(", "_"),
        modes=THIN,
    )
    yield mirror(
        tf.strings.substr,
        on(words, 0, 4),
        on(words, -3, 2),
        on(words, 1, 2, uint="UTF8_CHAR"),
        refused(words, 30, 1),
        python=renamed(tf.strings.substr, uint="unit"),
        modes=THIN,
    )
    yield mirror(tf.strings.string_length, on(words), on(words, unit="UTF8_CHAR"), python=tf.strings.length, modes=THIN)
    yield mirror(
        tf.strings.format,
        on("{} and {}", [INTEGERS[0], tensor(2)]),
        on("is %", [INTEGERS[0]], placeholder="%"),
        on("{}", [INTEGERS], summarize=1),
        modes=THIN,
    )
    yield from _ragged(words)


def _ragged(words: Any) -> Iterator[Case]:
    # A ragged tensor is compared row by row.
    item = Entry("values", "api.index")
    options: list[dict[str, Any]] = [{}, {"sep": ","}, {"maxsplit": 1}]
    yield mirror(
        lambda text, row, **options: item(tf.strings.split(text, **options), row),
        *(on(words, row=row, **option) for row in (0, 2) for option in options),
        python=lambda text, row, sep=" ", **options: item(tf.strings.split(text, sep, **options), row),
        name="tf.strings.split",
        differs="the default separator is one space, not any run of white space",
        modes=EAGER,
        cause="tensor-range-indexer",
    )
    broken = tensor([b"a\xff\x01\xc3\xa9"])
    options = [{}, {"replacement_char": 63}, {"errors": "ignore"}, {"replace_control_characters": True}]
    yield mirror(
        lambda text, part, **options: item(
            item(tf.strings.unicode_decode_with_offsets(text, "UTF-8", **options), part), 0
        ),
        *(on(broken, part=part, **option) for part in (0, 1) for option in options),
        name="tf.strings.unicode_decode_with_offsets",
        modes=EAGER,
        cause="tensor-range-indexer",
    )
