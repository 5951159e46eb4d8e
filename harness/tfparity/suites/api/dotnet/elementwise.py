"""Arithmetic, comparisons, logic and casts, element by element."""

from collections.abc import Iterator

from tfparity.cases import Case, Context
from tfparity.suites.api._calls import tf
from tfparity.suites.api.dotnet._inputs import (
    COLUMN,
    COMPLEX,
    CUBE,
    DIVISORS,
    DOUBLES,
    FRACTIONS,
    INTEGERS,
    LONGS,
    MISFIT,
    OTHER,
    POSITIVE,
    SPECIAL,
    TRUTHS,
    VECTOR,
    literal,
    numbers,
    tensor,
)
from tfparity.suites.api.dotnet._mirror import EAGER, STATIC, THIN, mirror, on, refused


def generate(context: Context) -> Iterator[Case]:
    yield from _unary()
    yield from _binary()
    yield from _complex()
    yield from _others()


def _unary() -> Iterator[Case]:
    real = [on(CUBE), on(DOUBLES).only(EAGER)]
    signed = [*real, on(INTEGERS).only(EAGER), on(SPECIAL).only(EAGER)]
    for names, uses in (
        ("atan sin sinh cos cosh tan tanh exp sigmoid math.erf math.softplus math.tanh", real),
        ("acos asin", [on(FRACTIONS)]),
        ("log log1p lgamma sqrt math.log", [on(POSITIVE), refused(INTEGERS)]),
        ("ceil floor is_finite is_nan", [*real, on(SPECIAL)]),
        ("abs negative sign square round math.square", signed),
    ):
        for name in names.split():
            yield mirror(getattr(tf, name), *uses, python=getattr(tf.math, name.removeprefix("math.")), modes=THIN)


def _binary() -> Iterator[Case]:
    real = [on(CUBE, COLUMN), on(VECTOR, CUBE).only(EAGER), refused(CUBE, MISFIT)]
    whole = [*real, on(INTEGERS, DIVISORS), on(LONGS, DIVISORS.astype("int64")).only(EAGER)]
    strict = [*whole, refused(CUBE, DOUBLES)]
    compared = [*strict, on(SPECIAL, SPECIAL).only(EAGER)]
    for names, uses in (
        ("add subtract multiply maximum minimum squared_difference truediv floordiv math.multiply", strict),
        ("divide", whole),
        ("equal not_equal greater greater_equal less less_equal", compared),
        ("atan2", real),
        ("math.divide_no_nan", [*real, on(CUBE, tensor([0.0, 2.0, -0.0, -1.0]))]),
        ("pow", [on(POSITIVE, COLUMN), on(CUBE, 2), on(POSITIVE, 0.5), on(INTEGERS, 3), on(2.0, CUBE)]),
        ("logical_and logical_or logical_xor", [on(TRUTHS, OTHER > 0), on(TRUTHS, COLUMN > 0)]),
    ):
        for name in names.split():
            yield mirror(getattr(tf, name), *uses, python=getattr(tf.math, name.removeprefix("math.")), modes=THIN)
    yield mirror(tf.sub, *strict, python=tf.subtract, modes=THIN)
    yield mirror(tf.div, *whole, python=tf.compat.v1.div, modes=THIN)
    yield mirror(tf.logical_not, on(TRUTHS), refused(CUBE), modes=THIN)
    bits = [on(INTEGERS, abs(DIVISORS)), on(abs(INTEGERS).astype("uint8"), tensor(3, "uint8")), refused(CUBE, CUBE)]
    for name in ("bitwise_and", "bitwise_or", "bitwise_xor", "left_shift", "right_shift"):
        yield mirror(getattr(tf.bitwise, name), *bits, modes=THIN)
    yield mirror(tf.bitwise.invert, on(INTEGERS), on(LONGS), modes=THIN)


def _complex() -> Iterator[Case]:
    # Eager only, since a session cannot hand back a complex tensor.
    uses = [on(COMPLEX), on(COMPLEX.astype("complex128"))]
    for entry in (tf.math.real, tf.math.imag, tf.math.conj, tf.math.angle):
        yield mirror(entry, *uses, modes=EAGER)
    yield mirror(tf.real, on(CUBE), on(COMPLEX), python=tf.math.real, modes=EAGER)
    yield mirror(tf.complex, on(CUBE, OTHER), on(DOUBLES, DOUBLES), modes=EAGER)
    block = (CUBE + 1j * OTHER).astype("complex64")
    for name in ("fft", "ifft", "fft2d", "ifft2d", "fft3d", "ifft3d"):
        yield mirror(getattr(tf.signal, name), on(block), modes=EAGER)


def _others() -> Iterator[Case]:
    yield mirror(
        tf.add_n, on([CUBE, OTHER, POSITIVE]), on([CUBE]).only(STATIC), on([LONGS, LONGS]), refused([CUBE, MISFIT])
    )
    casts = [on(CUBE, dtype) for dtype in ("int32", "int64", "float64", "bool")]
    yield mirror(tf.cast, *casts, on(INTEGERS, "uint8"), on(TRUTHS, "float32"), modes=THIN)
    yield mirror(
        tf.clip_by_value,
        on(CUBE, -0.5, 1.0),
        on(INTEGERS, -3, 20),
        on(DOUBLES, literal(-0.5, "float64"), literal(0.1, "float64")),
        on(CUBE, tensor(-0.5), numbers(2, 3, 4, low=0)),
        on(CUBE, tensor(-0.5), numbers(4, low=0)),
    )
    yield mirror(
        tf.clip_by_global_norm,
        on([CUBE, VECTOR], 2.0),
        on([CUBE, VECTOR], 100.0),
        on([CUBE, VECTOR], 2.0, use_norm=tensor(4.0)),
        several=True,
    )
    yield mirror(tf.check_numerics, on(CUBE, "bad"), refused(SPECIAL, "bad"), python=tf.debugging.check_numerics)
    for entry in (tf.identity, tf.stop_gradient):
        yield mirror(entry, on(CUBE), on(LONGS), modes=THIN)
