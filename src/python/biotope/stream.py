"""A world's socket, as whole frames. The server sends only the cells that have changed."""

import json
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from websockets.exceptions import ConnectionClosedError, ConnectionClosedOK
from websockets.sync.client import ClientConnection

from .errors import Unreachable
from .tables import Grid, View, read_rows


class Frame:
    """One tick of a view. Its `grid` is indexed [y, x] from the view's corner, and is the frame's own."""

    def __init__(self, message: dict[str, Any], grid: Grid) -> None:
        self.tick: int = message["tick"]
        self.stats: dict[str, float | None] = message["stats"]
        self.grid = grid
        self._figures = message["figures"]

    @cached_property
    def figures(self) -> pd.DataFrame:
        """The agents that are drawn on top of the cells."""
        return read_rows(self._figures, ["x", "y", "species"])

    def __repr__(self) -> str:
        return f"<Frame at tick {self.tick}: {self.stats}>"


def frames(
    socket: ClientConnection, view: View, is_endless: Callable[[], bool], timeout: float | None
) -> Iterator[Frame]:
    """Adds each message's cells to those before, and yields the frames."""
    left, top, width, height = view
    cells, has_edge = np.zeros((height, width), np.uint8), True
    for message in _messages(socket, timeout):
        if message["full"]:
            cells.fill(0)
            has_edge = not is_endless()
        x, y, value = np.array(message["cells"], np.int64).reshape(-1, 3).T
        cells[y - top, x - left] = value
        inside = cells[:max(message["height"] - top, 0), :max(message["width"] - left, 0)] if has_edge else cells
        yield Frame(message, inside.copy())


def _messages(socket: ClientConnection, timeout: float | None) -> Iterator[dict[str, Any]]:
    """Yields the frames' messages until the server stops."""
    while True:
        try:
            message = json.loads(socket.recv(timeout))
        except ConnectionClosedOK:
            return
        except ConnectionClosedError as error:
            raise Unreachable(f"The stream has ended: {error.rcvd or 'its connection was lost'}") from None
        if message["type"] == "frame":
            yield message
