"""More than one device, and more than one machine."""

import subprocess
import sys
import time

import psutil
import pytest

from conftest import Finished

SEEDS = ("run", "--binding", "java", "--suite", "seeds", "--no-reproducers")


def verdicts(done):
    return sorted((result["case"], result["target"], result["verdict"]) for result in done.results)


def test_a_second_device_is_pinned_proved_and_compared(tfparity):
    devices = ("--binding", "python", "--device", "cpu", "--device", "cpu1")
    done = tfparity(*SEEDS, *devices, "-k", "fetched-result or eager-update-wrong-shape or branch-result")
    assert done.status == 0, done.output
    placements = {target["id"]: target["placement"].rpartition("device:")[2] for target in done.run["targets"]}
    assert placements == {
        f"{spec}/{device}": name
        for spec in ("java@1.1.0", "python@2.21.0")
        for device, name in (("cpu", "CPU:0"), ("cpu1", "CPU:1"))
    }
    assert done.on("java@1.1.0/cpu1")["seeds/fetched-result/plain"]["verdict"] == "match"


def test_a_killed_dask_worker_loses_and_repeats_nothing(tfparity, tmp_path):
    distributed = pytest.importorskip("distributed")
    plain = verdicts(tfparity(*SEEDS))
    out = tmp_path / "on-dask"
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        address = ("--scheduler", cluster.scheduler_address)
        command = [sys.executable, "-m", "tfparity", *SEEDS, *address, "--fresh", "--out", out]
        with subprocess.Popen(command, cwd=tmp_path) as orchestrator:
            while not ((out / "results.jsonl").exists() and (out / "results.jsonl").stat().st_size):
                assert orchestrator.poll() is None
                time.sleep(0.01)
            busiest = max(cluster.scheduler.workers.values(), key=lambda worker: len(worker.processing))
            assert busiest.processing
            psutil.Process(busiest.pid).kill()
        refused = tfparity(*SEEDS, *address, "--device", "gpu")
    assert orchestrator.returncode == 0
    assert verdicts(Finished(0, "", out)) == plain
    assert refused.status == 3
    assert "no Dask worker declares a GPU" in refused.output
