"""Letting go of things."""

import gc

from tfparity.bindings.python.driver.driver import Driver
from tfparity.worker.driver import Foreign
from tfparity.worker.seam import raw


def close(d: Driver, value: Foreign) -> None:
    # Only sessions can be closed; a tensor lives as long as it is referred to.
    if hasattr(raw(value), "close"):
        value.close()


def collect(d: Driver) -> None:
    gc.collect()
