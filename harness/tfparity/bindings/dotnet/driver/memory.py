"""Letting go of things."""

from tfparity.bindings.dotnet.driver.driver import Driver
from tfparity.worker.driver import Foreign
from tfparity.worker.seam import raw


def close(d: Driver, value: Foreign) -> None:
    if hasattr(raw(value), "Dispose"):
        value.Dispose()


def collect(d: Driver) -> None:
    d.collect()
