"""What `tfparity model` is asked to do."""

from pathlib import Path

from msgspec import Struct

from tfparity.errors import UsageError

BATCHES = (1, 2, 3)
GRAPH_FILES = ("saved_model.pb", "saved_model.pbtxt")

_KERAS = (".keras", ".h5", ".hdf5")
_LISTED = 5


class Libraries(Struct, frozen=True):
    """The op libraries that each side loads before the model."""

    ops: tuple[str, ...] = ()
    """Those of the model that the reference's core lacks."""
    reference: tuple[str, ...] = ()
    targets: tuple[str, ...] = ()
    borrowed: bool = False
    """Whether the targets get the reference's."""


class Request(Struct, frozen=True):
    model: Path
    against: Path | None = None
    """The copy that the reference loads in its place."""
    inputs: Path | None = None
    signatures: tuple[str, ...] = ()
    tags: tuple[str, ...] | None = None
    batches: tuple[int, ...] = BATCHES
    tolerance: float | None = None
    calls: int | None = None
    op_libraries: tuple[Path, ...] = ()
    """Files, or folders to look in, as the user gave them."""
    libraries: Libraries = Libraries()
    program: bool = True
    """Whether to write the serving programs."""

    def __post_init__(self) -> None:
        if self.tolerance is not None and not 0 <= self.tolerance <= 1:
            raise UsageError(f"--tolerance takes a number from 0 to 1, not {self.tolerance}")
        for path in self.op_libraries:
            if not path.exists():
                raise UsageError(f"there is no op library or folder at {path}")


def saved_model(path: Path) -> Path:
    """The model's folder, in full; or an error that says what to do instead."""
    try:
        return _folder(path)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from error


def _folder(path: Path) -> Path:
    if not path.exists():
        raise UsageError(f"there is no model at {path}")
    if path.is_file() and path.name in GRAPH_FILES:
        return path.parent.resolve()
    if any((path / name).is_file() for name in GRAPH_FILES):
        return path.resolve()
    if path.suffix.lower() in _KERAS:
        raise UsageError(_export_first(path))
    if not path.is_dir():
        raise UsageError(f"{path} is not a SavedModel, which is a folder that holds saved_model.pb")
    below = sorted(file.parent for depth in (1, 2) for name in GRAPH_FILES for file in path.glob("*/" * depth + name))
    if below:
        listed = "".join(f"\n  {folder}" for folder in below[:_LISTED])
        raise UsageError(f"{path} is a folder above the model; name the one that holds saved_model.pb:{listed}")
    if keras := next((file for file in sorted(path.iterdir()) if file.suffix.lower() in _KERAS), None):
        raise UsageError(_export_first(keras))
    raise UsageError(f"{path} is not a SavedModel: it holds no saved_model.pb")


def _export_first(path: Path) -> str:
    return (
        f"{path} is a Keras file, and the bindings load only SavedModels. Export it, then check that folder:\n"
        f"  keras.models.load_model({str(path)!r}).export('exported')"
    )
