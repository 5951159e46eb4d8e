"""Datasets from arrays and from folders, and the unpacking of archives. Every file is made here."""

import gzip
import io
import struct
import tarfile
import zipfile
from collections.abc import Iterator, Mapping
from typing import Any

from tfparity.cases import Case, Context, Scenario, Value
from tfparity.program import Array
from tfparity.suites.api._calls import KERAS, Entry, emit
from tfparity.suites.api.dotnet._inputs import numbers
from tfparity.suites.keras._both import CLASSES, KERAS_2, TF, Both, keras, make, of, on, tf, within
from tfparity.suites.keras._uses import Use, checked, given

TEXT = b"a short review"
PIXELS = bytes(range(10, 250, 10))
BITMAP = b"BM" + struct.pack("<IIIIiiHHIIiiII", 78, 0, 54, 40, 4, 2, 1, 24, 0, 24, 0, 0, 0, 0) + PIXELS
"""Of 2 by 4 pixels."""
IN_ORDER = {"shuffle": False}


def _folder(t: Scenario, files: Mapping[str, bytes]) -> Value:
    cells = tuple(cell for name, content in files.items() for cell in (name.encode(), content))
    return t.step("folders.unpack", Array("string", (len(files), 2), strings=cells))


def _first_batch(t: Scenario, dataset: Value) -> None:
    first = Both(on(dataset).make_one_shot_iterator().next(), TF.nest.flatten(on(dataset).take(1).get_single_element()))
    t.observe("first batch", make(t, first))


def _from_folder(t: Scenario, use: Use) -> None:
    """The files are alike and of one class, since the order of a folder differs between file systems."""
    entry, files = use.inputs
    _first_batch(t, make(t, entry(_folder(t, files), **IN_ORDER, **use.keywords)))


def _classes(t: Scenario, use: Use) -> None:
    # Made in an order that is not sorted either way, and too many for a hashed order to be sorted by chance.
    folder = _folder(t, {f"{name}/0.txt": TEXT for name in "gbkedlacjfih"})
    dataset = make(t, keras.preprocessing.text_dataset_from_directory(folder, **IN_ORDER, **use.keywords))
    names = t.observe("classes", make(t, tf.constant(of(dataset).class_names())), compare=False)
    wanted = [name.encode() for name in use.keywords.get("class_names", "abcdefghijkl")]
    t.derive("the classes are in order", lambda seen: seen is not None and seen.tolist() == wanted, names)


def _from_paths(t: Scenario, use: Use) -> None:
    folder = _folder(t, {"0.bmp": BITMAP})
    listed = KERAS_2.preprocessing.paths_to_dataset([within(t, folder, "0.bmp")], [3, 5]).batch(1)
    found = KERAS_2.preprocessing.image_dataset_from_directory(folder, labels=None, image_size=[3, 5])
    _first_batch(t, make(t, Both(listed, found)))


def _series(t: Scenario, use: Use) -> None:
    def python(data: Any, length: int, **options: Any) -> Any:
        return KERAS_2.preprocessing.timeseries_dataset_from_array(data, None, length, **options)

    _first_batch(t, make(t, use.of(Both(KERAS_2.preprocessing.timeseries_dataset_from_array, python))))


def _archives() -> dict[str, tuple[str, bytes]]:
    zipped, tarred = io.BytesIO(), io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive:
        archive.writestr(zipfile.ZipInfo("note"), TEXT)
    with tarfile.open(fileobj=tarred, mode="w", format=tarfile.USTAR_FORMAT) as tar:
        entry = tarfile.TarInfo("note")
        entry.size = len(TEXT)
        tar.addfile(entry, io.BytesIO(TEXT))
    return {
        "ExtractGZip": ("note.gz", gzip.compress(TEXT, mtime=0)),
        "UnZip": ("notes.zip", zipped.getvalue()),
        "ExtractTGZ": ("notes.tgz", gzip.compress(tarred.getvalue(), mtime=0)),
    }


def _unpacked(t: Scenario, use: Use) -> None:
    name, content = _archives()[use.arguments[0]]
    folder = _folder(t, {name: content})
    archive, note = within(t, folder, name), within(t, folder, "note")
    t.by_binding(dotnet=lambda: emit(t, getattr(CLASSES.Utils.Compress, use.arguments[0])(archive, folder)))
    t.expect_equal(t.observe("content", emit(t, Entry("System.IO.File.ReadAllText", KERAS)(note))), TEXT.decode())


def generate(context: Context) -> Iterator[Case]:
    def uses(entry: Both, suffix: str, content: bytes, **size: Any) -> list[Use]:
        files = {f"only/{index}{suffix}": content for index in range(5)}
        split = {"validation_split": 0.4, "seed": 1, "follow_links": True, **size}
        every = [
            given(**size),
            given(batch_size=2, **size),
            given(subset="training", **split),
            given(subset="validation", **split),
            given(subset="validation", **split | {"validation_split": 0.35}).through("subset-rounding"),
            given(label_mode="categorical", **size).through("label_mode"),
            given(labels=None, **size).through("directory-labels"),
        ]
        stray = given(**size).at("a stray file", entry, files | {"only/notes.md": content}).through("directory-formats")
        return [*(use.at("", entry, files) for use in every), stray]

    texts = uses(keras.preprocessing.text_dataset_from_directory, ".txt", TEXT)
    yield checked("preprocessing.text_dataset", [*texts, given(max_length=4).at("", *texts[0].inputs)], _from_folder)
    images = uses(keras.preprocessing.image_dataset_from_directory, ".bmp", BITMAP, image_size=[3, 5])
    more = (
        given(image_size=[3, 5], interpolation="nearest"),
        given(image_size=[3, 5], color_mode="rgba").through("color_mode"),
    )
    yield checked(
        "preprocessing.image_dataset", [*images, *(use.at("", *images[0].inputs) for use in more)], _from_folder
    )
    yield checked("preprocessing.paths_to_dataset", [given()], _from_paths)
    chosen = given(class_names=list("lkjihgfedcba"))
    yield checked("preprocessing.class_names", [given(), chosen], _classes)
    series = numbers(12)
    windows = (
        given(series, 3),
        given(series, 3, sequence_stride=2, batch_size=2, start_index=1, end_index=10),
        given(series, 3, sampling_rate=2).through("timeseries-sampling_rate"),
    )
    yield checked("preprocessing.timeseries_dataset", windows, _series)
    yield checked("utils.Compress", [given("ExtractGZip"), given("UnZip"), given("ExtractTGZ")], _unpacked)
