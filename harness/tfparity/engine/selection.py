"""Finds the cases of a run: the built-in suites and the user's files, then the keyword and the shard."""

import importlib
import importlib.util
import pkgutil
import runpy
import traceback
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec import structs

from tfparity.bindings import BINDINGS, REFERENCE
from tfparity.cases.records import Case, Context
from tfparity.errors import TfparityError, UsageError
from tfparity.program import OBSERVING, Program, steps_of

MAX_FILE_BYTES = 16 << 20


def suite_cases(suite: str, context: Context) -> Iterator[Case]:
    for module in _modules(f"tfparity.suites.{suite}"):
        for case in _cases_in(vars(importlib.import_module(module)), context):
            yield structs.replace(case, suite=suite)


def file_cases(path: Path, context: Context) -> list[Case]:
    """Their suite is the file's name."""
    if not path.is_file():
        raise UsageError(f"there is no case file {path}")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise UsageError(f"the case file {path} is past the limit of {MAX_FILE_BYTES >> 20} MB")
    try:
        cases = list(_cases_in(runpy.run_path(str(path)), context))
        # Building each variant once makes a slip in the file stop the run before it replaces any result.
        for case in cases:
            built = [(variant.name, _observes(variant.program)) for variant in case.variants(context)]
            if not built or not all(observes for _, observes in built):
                raise UsageError(f"the case {case.name} in {path} observes nothing; call t.observe or t.expect_equal")
            if (twice := Counter(name for name, _ in built).most_common(1)[0])[1] > 1:
                raise UsageError(f"the case {case.name} in {path} has two variants named {twice[0]!r}")
    except (Exception, SystemExit) as error:
        raise _broken(path, error) from error
    if not cases:
        raise UsageError(f"{path} defines no case; mark a function with @case from tfparity.cases")
    return [structs.replace(case, suite=path.stem, from_user=True) for case in cases]


def narrowed(cases: Sequence[Case], keyword: str, bindings: Iterable[str]) -> list[Case]:
    for name, count in Counter(case.id for case in cases).most_common(1):
        if count > 1:
            raise UsageError(f"two cases have the id {name}")
    asked, matches = set(bindings), _matcher(keyword)
    return [case for case in cases if any(concerns(case.bindings, name) for name in asked) and matches(case.id)]


def concerns(bindings: tuple[str, ...], binding: str) -> bool:
    """The reference is the yardstick of every case. One that misspells a binding must run, to be told so."""
    return not bindings or binding in (*bindings, REFERENCE.name) or not BINDINGS.keys() >= set(bindings)


def _observes(program: Program) -> bool:
    return any(step.verb in OBSERVING for step in steps_of(program.steps))


def _matcher(keyword: str) -> Callable[[str], bool]:
    def contains(name: str, text: str) -> bool:
        # A variant's full id, as copied from a message, selects its case.
        return text.lower() in name.lower() or text.startswith(f"{name}/")

    if not {"and", "or", "not"} & set(keyword.split()):
        return lambda name: contains(name, keyword)
    from _pytest.mark.expression import Expression

    try:
        expression = Expression.compile(keyword)
    except Exception as error:
        raise UsageError(f"-k {keyword!r} is not an expression: {error}") from error
    return lambda name: expression.evaluate(lambda text, /, **_: contains(name, text))


def _modules(package: str) -> Iterator[str]:
    spec = importlib.util.find_spec(package)
    for module in pkgutil.iter_modules(spec.submodule_search_locations or [] if spec else []):
        if not module.name.startswith("_"):
            name = f"{package}.{module.name}"
            yield from _modules(name) if module.ispkg else [name]


def _cases_in(namespace: Mapping[str, Any], context: Context) -> Iterator[Case]:
    yield from (value for value in namespace.values() if isinstance(value, Case))
    if "generate" in namespace and not isinstance(namespace["generate"], Case):
        yield from namespace["generate"](context)


def _broken(path: Path, error: BaseException) -> TfparityError:
    if isinstance(error, TfparityError):
        return error
    if isinstance(error, SyntaxError) and error.lineno:
        return UsageError(f"the case file {path} is broken at line {error.lineno}: {error.msg}")
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
    where = f" at line {lines[-1]}" if lines else ""
    return UsageError(f"the case file {path} is broken{where}: {type(error).__name__}: {error}")
