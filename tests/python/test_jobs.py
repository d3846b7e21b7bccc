"""Sweeps on the server."""

import numpy as np
import pytest

import biotope

# Only so that a broken test ends.
PATIENCE = 60


def test_a_sweep_gives_a_frame_whose_runs_can_be_opened(server):
    job = server.start_job(preset="pasture", vary={"wolves": np.array([10, 20])}, seeds=2, ticks=5)
    runs = job.wait(PATIENCE).results()
    assert (runs["param.wolves"].tolist(), runs.seed.tolist()) == ([10, 10, 20, 20], [1, 2, 1, 2])
    assert job.open(runs.run[2], "third").step(5).hash == runs.hash[2]
    assert server.job(job.id).report()["status"] == "done"
    assert job.resume("3:3").wait(PATIENCE).results().seed.tolist() == [1, 2, 3, 1, 2, 3]
    job.delete()
    assert server.jobs() == []


def test_a_long_job_outlasts_a_wait_and_is_cancelled(server):
    job = server.start_job(preset="pasture", seeds=1000, ticks=1_000_000)
    with pytest.raises(TimeoutError):
        job.wait(timeout=0)
    job.cancel()
    assert job.wait(PATIENCE).report()["status"] == "cancelled"
    assert job.results().empty


def test_fields_reach_the_server_as_they_are(server):
    with pytest.raises(biotope.Refusal, match="unknown field `tics`"):
        server.start_job(preset="pasture", tics=5)
