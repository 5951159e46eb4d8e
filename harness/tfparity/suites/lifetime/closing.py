"""What is closed is refused or still right, and closing it again does no harm."""

from collections.abc import Callable
from typing import Any

from tfparity.cases import Scenario, Value, case
from tfparity.program import Failure
from tfparity.suites.lifetime._checks import (
    CONTENTS,
    LARGE,
    NEGATED,
    NUMBERS,
    expect_error_or,
    expect_intact,
    reuse_memory,
    wake,
)

# Something to close, and a use of it that gives NEGATED.
Subject = tuple[Value, Callable[[], Value]]


def _session(t: Scenario) -> Subject:
    with t.graph() as g:
        y = t.op("Neg", NUMBERS)
    session = g.session()
    return session, lambda: session.fetch(y)


def _graph(t: Scenario) -> Subject:
    with t.graph() as g:
        y = t.op("Neg", NUMBERS)
    return g, lambda: g.session().fetch(y)


def _graph_being_built(t: Scenario) -> Subject:
    with t.graph() as g:
        x = t.constant(NUMBERS)

    def extend() -> Value:
        with g.building():
            y = t.op("Neg", x)
        return g.session().fetch(y)

    return g, extend


def _function(t: Scenario) -> Subject:
    function = t.step("lifetime.function", t.block(lambda x: t.op("Neg", x), 1), t.constant(NUMBERS))
    return function, lambda: t.step("lifetime.invoke", function, t.host(NUMBERS))


def _feed(t: Scenario) -> Subject:
    with t.graph() as g:
        x = t.placeholder("float32")
        y = t.op("Neg", x)
    held = t.host(NUMBERS)
    return held, lambda: g.session().fetch(y, {x: held})


def _constants_source(t: Scenario) -> Subject:
    held = t.host(NUMBERS)
    return held, lambda: t.op("Neg", t.step("tensors.wrap", held))


def _export(t: Scenario) -> Subject:
    x = t.constant(NUMBERS)
    return t.step("tensors.export", x, "plain"), lambda: t.op("Neg", x)


def _variable(t: Scenario) -> Subject:
    variable = t.variable(NUMBERS)
    return variable, lambda: t.op("Neg", t.read(variable))


SUBJECTS = {
    "session": _session,
    "graph": _graph,
    "graph-being-built": _graph_being_built,
    "function": _function,
    "feed": _feed,
    "constants-source": _constants_source,
    "export": _export,
    "variable": _variable,
}


@case(
    "closed-element",
    vary={"access": ("made/read", "made/write", "fetched/read", "eager/read")},
    title="The elements of a closed tensor can still be reached, in freed memory",
    cause="use-after-close",
    upstream="tensorflow/java#460",
    handwritten=True,
)
def an_element_of_a_closed_tensor_is_refused_or_right(t: Scenario, access: str) -> None:
    t.fresh = True
    source, how = access.split("/")
    if source == "eager":
        filled = t.block(lambda: t.step("tensors.export", t.op("Fill", LARGE, 1.5), "plain"))
        held = t.step("lifetime.eagerly", False, filled)
    elif source == "fetched":
        with t.graph() as g:
            filled_node = t.op("Fill", LARGE, 1.5)
        held = g.session().fetch(filled_node)
    else:
        held = t.step("lifetime.blank", LARGE)
        t.step("lifetime.put", held, 1.5)
    t.close(held)

    def use() -> Value:
        if how == "write":
            t.step("lifetime.put", held, 1.5)
        return t.step("lifetime.first", held, 2)

    expect_error_or(t, 1.5, use)


@case("closed-use", vary={"subject": SUBJECTS}, title="Something closed gives a wrong value", handwritten=True)
def what_is_closed_is_refused_or_right(t: Scenario, subject: Callable[[Scenario], Subject]) -> None:
    closed, use = subject(t)
    t.close(closed)
    reuse_memory(t, NUMBERS)
    expect_error_or(t, NEGATED, use)


@case("closed-operand", title="An operand of a closed eager session gives a wrong value", handwritten=True)
def an_operand_of_a_closed_eager_session_is_refused_or_right(t: Scenario) -> None:
    x = t.step("lifetime.eagerly", False, t.block(lambda: t.constant(NUMBERS)))
    reuse_memory(t, NUMBERS)
    expect_error_or(t, NEGATED, lambda: t.op("Neg", x))


@case(
    "closed-twice",
    vary={"subject": {name: SUBJECTS[name] for name in ("session", "graph", "function", "export", "variable")}},
    title="Closing something twice breaks it or its successor",
    handwritten=True,
)
def a_second_close_is_harmless(t: Scenario, subject: Callable[[Scenario], Subject]) -> None:
    closed, _ = subject(t)
    t.close(closed)
    _, use_successor = subject(t)
    _close_again(t, closed)
    expect_intact(t, "successor", use_successor(), NEGATED)


@case(
    "closed-twice-tensor",
    vary={"source": ("made", "fetched"), "content": CONTENTS},
    title="Closing a tensor twice frees another's memory",
    handwritten=True,
)
def a_second_close_leaves_other_tensors_alone(t: Scenario, source: str, content: list[Any]) -> None:
    def tensor() -> Value:
        return t.host(content) if source == "made" else t.compute("fed", lambda x: t.op("Identity", x), content)

    wake(t)
    closed = tensor()
    t.close(closed)
    successor = tensor()
    _close_again(t, closed)
    reuse_memory(t, content)
    expect_intact(t, "successor", successor, content)


def _close_again(t: Scenario, closed: Value) -> None:
    with t.attempt("again", compare=False) as again:
        t.close(closed)
    t.expect(again, lambda seen: not isinstance(seen, Failure) or seen.kind != "broke", "ok, or a deliberate error")
