"""Saving a session's graph as a SavedModel, and its variables as a checkpoint."""

from tfparity.bindings.python.driver.driver import Driver
from tfparity.worker.driver import Foreign
from tfparity.worker.seam import raw


def export(
    d: Driver, session: Foreign, folder: str, tags: list[str], signatures: dict[str, list[dict[str, Foreign]]]
) -> None:
    saved_model = d.tf.compat.v1.saved_model
    with session.graph.as_default():
        definitions = {key: saved_model.predict_signature_def(*ports) for key, ports in signatures.items()}
        builder = saved_model.Builder(folder)
        builder.add_meta_graph_and_variables(session, tags, definitions, strip_default_attrs=True)
        builder.save()


def checkpoint(d: Driver, session: Foreign, folder: str) -> None:
    with session.graph.as_default():
        d.tf.compat.v1.train.Saver().save(session, f"{folder}/weights", write_meta_graph=False, write_state=False)


def restore(d: Driver, session: Foreign, folder: str) -> None:
    with session.graph.as_default():
        d.tf.compat.v1.train.Saver().restore(session, f"{folder}/weights")


def checkpointed(d: Driver, folder: str) -> list[Foreign]:
    reader = d.tf.train.load_checkpoint(f"{folder}/weights")
    return [reader.get_tensor(name) for name in sorted(raw(reader).get_variable_to_shape_map())]
