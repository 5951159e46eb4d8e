"""Steps on several threads."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from tfparity.verbs import Result
from tfparity.worker.interpreter import Interpreter


def together(run: Interpreter, bodies: list[Callable[[], Result]]) -> list[Result]:
    """Each body's result, from a thread of its own. The bridges release the GIL in a call, so the calls overlap."""
    start = threading.Barrier(len(bodies))

    def work(body: Callable[[], Result]) -> Result:
        start.wait()
        return body()

    with ThreadPoolExecutor(len(bodies)) as pool:
        return list(pool.map(work, bodies))
