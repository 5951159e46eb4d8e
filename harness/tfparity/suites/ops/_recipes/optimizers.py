"""Optimizer updates. Each rule comes dense and sparse, for ref and for resource variables."""

from typing import Any

from tfparity.suites.ops._recipe import Recipe, Variable, bad, call, fraction, positive, recipe, x

_GRADIENT = "gradient"

# By rule: how many slots follow the variable, and its other inputs in order. No two numbers of a rule are equal, so
# that swapping them shows.
_RULES: dict[str, tuple[int, list[Any]]] = {
    "GradientDescent": (0, [0.1, _GRADIENT]),
    "ProximalGradientDescent": (0, [0.1, 0.2, 0.3, _GRADIENT]),
    "Momentum": (1, [0.1, _GRADIENT, 0.9]),
    "KerasMomentum": (1, [0.1, _GRADIENT, 0.9]),
    "Adagrad": (1, [0.1, _GRADIENT]),
    "AdagradV2": (1, [0.1, 0.05, _GRADIENT]),
    "ProximalAdagrad": (1, [0.1, 0.2, 0.3, _GRADIENT]),
    "AdagradDA": (2, [_GRADIENT, 0.1, 0.2, 0.3, 2]),
    "Adadelta": (2, [0.1, 0.9, 0.05, _GRADIENT]),
    "Adam": (2, [0.81, 0.64, 0.1, 0.9, 0.8, 0.05, _GRADIENT]),
    "AdamWithAmsgrad": (3, [0.81, 0.64, 0.1, 0.9, 0.8, 0.05, _GRADIENT]),
    "AdaMax": (2, [0.81, 0.1, 0.9, 0.8, 0.05, _GRADIENT]),
    "AddSign": (1, [0.1, 1.5, 0.7, 0.9, _GRADIENT]),
    "PowerSign": (1, [0.1, 1.5, 0.7, 0.9, _GRADIENT]),
    "RMSProp": (2, [0.1, 0.9, 0.5, 0.05, _GRADIENT]),
    "CenteredRMSProp": (3, [0.1, 0.9, 0.5, 1.5, _GRADIENT]),
    "Ftrl": (2, [_GRADIENT, 0.1, 0.2, 0.3, -0.5]),
    "FtrlV2": (2, [_GRADIENT, 0.1, 0.2, 0.3, 0.4, -0.5]),
}
_FLOATS = ("float32", "float64", "float16", "bfloat16")


def _update(rule: str, sparse: bool) -> Recipe:
    slots, rest = _RULES[rule]
    place = rest.index(_GRADIENT)
    gradient = [x(2, 2), [2, 0]] if sparse else [x(3, 2)]
    variables = [Variable(x(3, 2)), *(Variable(fraction(3, 2)) for _ in range(slots))]
    name = f"SparseApply{rule}" if sparse else f"Apply{rule}"
    first = call(*variables, *rest[:place], *gradient, *rest[place + 1 :])
    return recipe(
        f"{name} Resource{name}", first, bad(grad=positive(2, 3)), bad(delta=positive(2, 3)), runs=2, dtypes=_FLOATS
    )


RECIPES = [
    *(_update(rule, sparse) for rule in _RULES for sparse in (False, True)),
    recipe("SdcaShrinkL1", call([Variable(x(4)), Variable(x(2))], l1=0.5, l2=1.0)),
]
