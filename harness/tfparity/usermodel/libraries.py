"""Finds the op libraries that a model needs, such as those of tensorflow-text, and tells which are missing."""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from msgspec import json

from tfparity.bindings.record import numbers
from tfparity.program import Outcome, Program
from tfparity.usermodel.programs import file, scenario
from tfparity.usermodel.request import Libraries, Request

_PACKAGES = {
    "tensorflow-text": "TFText>|Sentencepiece|SentenceFragments|CaseFoldUTF8|NormalizeUTF8|RegexSplit|.*Tokenize",
    "tensorflow-addons": "Addons>",
    "tensorflow-io": "IO>",
    "tensorflow-decision-forests": "SimpleML",
}


def find(ask: Callable[[Program], Outcome], request: Request) -> Libraries:
    """The reference prefers those that are installed beside it, and the targets those that the user gave."""

    def search(model: Path, folders: Sequence[Path]) -> dict[str, list[str]]:
        t = scenario()
        t.observe("found", t.step("models.libraries", file(model), [str(folder) for folder in folders]))
        return json.decode(str(ask(t.program()).seen.get("found", "{}")), type=dict[str, list[str]])

    def given(model: Path) -> tuple[str, ...]:
        folders = [path for path in request.op_libraries if path.is_dir()]
        named = [str(path) for path in request.op_libraries if path not in folders]
        return _files([named, *(search(model, folders).values() if folders else ())])

    needed = search(request.model, ())
    theirs = search(request.against, ()) if request.against else needed
    own = given(request.model)
    for_reference = _files(theirs.values()) or (given(request.against) if request.against else own)
    return Libraries(tuple(needed | theirs), for_reference, own or _files(needed.values()), not own)


def obstacle(libraries: Libraries, core: str, reference_core: str) -> str:
    """A library that was built for another core may load, and then crash through no fault of the binding."""
    if libraries.borrowed and libraries.targets and numbers(core)[:2] != numbers(reference_core)[:2]:
        return f"the reference's op libraries were built for core {reference_core}"
    return ""


def cure(libraries: Libraries, core: str, is_reference: bool) -> str:
    if not libraries.ops:
        return ""
    packages = [name for name, pattern in _PACKAGES.items() if any(re.match(pattern, op) for op in libraries.ops)]
    source = " and ".join(packages) or "an op library or a newer TensorFlow"
    how = "install that beside the --reference, or give" if is_reference else "give"
    return (
        f"; the model needs {', '.join(libraries.ops)}, from {source}: {how} a build for core {core} with --op-library"
    )


def _files(lists: Iterable[list[str]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(path for each in lists for path in each))
