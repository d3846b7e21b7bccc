"""A server, with its worlds and its jobs."""

import os
from typing import Any

from .connection import Connection
from .job import Job
from .summary import Summary
from .world import File, World

DEFAULT_URL = "http://127.0.0.1:8080"


class Client:
    """A server, as the holder of one key sees it.

    The address and the key default to BIOTOPE_URL and BIOTOPE_KEY, so that no key needs to stand in a notebook.
    The address may be a class's, or a link with its key.
    """

    def __init__(self, url: str | None = None, key: str | None = None) -> None:
        url = url or os.environ.get("BIOTOPE_URL") or DEFAULT_URL
        self._connection = Connection(url, os.environ.get("BIOTOPE_KEY") if key is None else key)

    def create(self, name: str, preset: str | None = None, **fields: Any) -> World:
        """Makes a paused world of a preset, or of a model's `source`. Other fields are `seed`, `params` and `fps`."""
        return World(self._connection, self.call("POST", "/api/worlds", name=name, preset=preset, **fields)["name"])

    def load(self, name: str, snapshot: File) -> World:
        """Loads a snapshot into the world of this name, which is made if need be."""
        world = World(self._connection, name)
        world.load("snapshot", snapshot)
        return world

    def world(self, name: str) -> World:
        """Returns a world that is there already."""
        world = World(self._connection, name)
        world.summary()
        return world

    def worlds(self) -> list[Summary]:
        return [Summary(summary) for summary in self.call("GET", "/api/worlds")]

    def start_job(self, /, **fields: Any) -> Job:
        """Starts a sweep or a tournament. The fields are those of POST /api/jobs, such as `preset` and `vary`."""
        return Job(self._connection, self.call("POST", "/api/jobs", **fields)["id"])

    def job(self, id: int) -> Job:
        """Returns a job that is there already."""
        job = Job(self._connection, id)
        job.report()
        return job

    def jobs(self) -> list[Job]:
        return [Job(self._connection, report["id"]) for report in self.call("GET", "/api/jobs")]

    def call(self, method: str, path: str, /, **fields: Any) -> Any:
        """Sends JSON to any route, and returns the answer's. It is for the routes that have no method here."""
        return self._connection.call(method, path, **fields)

    def close(self) -> None:
        """Closes the kept connections."""
        self._connection.close()

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Client of {self._connection.url}>"
