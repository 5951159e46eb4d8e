"""What the `tensors` suite's routes leave out: ranks 5 and 6 of constants, charsets, sizes and checks."""

import numpy as np

from tfparity.cases.arrays import numpy_dtype
from tfparity.suites.api._calls import Literal, named
from tfparity.suites.api.java._script import Script, script
from tfparity.suites.api.java.ndarray._elements import ELEMENTS, Element, heap, shape

_TYPES = {
    "float32": "TFloat32",
    "float64": "TFloat64",
    "float16": "TFloat16",
    "bfloat16": "TBfloat16",
    "int32": "TInt32",
    "int64": "TInt64",
    "uint8": "TUint8",
    "uint16": "TUint16",
    "bool": "TBool",
}


@script(
    "Ops.constant",
    "A constant of a deeply nested array is wrong",
    element={word: one for word, one in ELEMENTS.items() if word != "Short"},
    rank=(3, 4, 5, 6),
)
def a_nested_array_becomes_a_constant(s: Script, element: Element, rank: int) -> None:
    content = element.content(*(2, 1, 3, 1, 2, 2)[:rank])
    s.gives(
        s.j.op.core.Constant.tensorOf(Literal(content)), content.view(np.uint8) if element.word == "Byte" else content
    )


@script("Tensor.describes", "A tensor misstates its type or size, or its factory takes null", dtype=tuple(_TYPES))
def a_tensor_knows_what_it_is(s: Script, dtype: str) -> None:
    kind, size = named(s.j.types, _TYPES[dtype]), numpy_dtype(dtype).itemsize
    tensor = kind.tensorOf(shape(s, 2, 3))
    s.gives(tensor.type().getSimpleName(), _TYPES[dtype])
    s.gives(tensor.numBytes(), 6 * size)
    s.gives(tensor.asRawTensor().asRawTensor().isSparse(), False)
    s.says(tensor.asRawTensor(), "DT_", "[2, 3]")
    s.gives(s.j.Tensor.of(dtype, shape(s, 2), 2 * size).numBytes(), 2 * size)
    s.refuses("too few bytes", lambda: s.j.Tensor.of(dtype, shape(s, 2), 2 * size - 1), "IllegalArgument")
    s.refuses("an unknown dimension", lambda: kind.tensorOf(shape(s, -1, 3)), "IllegalArgument")
    s.refuses("null", lambda: kind.vectorOf(None), "IllegalArgument")
    tensor.close()
    s.refuses("after it was closed", tensor.numBytes, "IllegalState")


@script("Tensor.of", "A tensor whose initializer throws is kept, or one of unknown size is made")
def a_failed_initializer_ends_the_call(s: Script) -> None:
    s.refuses("strings without a size", lambda: s.j.Tensor.of("string", shape(s, 2)), "IllegalArgument")
    s.refuses(
        "a type that is no tensor's",
        lambda: s.j.Tensor.of("org.tensorflow.types.family.TNumber", shape(s, 2)),
        "IllegalArgument",
    )
    s.gives(
        s.j.types.TInt32.tensorOf(shape(s, 1), lambda tensor: tensor.setInt(7, [0]) and None), np.array([7], np.int32)
    )
    short = heap(s, np.zeros(1, np.int32))
    s.refuses("too few elements", lambda: s.j.types.TInt32.tensorOf(shape(s, 2), short), "BufferUnderflow")


@script(
    "Ops.constant.charset",
    "A constant of texts is encoded in the wrong charset",
    form=("scalarOf", "vectorOf", "arrayOf", "tensorOf"),
)
def texts_are_encoded_as_asked(s: Script, form: str) -> None:
    texts, charset = np.array(["größe", "é"], object), s.j.java.nio.charset.StandardCharsets.UTF_16LE()
    encoded = np.array([text.encode("utf-16le") for text in texts], object)
    given = {"scalarOf": [texts[0]], "tensorOf": [shape(s, 2), heap(s, texts)]}.get(form, [Literal(texts)])
    s.gives(named(s.j.op.core.Constant, form)(charset, *given), encoded[0, ...] if form == "scalarOf" else encoded)


@script(
    "Ops.constant.number",
    "A constant of a Number has the wrong type or value",
    dtype=[name for name in _TYPES if name not in ("bool", "uint16")],
)
def a_number_takes_the_type_of_another_operand(s: Script, dtype: str) -> None:
    like = np.zeros(2, numpy_dtype(dtype))
    s.gives(s.j.tf.constantOfSameType(like, 3), np.asarray(3, like.dtype))
