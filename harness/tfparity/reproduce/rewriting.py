"""Smaller or plainer forms of a program. Whether one still shows a fault is for a run to tell."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator

from msgspec import structs

from tfparity.cases.arrays import to_array, to_numpy
from tfparity.program import OBSERVING, Argument, Array, Block, Fields, Items, Program, Ref, Step, parts, steps_of

# Their bodies are the same for every binding, so the reference tells whether a step in one matters.
_OPEN = ("graphs.build", "flow.attempt")


def with_literals(program: Program) -> Program:
    """Tensors are made as a user would write them, not by the driver's most reliable route."""
    verbs = {"tensors.constant": "literals.constant"}
    # Where a host tensor is written into, it matters what memory it has.
    if all(step.verb != "tensors.fill" for step in steps_of(program.steps)):
        verbs["tensors.host"] = "literals.host"
    return _rewritten(program, lambda step: structs.replace(step, verb=verbs.get(step.verb, step.verb)))


def sizes(program: Program) -> set[int]:
    arrays = (each for step in steps_of(program.steps) for each in parts(step.arguments) if isinstance(each, Array))
    return {size for array in arrays for size in array.shape}


def resized(program: Program, new_sizes: dict[int, int]) -> Program:
    """Cuts every dimension of a size alike, which keeps most shapes fitting each other."""

    def cut(argument: Argument) -> Argument:
        if not isinstance(argument, Array) or not new_sizes.keys() & argument.shape:
            return argument
        return to_array(to_numpy(argument)[tuple(slice(new_sizes.get(n)) for n in argument.shape)], argument.dtype)

    return _rewritten(program, lambda step: step, cut)


def leaves(program: Program, labels: Collection[str]) -> list[tuple[int, ...]]:
    """The register of each step whose result nothing uses, other than those that observe the labels."""
    uses = _uses(program.steps)

    def among(steps: tuple[Step, ...]) -> Iterator[tuple[int, ...]]:
        for step in steps:
            inner = _uses((step,))
            if not any(uses[s.register] > inner[s.register] or _observes(s, labels) for s in steps_of((step,))):
                yield (step.register,)
            elif step.verb in _OPEN and isinstance(body := step.arguments[-1], Block):
                yield from among(body.steps)

    return list(among(program.steps))


def islands(program: Program, labels: Collection[str]) -> list[tuple[int, ...]]:
    """The registers of each group of steps that shares no value with the others, and observes none of the labels."""
    groups: list[tuple[set[int], list[Step]]] = []
    for step in program.steps:
        values = {inner.register for inner in steps_of((step,))} | set(_uses((step,)))
        linked = [group for group in groups if group[0] & values]
        groups = [group for group in groups if not group[0] & values]
        groups.append((values.union(*(one for one, _ in linked)), [*(s for _, steps in linked for s in steps), step]))
    apart = (steps for _, steps in groups if not any(_observes(step, labels) for step in steps_of(tuple(steps))))
    return [tuple(step.register for step in steps) for steps in apart] if len(groups) > 1 else []


def without(program: Program, registers: Collection[int]) -> Program:
    """Drops those steps, and then the ones that only they used."""
    once_used, dropped = set(_uses(program.steps)), set(registers)
    while dropped:
        program = _rewritten(program, lambda step: None if step.register in dropped else step)  # noqa: B023
        uses = _uses(program.steps)
        plain = (step for step in steps_of(program.steps) if not any(isinstance(a, Block) for a in step.arguments))
        dropped = {step.register for step in plain if step.register in once_used and not uses[step.register]}
    return program


def _observes(step: Step, labels: Collection[str]) -> bool:
    name = step.arguments[0] if step.verb in OBSERVING else None
    return name is not None and any(label == name or label.startswith((f"{name}[", f"{name}.")) for label in labels)


def _uses(steps: tuple[Step, ...]) -> Counter[int]:
    every = (leaf for step in steps_of(steps) for leaf in parts(step.arguments))
    return Counter(leaf.register for leaf in every if isinstance(leaf, Ref))


def _rewritten(
    program: Program, step: Callable[[Step], Step | None], leaf: Callable[[Argument], Argument] = lambda same: same
) -> Program:
    def steps(old: tuple[Step, ...]) -> tuple[Step, ...]:
        kept = filter(None, map(step, old))
        return tuple(structs.replace(each, arguments=tuple(map(argument, each.arguments))) for each in kept)

    def argument(old: Argument) -> Argument:
        if isinstance(old, Items):
            return Items(tuple(map(argument, old.items)))
        if isinstance(old, Fields):
            return Fields({name: argument(value) for name, value in old.fields.items()})
        return structs.replace(old, steps=steps(old.steps)) if isinstance(old, Block) else leaf(old)

    return structs.replace(program, steps=steps(program.steps))
