"""Letting go of things."""

from typing import Any

from tfparity.bindings.dotnet.driver.driver import Driver
from tfparity.worker.seam import raw


def close(d: Driver, value: Any) -> None:
    if hasattr(raw(value), "Dispose"):
        value.Dispose()


def collect(d: Driver) -> None:
    d.collect()
