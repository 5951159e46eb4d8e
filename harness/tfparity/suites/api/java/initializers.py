"""The initializers. Random ones promise a distribution and not a stream, so invariants judge them."""

import functools
import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from tfparity.cases import Bound, Case, Context, Scenario, Variant
from tfparity.suites.api._calls import named
from tfparity.suites.api.java._checks import STATIC, Check, mirrored, subject
from tfparity.suites.api.java._sides import either

SEED = 7
MATRIX, KERNEL, VECTOR = (160, 40), (3, 5, 12, 36), (6400,)

# The spread of a standard normal that is cut off at two deviations.
_TRUNCATED_SPREAD = 0.8796256610342398
_KERAS_DISTRIBUTIONS = {"uniform": "uniform", "truncated_normal": "truncated_normal", "normal": "untruncated_normal"}
_PRESETS = {"Glorot": (1.0, "fan_avg"), "He": (2.0, "fan_in"), "LeCun": (1.0, "fan_in")}

# Java class: its arguments, a shape and a dtype, for each call.
_FILLED: dict[str, list[tuple[list[Any], tuple[int, ...], str]]] = {
    "Constant": [
        ([0.1], (2, 3), "float32"),
        ([0.1], (), "float64"),
        ([2**40 + 1], (2,), "int64"),
        ([True], (2,), "bool"),
    ],
    "Identity": [
        ([], (3, 3), "float32"),
        ([2.5], (2, 4), "float32"),
        ([2.5], (4, 2), "float64"),
        ([], (2, 2, 2), "float32"),
    ],
    "Ones": [([], (2, 1, 3), dtype) for dtype in ("float32", "float64", "int32", "uint8", "bool")],
    "Zeros": [([], (2, 1, 3), dtype) for dtype in ("float32", "float64", "int32", "uint8", "bool")],
}

Judge = Callable[[Scenario], None]


def generate(context: Context) -> Iterator[Case]:
    for name in _FILLED:
        yield mirrored(f"framework.initializers.{name}", f"keras.initializers.{name}", functools.partial(_filled, name))
    random: dict[str, Callable[[str], Iterator[Variant]]] = {
        **dict.fromkeys(("RandomNormal", "RandomUniform", "TruncatedNormal"), _plain),
        **dict.fromkeys(("VarianceScaling", *_PRESETS), _scaled),
        "Orthogonal": _orthogonal,
    }
    for name, variants in random.items():
        path = f"framework.initializers.{name}"
        yield subject(
            path, f"The {name} initializer draws from the wrong distribution", functools.partial(variants, name)
        )


def _sides(
    name: str, arguments: list[Any], shape: tuple[int, ...], dtype: str, counterpart: Any = None
) -> tuple[Any, Any]:
    """`counterpart` is Keras's class and arguments, where they are not Java's."""
    keras, keras_arguments = counterpart or (name, arguments)
    return (
        lambda j: named(j.framework.initializers, name)(*arguments).call(np.array(shape, np.int64), dtype),
        lambda py: named(py.keras.initializers, keras)(*keras_arguments)(shape, dtype=dtype),
    )


def _filled(name: str) -> Iterator[Check]:
    for arguments, shape, dtype in _FILLED[name]:
        yield Check(f"{dtype}/{_written(shape)}", *_sides(name, arguments, shape, dtype))


def _plain(name: str) -> Iterator[Variant]:
    for first, second, dtype in (
        (-1.0, 3.0, "float32"),
        (0.0, 2.0, "float32"),
        (2.0, 5.0, "float64"),
        (0.0, 1.0, "float32"),
        (1.0, 2.0, "float32"),
    ):
        centre, spread, reach = {
            "RandomNormal": (first, second, math.inf),
            "TruncatedNormal": (first, second * _TRUNCATED_SPREAD, 2 * second),
            "RandomUniform": ((first + second) / 2, (second - first) / math.sqrt(12), (second - first) / 2),
        }[name]
        sides = _sides(name, [first, second, SEED], KERNEL, dtype)
        yield from _drawn(f"{first},{second}/{dtype}", sides, _spread(centre, spread, reach))
    if name != "RandomNormal":  # Its default deviation is 1 in Java, on purpose.
        judge = (
            _spread(0, 0.1 / math.sqrt(12), 0.05)
            if name == "RandomUniform"
            else _spread(0, 0.05 * _TRUNCATED_SPREAD, 0.1)
        )
        java, _ = _sides(name, [SEED], MATRIX, "float32")
        yield from _drawn("defaults", (java, lambda py: named(py.keras.initializers, name)(seed=SEED)(MATRIX)), judge)
    if name == "RandomUniform":
        sides = _sides(name, [-3, 8, SEED], MATRIX, "int32")
        yield from _drawn("-3,8/int32", sides, _spread(2, math.sqrt(10), 5), modes=["graph"])


