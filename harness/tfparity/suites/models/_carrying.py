"""Carries what one worker saved to another."""

from collections.abc import Callable, Mapping

from tfparity.cases import Context, Scenario, Value
from tfparity.cases.models import Description, described
from tfparity.errors import SetupError
from tfparity.program import Outcome, Program, Seen

FILES = "files"


def send(t: Scenario, folder: Value) -> None:
    t.observe(FILES, t.step("folders.pack", folder), compare=False)


def receive(t: Scenario, seen: Mapping[str, Seen]) -> Value:
    return t.step("folders.unpack", seen[FILES])


def hand_to_python(t: Scenario, folder: Value, check: Callable[[Scenario, Value], object]) -> None:
    """Has the reference go on with the folder; what it observes counts as the target's."""

    def second(seen: Mapping[str, Seen]) -> Program:
        python = Scenario()
        check(python, receive(python, seen))
        return python.program()

    send(t, folder)
    t.handover = second


def saved(context: Context, save: Callable[[Scenario, Value], object], binding: str | None = None) -> Outcome:
    """Has the reference, or a target of `binding`, fill a folder now."""
    t = Scenario()
    t.timeout = 120.0
    folder = t.step("folders.new")
    save(t, folder)
    send(t, folder)
    return context.ask(t.program(), binding)


def saved_by_python(context: Context, save: Callable[[Scenario, Value], object]) -> Mapping[str, Seen]:
    outcome = saved(context, save)
    if FILES not in outcome.seen:
        raise SetupError(f"the reference could not save a model: {outcome.failure or outcome.detail}")
    return outcome.seen


def description(context: Context, seen: Mapping[str, Seen]) -> Description:
    t = Scenario()
    t.observe("model", t.step("models.describe", receive(t, seen)))
    return described(context.ask(t.program()).seen["model"])
