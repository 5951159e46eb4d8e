"""NumPy's files, and `tf.io`. Each side works in a new folder of its own."""

import io
import struct
import wave
import zipfile
from collections.abc import Callable
from typing import Any

import numpy

from tfparity.program import Array
from tfparity.suites.api._calls import net, np, tf
from tfparity.suites.api.dotnet._inputs import INTEGERS, MATRIX, TRUTHS, VECTOR, tensor
from tfparity.suites.api.dotnet._twin import System, Twin, item, twin

ARRAYS = {
    **{dtype: INTEGERS.astype(dtype) for dtype in ("int8", "int16", "int32", "int64", "float32", "float64")},
    **{dtype: abs(INTEGERS).astype(dtype) for dtype in ("uint8", "uint16", "uint32", "uint64")},
    **{"bool": TRUTHS, "vector": VECTOR, "scalar": tensor(1.5)},
}


def path(s: Twin, folder: Any, name: str) -> Any:
    return s.do(System.IO.Path.Combine(folder, name), tf.io.gfile.join(folder, name))


def new_folder(s: Twin) -> Any:
    """Within another, which is removed afterwards with whatever is written beside this one."""
    folder = path(s, s.t.step("folders.new"), "run")
    s.do(System.IO.Directory.CreateDirectory(folder), tf.io.gfile.mkdir(folder))
    return folder


def folder_with(s: Twin, files: dict[str, bytes]) -> Any:
    cells = tuple(cell for name, content in files.items() for cell in (name.encode(), content))
    return s.t.step("folders.unpack", Array("string", (len(files), 2), strings=cells))


def _written(save: Callable[..., None], *arrays: Any, **named: Any) -> bytes:
    file = io.BytesIO()
    save(file, *arrays, **named)
    return file.getvalue()


def _see_file(s: Twin, folder: Any, read: Callable[[Any], Any]) -> None:
    """The folder's one file, as NumPy reads it."""
    files = s.t.observe("files", s.t.step("folders.pack", s.value(folder)), compare=False)
    s.t.derive("read by NumPy", lambda rows: None if rows is None else read(numpy.load(io.BytesIO(rows[0, 1]))), files)


@twin("np.save", array={name: array for name, array in ARRAYS.items() if name != "int8"})
def numpy_reads_what_was_saved(s: Twin, array: Any) -> None:
    folder = new_folder(s)
    s.do(np.save(path(s, folder, "a.npy"), s.t.host(array)))
    _see_file(s, folder, lambda loaded: loaded)


@twin("np.savez", save=("savez", "savez_compressed"))
def numpy_reads_an_archive(s: Twin, save: str) -> None:
    folder = new_folder(s)
    file, arrays = path(s, folder, "a.npz"), [s.t.host(MATRIX), s.t.host(VECTOR)]
    s.do(getattr(np, save)(file, arrays), getattr(np, save)(file, *arrays))
    _see_file(s, folder, lambda archive: archive["arr_0"] + archive["arr_1"])


@twin("np.load", name=tuple(ARRAYS))
def what_numpy_saved_is_loaded(s: Twin, name: str) -> None:
    s.t.cause = {"int8": "npy-int8", "scalar": "npy-scalar"}.get(name, "")
    s.see("array", np.load(path(s, folder_with(s, {"a.npy": _written(numpy.save, ARRAYS[name])}), "a.npy")))


@twin("np.Load")
def a_file_is_loaded_as_a_plain_array(s: Twin) -> None:
    file = path(s, folder_with(s, {"a.npy": _written(numpy.save, VECTOR)}), "a.npy")
    s.see("typed", getattr(np, "Load<System.Single[]>")(file), VECTOR.tolist())
    s.see("untyped", np.LoadMatrix(System.IO.File.OpenRead(file)), VECTOR.tolist())


def _archive(s: Twin) -> Any:
    # NumPy stamps each member with the time, which would make every program a new one.
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo("weights.npy"), _written(numpy.save, VECTOR))
    return path(s, folder_with(s, {"a.npz": file.getvalue()}), "a.npz")


@twin("np.loadz")
def an_archive_of_numpys_is_loaded(s: Twin) -> None:
    s.t.deliberate = "np.loadz and np.Load_Npz name an archive's members with their `.npy`, which NumPy leaves out"
    file = _archive(s)
    s.see("member", np.loadz(file).get_Item("weights.npy"), np.load(file).get("weights"))


@twin("np.Load_Npz")
def an_archive_is_a_dictionary_that_cannot_be_changed(s: Twin) -> None:
    file = _archive(s)
    archive = s.do(getattr(np, "Load_Npz<System.Single[]>")(System.IO.File.OpenRead(file)), None)
    s.see("member", archive.get_Item("weights.npy"), VECTOR.tolist())
    s.see("has it", archive.ContainsKey("weights.npy"), True)
    s.see("has another", archive.ContainsKey("bias.npy"), False)
    s.see("has an array", archive.Contains([1.0]), False)
    s.do(archive.Dispose(), None)


@twin("tf.io.read_file", mode=("eager", "graph"))
def a_file_is_read_whole(s: Twin, mode: str) -> None:
    file = path(s, folder_with(s, {"grün.txt": "two\nlines, grün".encode()}), "grün.txt")
    s.t.observe("content", s.t.compute(mode, lambda: s.value(tf.io.read_file(file))))


@twin("tf.io.write_file", mode=("eager", "graph"))
def a_file_is_written(s: Twin, mode: str) -> None:
    file = path(s, new_folder(s), "a.txt")
    if mode == "eager":
        s.t.cause = "graph-only-wrapper"
        s.do(tf.io.write_file(file, tensor("text")))
    else:
        with s.t.graph() as graph:
            writing = s.do(tf.io.write_file(file, tensor("text")))
        s.run(graph.session(), writing)
    s.see("content", tf.io.read_file(file))


_TREE = {"top.txt": b"", "sub/inner.txt": b""}


@twin("tf.io.gfile.listdir")
def a_folder_lists_its_files(s: Twin) -> None:
    s.see("joined", tf.io.gfile.join(["a", "b/", "c"]), tf.io.gfile.join("a", "b/", "c"))
    s.see("names", tf.io.gfile.listdir(folder_with(s, {"top.txt": b""})))


@twin("tf.io.gfile.glob")
def a_pattern_finds_files(s: Twin) -> None:
    found = tf.io.gfile.glob(path(s, folder_with(s, _TREE), "sub"))
    s.see("matches", net.Binding.len(found), 1)


@twin("tf.io.gfile.Walk")
def a_walk_starts_at_the_top(s: Twin) -> None:
    walked = tf.io.gfile.Walk(path(s, folder_with(s, {f"top/{name}": b"" for name in _TREE}), "top"))
    s.see("first folder", System.IO.Path.GetFileName(item(walked, 0)), "top")


@twin(
    "tf.audio.decode_wav",
    mode=("eager", "graph"),
    options={"whole": {}, "part": {"desired_channels": 1, "desired_samples": 2}},
)
def a_sound_is_decoded(s: Twin, mode: str, options: dict[str, int]) -> None:
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((2, 2, 8000, 0, "NONE", ""))
        sound.writeframes(struct.pack("<6h", 100, -200, 3000, 16384, -32768, 7))
    for index, label in enumerate(("audio", "rate")):
        decoded = s.t.compute(
            mode, lambda x, index=index: s.value(item(tf.audio.decode_wav(x, **options), index)), file.getvalue()
        )
        s.t.observe(label, decoded)
