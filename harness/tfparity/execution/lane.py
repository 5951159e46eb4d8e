"""A lane feeds one target's workers from a queue, and replaces those that die."""

import os
import queue
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from typing import Protocol

from tfparity.execution.host import Host, Launch, launch_locally
from tfparity.execution.worker import Worker
from tfparity.program import Outcome, Program, encode
from tfparity.target import Target

# A worker is replaced after this much, which bounds both its memory and the history kept of it.
PROGRAMS_PER_WORKER = 20_000
BYTES_PER_WORKER = 64 << 20
_KEPT_APART = 3
_BACKLOG = 2
_FEW_CRASHES = 5
_PATIENCE_SECONDS = 2.5
_LOOK_AGAIN_SECONDS = 0.05

History = list[tuple[str, list[Program]]]
_Job = tuple[Sequence[Program], str, bool, Future[list[Outcome]]]

_busy: set[Future[list[Outcome]]] = set()
"""The batches that the lanes of this process are running."""


def cores() -> int:
    return len(os.sched_getaffinity(0))


def _costly(outcomes: list[Outcome]) -> bool:
    return bool(outcomes) and (
        outcomes[-1].status == "timeout" or sum(outcome.status == "crash" for outcome in outcomes) >= _FEW_CRASHES
    )


class Lane(Protocol):
    target: Target

    def submit(self, programs: Sequence[Program], tag: str = "", impatient: bool = False) -> Future[list[Outcome]]:
        """Queues them for a long-lived worker. If `impatient`, the outcomes end at a hang, or after a few crashes."""

    def alone(self, programs: Sequence[Program], record: bool = False, key: str | None = None) -> list[Outcome]:
        """Runs them now in a fresh worker, or in one that has run nothing but other programs with the same key."""

    def widen(self, workers: int, if_idle: bool = False) -> None:
        """Allows that many long-lived workers; with `if_idle`, the added ones work only while a core is idle."""

    def retire(self, tag: str) -> History:
        """Replaces the long-lived workers, and returns what the one that ran `tag` had run up to and including it."""

    def close(self) -> None: ...


class LocalLane:
    def __init__(self, target: Target, launch: Launch = launch_locally) -> None:
        self.target = target
        self._launch = launch
        self._host: Host | None = None
        self._lock = threading.Lock()
        self._queue: queue.SimpleQueue[_Job | None] = queue.SimpleQueue()
        self._histories: list[History] = []
        self._apart: dict[str, Worker] = {}
        self._generation = 0
        self._closed = False
        self.widen(1)

    def submit(self, programs: Sequence[Program], tag: str = "", impatient: bool = False) -> Future[list[Outcome]]:
        future: Future[list[Outcome]] = Future()
        self._queue.put((programs, tag, impatient, future))
        return future

    def alone(self, programs: Sequence[Program], record: bool = False, key: str | None = None) -> list[Outcome]:
        outcomes, worker = self._run(programs, self._apart.pop(key, None) if key else None, record)
        if worker and key:
            with self._lock:
                self._apart[key] = worker
                worker = self._apart.pop(next(iter(self._apart))) if len(self._apart) > _KEPT_APART else None
        if worker:
            worker.close()
        return outcomes

    def widen(self, workers: int, if_idle: bool = False) -> None:
        while len(self._histories) < workers:
            self._histories.append([])
            threading.Thread(target=self._feed, args=(self._histories[-1], if_idle), daemon=True).start()

    def retire(self, tag: str) -> History:
        histories = [list(history) for history in self._histories]
        self._generation += 1
        for history in histories:
            if ends := [index + 1 for index, (name, _) in enumerate(history) if name == tag]:
                return history[: ends[-1]]
        return []

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._host:
                self._host.close()
        for worker in self._apart.values():
            worker.close()
        for _ in self._histories:
            self._queue.put(None)

    def _worker(self) -> Worker:
        with self._lock:
            if self._closed:
                raise ConnectionError("the lane is closed")
            self._host = self._host or Host(self.target, self._launch)
        return self._host.worker()

    def _run(
        self, programs: Sequence[Program], worker: Worker | None, record: bool = False, impatient: bool = False
    ) -> tuple[list[Outcome], Worker | None]:
        outcomes: list[Outcome] = []
        while (start := len(outcomes)) < len(programs) and not (impatient and _costly(outcomes)):
            if programs[start].fresh:
                own = self._worker()
                outcomes += own.run([programs[start]], record)
                own.close()
                continue
            end = next((index for index in range(start, len(programs)) if programs[index].fresh), len(programs))
            worker = worker if worker and worker.alive else self._worker()
            outcomes += worker.run(programs[start:end], record)
        return outcomes, worker

    def _jobs(self, if_idle: bool) -> Iterator[_Job]:
        """Workers that take turns on a core empty each other's caches, and a start-up pays only in a long run."""
        missed = 0.0
        while True:
            if if_idle and not self._closed:
                wanted = len(_busy) < cores() and self._queue.qsize() >= _BACKLOG
                if not wanted or missed < _PATIENCE_SECONDS:
                    time.sleep(_LOOK_AGAIN_SECONDS)
                    missed += wanted * _LOOK_AGAIN_SECONDS
                    continue
            if (job := self._queue.get()) is None:
                return
            yield job

    def _feed(self, history: History, if_idle: bool) -> None:
        worker: Worker | None = None
        generation = count = size = 0
        for programs, tag, impatient, future in self._jobs(if_idle):
            if generation != self._generation or count > PROGRAMS_PER_WORKER or size > BYTES_PER_WORKER:
                if worker:
                    worker.close()
                history.clear()
                generation, count, size = self._generation, 0, 0
            _busy.add(future)
            count, size = count + len(programs), size + len(encode(programs))
            try:
                outcomes, worker = self._run(programs, worker, impatient=impatient)
            except Exception as error:
                future.set_exception(error)
                continue
            finally:
                _busy.remove(future)
            history.append((tag, list(programs[: len(outcomes)])))
            future.set_result(outcomes)
        if worker:
            worker.close()
