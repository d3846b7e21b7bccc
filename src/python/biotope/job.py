"""A sweep or a tournament on a server."""

import time
from typing import Any

import pandas as pd

from .connection import Connection
from .errors import JobFailed
from .tables import read_csv
from .world import World

POLL_SECONDS = 0.1


class Job:
    """A job, by its id. It goes on without the client. Get one from a `Client`."""

    def __init__(self, connection: Connection, id: int) -> None:
        self.id = id
        self._connection = connection
        self._path = f"/api/jobs/{id}"

    def report(self) -> dict[str, Any]:
        """Returns its `status`, how many runs are `done` of the `total`, its `command`, and its `result` so far."""
        return dict(self._connection.call("GET", self._path))

    def wait(self, timeout: float | None = None) -> "Job":
        """Waits until it is done or cancelled. It raises JobFailed if it fails, and TimeoutError after `timeout` s."""
        started = time.monotonic()
        while (report := self.report())["status"] in ("queued", "running"):
            if timeout is not None and time.monotonic() - started >= timeout:
                raise TimeoutError(f"Job {self.id} has played {report['done']} of {report['total']} runs, and goes on.")
            time.sleep(POLL_SECONDS)
        if report["status"] == "failed":
            raise JobFailed(report["error"])
        return self

    def results(self) -> pd.DataFrame:
        """Returns its rows so far."""
        return read_csv(self._connection.send("GET", f"{self._path}/results").data)

    def open(self, run: int, name: str) -> World:
        """Opens one of its runs as a new world, at its start."""
        return World(self._connection, self._connection.call("POST", f"{self._path}/open", run=run, name=name)["name"])

    def cancel(self) -> None:
        """Stops it, and keeps its rows."""
        self._connection.call("DELETE", self._path, keep=True)

    def resume(self, seeds: int | str | None = None) -> "Job":
        """Goes on where it was stopped, and adds any further seeds, such as "21:40"."""
        self._connection.call("POST", f"{self._path}/resume", seeds=seeds)
        return self

    def delete(self) -> None:
        """Deletes a job that has ended, with its rows. One that is under way is only cancelled."""
        self._connection.call("DELETE", self._path)

    def __repr__(self) -> str:
        return f"<Job {self.id} on {self._connection.url}>"
