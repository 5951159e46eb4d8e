"""`tf.train`'s checkpoints and graph files, beyond the plain saving and restoring of the `models` suite."""

from typing import Any

from tfparity.suites.api._calls import net, tf, v1
from tfparity.suites.api.dotnet._inputs import MATRIX, VECTOR, constant
from tfparity.suites.api.dotnet._twin import System, Twin, held, twin
from tfparity.suites.api.dotnet.files import new_folder, path
from tfparity.suites.api.dotnet.scopes import TENSORS_IN


def _saved(s: Twin, *steps: int, **options: int) -> Any:
    """A folder with a checkpoint of `weights` for each step, in a graph whose node `out` doubles them."""
    folder = new_folder(s)
    with s.t.graph() as graph:
        weights = s.do(tf.Variable(constant(MATRIX), name="weights"), v1.Variable(MATRIX, name="weights"))
        s.do(tf.add(*[s.t.read(s.value(weights))] * 2, name="out"))
        saver = s.do(v1.train.Saver(**options))
    session = graph.session()
    with graph.building():
        for step in steps:
            s.do(saver.save(session, path(s, folder, "model"), global_step=step))
    return folder


def _see_exists(s: Twin, folder: Any, name: str) -> None:
    file = path(s, folder, name)
    s.see(name, System.IO.File.Exists(file), tf.io.gfile.exists(file))


@twin("Saver.save-step", step=(0, 7))
def a_checkpoint_is_named_for_its_step(s: Twin, step: int) -> None:
    _see_exists(s, _saved(s, step), f"model-{step}.index")


@twin("Saver.max_to_keep")
def old_checkpoints_are_deleted(s: Twin) -> None:
    folder = _saved(s, 1, 2, 3, max_to_keep=2)
    for step in (1, 2, 3):
        _see_exists(s, folder, f"model-{step}.index")


@twin("tf.train.latest_checkpoint")
def the_latest_checkpoint_is_found(s: Twin) -> None:
    folder = _saved(s, 1, 2)
    s.see("latest", System.IO.Path.GetFileName(tf.train.latest_checkpoint(folder)), "model-2")
    state = tf.train.get_checkpoint_state(folder)
    s.see("first", System.IO.Path.GetFileName(state.AllModelCheckpointPaths.get_Item(0)), "model-1")
    s.see("none", tf.train.latest_checkpoint(new_folder(s)))


@twin("CheckpointReader")
def a_checkpoint_is_read_without_a_graph(s: Twin) -> None:
    prefix = path(s, _saved(s, 1), "model-1")
    reader = s.do(net.Checkpoint.CheckpointReader(prefix), tf.train.load_checkpoint(prefix))
    s.see("value", reader.GetTensor("weights"), reader.get_tensor("weights"))
    s.see("shape", reader.GetVariableShape("weights").dims(), reader.get_variable_to_shape_map().get("weights"))
    s.see("dtype", net.dtypes.as_numpy_name(reader.GetVariableDataType("weights")), "float32")
    s.see("has it", reader.HasTensor("weights"), 1)
    s.see("has another", reader.HasTensor("bias"), 0)
    s.refuses("another", reader.GetTensor("bias"), reader.get_tensor("bias"))


@twin("tf.train.import_meta_graph")
def a_graph_is_restored_with_its_variables(s: Twin) -> None:
    folder = _saved(s, 1)
    with s.t.graph() as graph:
        saver = s.do(v1.train.import_meta_graph(path(s, folder, "model-1.meta")))
        session = s.do(v1.Session(graph=graph))
        s.do(saver.restore(session, path(s, folder, "model-1")))
        s.see("out", session.run(held(graph).get_tensor_by_name("out:0")))


@twin("tf.train.freeze_graph")
def a_frozen_graph_gives_the_same_values(s: Twin) -> None:
    def frozen() -> Any:
        with s.t.graph():
            graph = s.do(tf.train.load_graph(tf.train.freeze_graph(folder, "frozen", ["out"])))
            return s.value(tf.Session(graph).run(graph.get_tensor_by_name("out:0")))

    folder = _saved(s, 1)
    s.t.observe("out", s.t.by_binding(dotnet=frozen, others=lambda: s.t.host(MATRIX * 2)))


def _written(s: Twin, as_text: bool) -> Any:
    with s.t.graph() as graph:
        s.do(tf.negative(VECTOR, name="out"))
    return s.do(v1.train.write_graph(graph, new_folder(s), "graph", as_text))


@twin("tf.train.write_graph", way=("Import", "ImportGraphDef"))
def a_written_graph_is_imported(s: Twin, way: str) -> None:
    file = _written(s, as_text=False)
    content = s.do(None, tf.io.read_file(file).numpy())
    with s.t.graph() as graph:
        ours = held(graph).Import(file) if way == "Import" else held(graph).ImportGraphDef(file, "")
        s.do(ours, tf.import_graph_def(v1.GraphDef.FromString(content), name=""))
        node = s.do(held(graph).OperationByName("out").output(), held(graph).get_tensor_by_name("out:0"))
    s.fetch("out", graph.session(), node)


@twin("tf.train.write_graph-text")
def a_graph_as_text_is_in_the_format_that_tensorflow_reads(s: Twin) -> None:
    s.see("start", tf.strings.substr(tf.io.read_file(_written(s, as_text=True)), 0, 6))


@twin("tf.train.export_meta_graph")
def an_exported_graph_keeps_its_collections(s: Twin) -> None:
    file = path(s, new_folder(s), "graph.meta")
    with s.t.graph():
        s.do(v1.add_to_collection("outputs", tf.negative(VECTOR, name="out")))
        s.do(v1.train.export_meta_graph(file))
    with s.t.graph() as graph:
        s.do(v1.train.import_meta_graph(file))
        s.see("collection", TENSORS_IN("outputs"), v1.get_collection("outputs"))
        node = s.do(held(graph).get_tensor_by_name("out:0"))
    s.fetch("out", graph.session(), node)
