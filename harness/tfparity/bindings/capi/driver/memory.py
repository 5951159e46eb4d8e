"""The witness frees everything when the program ends."""

from tfparity.bindings.capi.driver.driver import Driver, Tensor
from tfparity.worker.driver import Unsupported, absent


def close(d: Driver, value: object) -> None:
    # In C, what follows a close is the caller's fault. Only letting go of a fetched tensor says the same everywhere.
    if not isinstance(value, Tensor):
        raise Unsupported("lifetimes are the binding's to manage")


collect = absent
