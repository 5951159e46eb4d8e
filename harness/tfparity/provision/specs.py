"""Reads `BINDING`, `BINDING@VERSION` and `BINDING@PATH`."""

import os
import re

from tfparity.bindings import BINDINGS
from tfparity.bindings.record import numbers
from tfparity.errors import UsageError
from tfparity.target import Spec

VERSION = re.compile(r"[0-9]{1,9}(\.[0-9]{1,9}){0,3}([-.]?[A-Za-z][A-Za-z0-9.-]{0,40})?")


def parse_spec(text: str) -> Spec:
    binding, at, which = text.strip().partition("@")
    if binding not in BINDINGS:
        raise UsageError(f"unknown binding {binding!r}: choose from {', '.join(BINDINGS)}")
    if not at:
        return Spec(binding, BINDINGS[binding].default)
    if not which:
        raise UsageError(f"{binding}@ needs a version or a path after the @")
    if VERSION.fullmatch(which):
        return Spec(binding, _version(binding, which))
    # Links stay unresolved: a virtual environment's interpreter is one.
    path = os.path.abspath(os.path.expanduser(which))  # noqa: PTH100, PTH111
    if not os.path.exists(path):  # noqa: PTH110
        raise UsageError(f"{binding}@{which} is neither a version ({_choices(binding)}) nor a path that exists")
    return Spec(binding, path=path)


def _version(binding: str, asked: str) -> str:
    listed = list(BINDINGS[binding].releases)
    series = [version for version in listed if f"{version}.".startswith(f"{asked}.")]
    if series:
        return series[-1]
    wanted = numbers(asked)
    newer = wanted > numbers(listed[-1])
    preview = not asked.replace(".", "").isdecimal() and wanted >= numbers(listed[0])
    earlier_patch = BINDINGS[binding].earlier_patches and any(
        numbers(version)[:2] == wanted[:2] and len(wanted) == 3 and wanted < numbers(version) for version in listed
    )
    oldest = numbers(BINDINGS[binding].oldest)
    older = oldest and len(wanted) > 1 and (*wanted, 0) >= oldest
    if not (newer or older or preview or earlier_patch):
        raise UsageError(f"unknown version {binding}@{asked}: choose from {_choices(binding)}")
    return f"{asked}.0" if asked.count(".") == 1 and not preview else asked


def _choices(binding: str) -> str:
    listed, oldest = BINDINGS[binding].releases, BINDINGS[binding].oldest
    return ", ".join(listed) + (f" or any release from {oldest} on" if oldest else " or a newer release")
