"""The known faults that touch a SavedModel."""

from collections.abc import Iterator
from pathlib import Path

from google.protobuf.message import DecodeError

from tfparity.audit import features
from tfparity.audit.faults import Applicable, Fault, Place, applicable, gathered
from tfparity.audit.inputs import content_of, damaged


def is_model(path: Path) -> bool:
    return path.name == features.FILE or (path / features.FILE).is_file()


def faults_of(model: Path, binding: str, version: str) -> list[Fault]:
    """`model` is the folder."""
    return gathered(met(model, binding, version))


def met(model: Path, binding: str, version: str) -> Iterator[tuple[Applicable, Place]]:
    file = model / features.FILE if model.is_dir() else model
    try:
        if not (found := features.features(content_of(file))):
            raise DecodeError("it holds no graph")
    except (DecodeError, TypeError) as error:
        raise damaged(str(file), "a SavedModel", error) from error
    for known in applicable(binding, version):
        for rule in known.traced.models:
            if found.issuperset(rule.features):
                yield known, Place(file.as_posix(), condition=rule.condition, remote=rule.remote)
