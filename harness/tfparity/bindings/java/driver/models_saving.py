"""Saving a session's graph as a SavedModel, and its variables as a checkpoint."""

from tfparity.bindings.java.driver.driver import Driver
from tfparity.bindings.java.driver.jvm import java
from tfparity.bindings.java.driver.models import BUNDLE
from tfparity.worker.driver import Foreign, absent


def export(
    d: Driver, session: Foreign, folder: str, tags: list[str], signatures: dict[str, list[dict[str, Foreign]]]
) -> None:
    functions = java("org.tensorflow.SessionFunction" if d.release.function_ops else "org.tensorflow.ConcreteFunction")
    exporter = java(BUNDLE).exporter(folder).withTags(*tags)
    for key, (inputs, outputs) in signatures.items():
        signature = java("org.tensorflow.Signature").builder().key(key)
        for name, operand in inputs.items():
            signature = signature.input(name, operand)
        for name, operand in outputs.items():
            signature = signature.output(name, operand)
        exporter = exporter.withFunction(functions.create(signature.build(), session))
    exporter.export()


def checkpoint(d: Driver, session: Foreign, folder: str) -> None:
    session.save(f"{folder}/weights")


def restore(d: Driver, session: Foreign, folder: str) -> None:
    session.restore(f"{folder}/weights")


checkpointed = absent
