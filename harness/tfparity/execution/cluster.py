"""Lanes on a Dask cluster. Dask runs a lost batch again elsewhere, and each batch's answer is taken once."""

import uuid
from collections.abc import Sequence
from concurrent.futures import Future
from typing import Any

from msgspec import msgpack

from tfparity.errors import SetupError
from tfparity.execution import remote
from tfparity.execution.lane import History
from tfparity.program import Outcome, Program, encode
from tfparity.provision import store
from tfparity.target import Install, Spec, Target

CONNECT_SECONDS = 20
GPU = "GPU"
"""The Dask resource that a worker with a card declares."""
BATCHES_PER_GPU = 16


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError as error:
            raise SetupError("--scheduler needs Dask; install tfparity with its `dask` extra") from error
        try:
            self.client: Any = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
            self.client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except (OSError, ValueError) as error:
            raise SetupError(f"there is no Dask scheduler with a worker at {address}: {error}") from error
        self.run = uuid.uuid4().hex
        self.code = store.code(*remote.CODE)

    def install(self, spec: Spec, device: str) -> Install:
        workers = self.client.scheduler_info(n_workers=-1)["workers"].values()
        if device == "gpu" and not any(worker["resources"].get(GPU) for worker in workers):
            raise SetupError(f"no Dask worker declares a GPU; start one with `dask worker --resources {GPU}=1`")
        return msgpack.decode(self.submit(device, remote.installed, encode(spec), device).result(), type=Install)

    def lane(self, target: Target) -> "ClusterLane":
        return ClusterLane(self, target)

    def submit(self, device: str, *call: Any) -> Future[bytes]:
        resources = {GPU: 1 / BATCHES_PER_GPU} if device == "gpu" else None
        future: Future[bytes] = self.client.get_executor(pure=False, resources=resources).submit(*call)
        return future

    def close(self) -> None:
        if self.client.status == "running":
            self.client.run(remote.close, self.run, on_error="ignore")
        self.client.close()


class ClusterLane:
    def __init__(self, cluster: Cluster, target: Target) -> None:
        self.target = target
        self._cluster = cluster
        self._name = remote.LaneName(
            cluster.run, cluster.code, uuid.uuid4().hex, target.install.spec, target.device, bool(target.library)
        )

    def submit(self, programs: Sequence[Program], tag: str = "", impatient: bool = False) -> Future[list[Outcome]]:
        return self._send(remote.Job(self._name, list(programs), tag, impatient))

    def alone(self, programs: Sequence[Program], record: bool = False, key: str | None = None) -> list[Outcome]:
        return self._send(remote.Job(self._name, list(programs), alone=True, record=record, key=key)).result()

    def widen(self, workers: int, if_idle: bool = False) -> None:
        """The cluster's threads decide."""

    def retire(self, tag: str) -> History:
        answers = self._cluster.client.run(remote.retire, encode(self._name), tag).values()
        return max((msgpack.decode(answer, type=History) for answer in answers), key=len, default=[])

    def close(self) -> None:
        """The cluster closes a run's lanes together."""

    def _send(self, job: remote.Job) -> Future[list[Outcome]]:
        decoded: Future[list[Outcome]] = Future()

        def deliver(answer: Future[bytes]) -> None:
            try:
                decoded.set_result(msgpack.decode(answer.result(), type=list[Outcome]))
            except BaseException as error:
                decoded.set_exception(SetupError(f"the Dask cluster could not run {self.target.id}: {error!s}"))

        self._cluster.submit(self.target.device, remote.run, encode(job)).add_done_callback(deliver)
        return decoded