def _scaled(name: str) -> Iterator[Variant]:
    settings = [_PRESETS[name]] if name in _PRESETS else [(3.0, mode) for mode in ("fan_in", "fan_out", "fan_avg")]
    for scale, mode in settings:
        for distribution, keras_name in _KERAS_DISTRIBUTIONS.items():
            # The fans of a kernel are tried on the normal distributions only, to keep two causes apart.
            for shape in (MATRIX, VECTOR) if distribution == "uniform" else (MATRIX, VECTOR, KERNEL):
                field = math.prod(shape[:-2])
                fan_in, fan_out = field * shape[-2:][0], field * shape[-1]
                spread = math.sqrt(scale / {"fan_in": fan_in, "fan_out": fan_out}.get(mode, (fan_in + fan_out) / 2))
                reach = {"uniform": math.sqrt(3), "truncated_normal": 2 / _TRUNCATED_SPREAD}.get(distribution, math.inf)
                arguments = [distribution, SEED] if name in _PRESETS else [scale, mode, distribution, SEED]
                counterpart = ("VarianceScaling", [scale, mode, keras_name, SEED])
                cause = "variance-scaling-uniform" * (distribution == "uniform")
                yield from _drawn(
                    f"{mode}/{distribution}/{_written(shape)}",
                    _sides(name, arguments, shape, "float32", counterpart),
                    _spread(0, spread, reach * spread),
                    "variance-scaling-fans" if shape == KERNEL else cause,
                    STATIC if shape == MATRIX else ["eager"],
                )


def _orthogonal(name: str) -> Iterator[Variant]:
    gain = 1.5

    def error(values: Any) -> float:
        matrix = values.reshape(-1, values.shape[-1]).astype(np.float64)
        products = matrix.T @ matrix if len(matrix) >= matrix.shape[1] else matrix @ matrix.T
        return float(np.abs(products - gain**2 * np.eye(len(products))).max())

    def judge(t: Scenario) -> None:
        _hold(t, "distance from orthogonal", error, lambda distance: distance < 1e-4, "nearly 0")

    for shape, cause in (((4, 4), ""), ((6, 3), ""), ((3, 6), "orthogonal-wide"), ((2, 3, 4), "orthogonal-kernel")):
        yield from _drawn(_written(shape), _sides(name, [gain, SEED], shape, "float32"), judge, cause)


def _drawn(name: str, sides: tuple[Any, Any], judge: Judge, cause: str = "", modes: Any = STATIC) -> Iterator[Variant]:
    for mode in modes:
        t = Scenario()
        t.cause = cause
        t.deliberate = "A seed fixes an initializer's values, but nothing promises that they are Keras's"
        t.observe("values", t.compute(mode, functools.partial(either, t, *sides)), compare=False)
        t.derive("type", lambda values: None if values is None else f"{values.dtype}{list(values.shape)}", "values")
        judge(t)
        yield t.variant(f"{name}/{mode}")


def _spread(centre: float, spread: float, reach: float) -> Judge:
    """With 6,400 draws, the margins are over five standard errors wide."""

    def judge(t: Scenario) -> None:
        near, far = (0.97 * reach, 1.0001 * reach) if reach < math.inf else (3 * spread, reach)
        t.expect_within(Bound("mean", ("values",), centre - 0.07 * spread, centre + 0.07 * spread))
        t.expect_within(Bound("deviation", ("values",), 0.95 * spread, 1.05 * spread))
        t.expect_within(Bound("least", ("values",), centre - far, centre - near))
        t.expect_within(Bound("greatest", ("values",), centre + near, centre + far))

    return judge


def _hold(t: Scenario, name: str, measure: Callable[[Any], Any], test: Callable[[float], bool], wanted: str) -> None:
    seen = t.derive(name, lambda values: None if values is None else float(measure(values)), "values", compare=False)
    t.expect(seen, lambda value: value is not None and test(value), wanted)


def _written(shape: tuple[int, ...]) -> str:
    return "x".join(map(str, shape)) or "scalar"
