"""Saving a session's graph as a SavedModel, and its variables as a checkpoint."""

from typing import Any

from tfparity.bindings.java.driver.driver import Driver
from tfparity.bindings.java.driver.jvm import java
from tfparity.bindings.java.driver.models import BUNDLE


def export(d: Driver, session: Any, folder: str, tags: list[str], signatures: dict[str, Any]) -> None:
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


def checkpoint(d: Driver, session: Any, folder: str) -> None:
    session.save(f"{folder}/weights")


def restore(d: Driver, session: Any, folder: str) -> None:
    session.restore(f"{folder}/weights")
