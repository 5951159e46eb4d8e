"""Strings and Unicode."""

import zlib

from tfparity.suites.ops._recipe import Typed, also, bad, call, each, recipe, x
from tfparity.suites.ops._values import EDGES

_TEXTS = [
    ["One two  three", ""],
    [" Gr\u00fc\u00dfe \u00c4\u4e16\u754c ", "a string that is too long to be stored inline"],
]
_ANY = [call("a"), call(x(EDGES, pattern="edges")), call(x(0, 2))]
_BROKEN = ["gr\u00fc\u00df \U0001f600".encode(), b"a\xff\x01b", b""]
_MARKS = ["", ", ", "\u2192", "\U0001f600"]
_REPLACEMENT = each(replacement_char=[63])

RECIPES = [
    recipe("StringLength StringStrip EncodeBase64", call(_TEXTS), _ANY, dtypes=["string"]),
    recipe("StringLower StringUpper", call(_TEXTS), each(encoding=["utf-8"]), bad(encoding="ebcdic")),
    recipe("DecodeBase64", call(["VGVuc29y", "", "AP8=", "YQ"]), bad("!")),
    recipe(
        "StringJoin",
        call([["a", "b"], "-", ["c", ""]]),
        each(separator=_MARKS),
        call([f"{n}" for n in range(30)]),
        undefined=("java@0.3",),
    ),
    recipe(
        "ReduceJoin", call(_TEXTS, 1), each(separator=_MARKS, reduction_indices=[-2, [1, 0]]), bad(reduction_indices=2)
    ),
    recipe("UnsortedSegmentJoin", call(["a", "b", "c"], [1, 0, 1], 3), each(separator=_MARKS)),
    recipe("StringSplit", call(["a b  c", "", "d"], " "), each(delimiter=["", " b"])),
    recipe("StringSplitV2", call(["a,b,,c", "", "d e"], ","), each(maxsplit=[1], sep=[""])),
    recipe("Substr", call(["gr\u00fc\u00dfe", "tensor"], 1, 3), also(pos=[-2, 0], len=[1, 99]), bad(pos=50)),
    recipe("RegexFullMatch", call(_TEXTS, r"One.*|"), bad(pattern="(")),
    recipe("StaticRegexFullMatch", call(_TEXTS, pattern="One.*|.*\u4e16.*"), bad(pattern="(")),
    recipe("RegexReplace", call(_TEXTS, "(e|t)", r"<\1>"), bad(pattern="(")),
    recipe("StaticRegexReplace", call(_TEXTS, pattern="(e|t)", rewrite=r"<\1>"), each(rewrite=_MARKS)),
    recipe(
        "StringToHashBucket StringToHashBucketFast",
        call(_TEXTS, num_buckets=1000),
        each(num_buckets=[1 << 40]),
        bad(num_buckets=0),
    ),
    recipe(
        "StringToHashBucketStrong", call(_TEXTS, num_buckets=1000, key=[1, 2]), each(key=[[1 << 40, -3]]), bad(key=[1])
    ),
    recipe("SdcaFprint", call(["a", ""])),
    recipe("StringToNumber", call(["12", " 7", "0"]), call(["0.1", "-1e3", "inf"]), bad("twelve")),
    recipe(
        "AsString",
        call(x(2, 3)),
        each(precision=[2], width=[12]),
        also(width=12, fill="0"),
        call(x(EDGES, pattern="edges")),
    ),
    recipe(
        "StringFormat",
        call([x(9)]),
        each(summarize=[1], template=["\u00ab%s\u00bb"]),
        also(inputs=[x(2), Typed("text", "string")], template="{} and {}", placeholder="{}"),
        call([], template="nothing"),
        bad(template="%s %s"),
    ),
    recipe(
        "StringNGrams",
        call(
            ["a", "b", "c", "d"],
            [0, 3, 4],
            separator="|",
            ngram_widths=[2, 3],
            left_pad="<",
            right_pad=">",
            pad_width=0,
            preserve_short_sequences=False,
        ),
        each(pad_width=[1, -1], ngram_widths=[[1]]),
    ),
    recipe("UnicodeDecode", call(_BROKEN, input_encoding="UTF-8"), _REPLACEMENT, bad(input_encoding="none")),
    # Splits of int32 abort the kernel.
    recipe(
        "UnicodeDecodeWithOffsets",
        call(_BROKEN, input_encoding="UTF-8"),
        _REPLACEMENT,
        also(Tsplits="int64"),
        keep=["Tsplits"],
    ),
    recipe("UnicodeTranscode", call(_BROKEN, input_encoding="UTF-8", output_encoding="UTF-16-BE"), _REPLACEMENT),
    recipe("UnicodeEncode", call([71, 252, 0x1F600, 0xD800], [0, 3, 4], output_encoding="UTF-8"), _REPLACEMENT),
    recipe("UnicodeScript", call([[65, 0x4E16], [0x3B1, -1]])),
    recipe("DecodeRaw", call([bytes(range(1, 17)), b"0123456789abcdef"], out_type="int32"), bad(bytes=b"abc")),
    # One string: with a second, cores before 2.5 write past their output.
    recipe("DecodePaddedRaw", call([b"0123456789ab"], 16, out_type="int32")),
    recipe(
        "DecodeCompressed",
        call([b"plain"]),
        also(bytes=[zlib.compress(b"tensor", 0)], compression_type="ZLIB"),
        bad(compression_type="ZIP"),
    ),
    # These only format a name.
    recipe("ShardedFilename", call("base", 1, 12)),
    recipe("ShardedFilespec", call("base", 12)),
]
