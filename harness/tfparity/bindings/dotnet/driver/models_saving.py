"""Saving a session's variables as a checkpoint."""

from tfparity.bindings.dotnet.driver import graphs
from tfparity.bindings.dotnet.driver.driver import Driver
from tfparity.worker.driver import Foreign, Unsupported, absent


def export(
    d: Driver, session: Foreign, folder: str, tags: list[str], signatures: dict[str, list[dict[str, Foreign]]]
) -> None:
    raise Unsupported("no way to save a session's graph as a SavedModel")


def checkpoint(d: Driver, session: Foreign, folder: str) -> None:
    with graphs.default(d, session.graph):
        d.tf.train.Saver().save(session, f"{folder}/weights")


def restore(d: Driver, session: Foreign, folder: str) -> None:
    with graphs.default(d, session.graph):
        d.tf.train.Saver().restore(session, f"{folder}/weights")


checkpointed = absent
