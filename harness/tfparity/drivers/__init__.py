"""One package per binding, each carrying out steps through public API. See `worker/driver.py`."""
