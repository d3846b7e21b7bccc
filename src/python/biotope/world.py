"""One world on a server."""

import warnings
from base64 import b64encode
from collections.abc import Generator, Iterable
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any, Literal, SupportsIndex
from urllib.parse import quote

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from . import stream
from .connection import Connection, to_json
from .edits import Edit, paint
from .summary import Step, Summary
from .tables import Grid, View, read_agents, read_csv, read_grid, view_text

File = str | PathLike[str]
Part = Literal["snapshot", "grid", "agents", "rule", "model"]
Observable = Literal["grid", "agents"]

LARGEST_VIEW: View = (0, 0, 1024, 1024)
NOTEBOOK_PIXELS = 480
# The suffixes that choose a format. Any other gets the server's default.
FORMATS = {"grid": ("json", "rle", "cells", "mc"), "agents": ("json",)}


class World:
    """A world, by its name. It keeps nothing, so each method asks the server. Get one from a `Client`."""

    def __init__(self, connection: Connection, name: str) -> None:
        self.name = name
        self._connection = connection
        self._path = f"/api/worlds/{quote(name, safe='')}"

    # Playing

    def step(
        self,
        ticks: int = 1,
        *,
        edits: Iterable[Edit] = (),
        observe: Observable | Iterable[Observable] = (),
        until: str | None = None,
        every: int | None = None,
    ) -> Step:
        """Pauses, makes the edits, plays the ticks and observes, in one request. A refused edit stops all of it."""
        parts = [observe] if isinstance(observe, str) else observe
        fields = {"ticks": ticks, "edits": edits, "observe": parts, "until": until, "every": every}
        return Step(self._connection.call("POST", f"{self._path}/step", **fields))

    def play(self, fps: float | Literal["max"] | None = None) -> Summary:
        """Lets it run by itself, at so many ticks a second."""
        return self._change("PATCH", "", running=True, fps=fps)

    def pause(self) -> Summary:
        return self._change("PATCH", "", running=False)

    def restart(self, seed: int | None = None) -> Summary:
        """Starts afresh from the parameters, with a new seed unless one is given."""
        return self._change("POST", "/restart", seed=seed)

    # Reading

    def summary(self) -> Summary:
        return Summary(self._connection.call("GET", self._path))

    def grid(self, view: View | None = None) -> Grid:
        """Returns the cells, or those of a view, indexed [y, x]."""
        return read_grid(self._connection.send("GET", f"{self._path}/grid", format="json", view=view_text(view)).json())

    def agents(self) -> pd.DataFrame:
        """Returns the agents in acting order, indexed by id."""
        return read_agents(self._connection.send("GET", f"{self._path}/agents", format="json").json())

    def stats(self, since: int = 0) -> pd.DataFrame:
        """Returns the stats up to the present, indexed by tick. It warns if old ticks have no row."""
        response = self._connection.send("GET", f"{self._path}/stats", since=since)
        if "Biotope-Note" in response.headers:
            warnings.warn(response.headers["Biotope-Note"], stacklevel=2)
        return read_csv(response.data).set_index("tick")

    def frames(self, view: View = LARGEST_VIEW, timeout: float | None = None) -> Generator[stream.Frame, None, None]:
        """Yields the present, and then a frame whenever it changes. A fast world or a slow reader skips ticks.

        It raises TimeoutError if nothing comes for `timeout` seconds.
        """
        with self._connection.socket(f"{self._path}/live", format="json", view=view_text(view)) as socket:
            yield from stream.frames(socket, view, lambda: self.summary().params["border"] == "endless", timeout)

    def image(self, size: int | None = None, theme: Literal["dark", "light"] | None = None) -> bytes:
        """Returns a PNG of about so many pixels a side."""
        return self._connection.send("GET", f"{self._path}/image.png", size=size, theme=theme).data

    # Editing

    def set_params(self, /, **params: Any) -> Summary:
        return self._change("PATCH", "", params=params)

    def paint(self, brush: str, at: ArrayLike) -> Summary:
        """Puts a color, a species, "food" or "erase" on one cell (x, y), or on a list or an array of them."""
        return self._change("POST", "/cells", **paint(brush, at))

    def change(self, agent: SupportsIndex, /, **fields: Any) -> Summary:
        """Sets the x, y or attributes of the agent with this id."""
        return self._upload("PATCH", f"/agents/{int(agent)}", to_json(fields))

    def remove(self, agent: SupportsIndex) -> Summary:
        """Removes the agent with this id."""
        return self._change("DELETE", f"/agents/{int(agent)}")

    def clear(self) -> Summary:
        return self._change("POST", "/clear")

    def set_grid(self, cells: ArrayLike) -> Summary:
        """Replaces the cells with an array indexed [y, x], whose size the world takes."""
        grid = np.asarray(cells)
        height, width = grid.shape
        values = grid.astype(np.uint8) if grid.dtype == bool else grid
        return self._upload("PUT", "/grid", to_json({"width": width, "height": height, "cells": values}))

    def set_agents(self, agents: pd.DataFrame) -> Summary:
        """Replaces the agents with rows of species, x, y and attributes. An index called id gives their ids."""
        return self._upload("PUT", "/agents", agents.to_csv(index=agents.index.name == "id").encode())

    # History

    def seek(self, tick: int) -> Summary:
        """Pauses and goes to a tick of the history."""
        return self._change("POST", "/seek", tick=tick)

    def undo(self) -> Summary:
        """Pauses and goes to just before the latest edit."""
        return self._change("POST", "/undo")

    def redo(self) -> Summary:
        return self._change("POST", "/redo")

    def fork(self, name: str) -> "World":
        """Copies its past and present into a new world, paused."""
        return World(self._connection, self._change("POST", "/fork", name=name).name)

    def delete(self) -> None:
        """Moves it to the server's trash."""
        self._connection.call("DELETE", self._path)

    # Files

    def save(self, part: Part, file: File) -> None:
        """Writes a part of the world to a file, in the format of its suffix."""
        suffix = Path(file).suffix.lower().removeprefix(".")
        format = suffix if suffix in FORMATS.get(part, ()) else None
        Path(file).write_bytes(self._connection.send("GET", f"{self._path}/{part}", format=format).data)

    def load(self, part: Part, file: File) -> Summary:
        """Replaces a part of the world with a file, in any format that the server reads."""
        return self._upload("PUT", f"/{part}", Path(file).read_bytes())

    def enter(self, species: str, file: File) -> Summary:
        """Enters or replaces a species of critters, from its source in Java or JavaScript."""
        return self._upload("PUT", f"/species/{quote(species, safe='')}", Path(file).read_bytes())

    # Showing

    def __repr__(self) -> str:
        return f"<World {self.name!r} on {self._connection.url}>"

    def _repr_png_(self) -> bytes:
        return self.image(NOTEBOOK_PIXELS)

    def _repr_html_(self) -> str:
        """Shows a picture with the stats. It is all inline, so a saved notebook needs no server and holds no key."""
        summary, picture = self.summary(), b64encode(self._repr_png_()).decode()
        title = escape(f"{self.name} at tick {summary.tick}")
        stats = escape(", ".join(f"{name} {value}" for name, value in summary.stats.items()))
        image = f'<img src="data:image/png;base64,{picture}" alt="{title}">'
        return f"<figure>{image}<figcaption>{title}: {stats}</figcaption></figure>"

    def _change(self, method: str, route: str, /, **fields: Any) -> Summary:
        return Summary(self._connection.call(method, self._path + route, **fields))

    def _upload(self, method: str, route: str, body: bytes) -> Summary:
        return Summary(self._connection.send(method, self._path + route, body).json())
