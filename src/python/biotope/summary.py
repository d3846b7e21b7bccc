"""What the server says about a world at one tick."""

from functools import cached_property
from typing import Any

import pandas as pd

from .tables import Grid, read_agents, read_grid


class Summary:
    """A world's tick, parameters and stats. `json` has every field of the answer."""

    def __init__(self, json: dict[str, Any]) -> None:
        self.json = json
        self.name: str = json["name"]
        self.model: str = json["model"]
        self.tick: int = json["tick"]
        self.seed: int = json["seed"]
        self.running: bool = json["running"]
        self.params: dict[str, Any] = json["params"]
        self.stats: dict[str, float | None] = json["stats"]
        self.hash: str | None = json["hash"]
        self.notes: list[str] = json["notes"]
        self.mistake: dict[str, Any] | None = json["mistake"]

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.name!r} at tick {self.tick}: {self.stats}>"


class Step(Summary):
    """The summary after a step, with why it `stopped` and what it was asked to observe."""

    def __init__(self, json: dict[str, Any]) -> None:
        super().__init__(json)
        self.stopped: str = json["stopped"]

    @cached_property
    def grid(self) -> Grid:
        """The cells, indexed [y, x]. On the endless plane it is the live cells' rectangle, which begins at `corner`."""
        return read_grid(self._observed("grid"))

    @property
    def corner(self) -> tuple[int, int]:
        """The x and y of the grid's first cell."""
        grid = self._observed("grid")
        return grid.get("x", 0), grid.get("y", 0)

    @cached_property
    def agents(self) -> pd.DataFrame:
        """The agents in acting order, indexed by id."""
        return read_agents(self._observed("agents"))

    def _observed(self, part: str) -> Any:
        if part not in self.json:
            raise AttributeError(f'This step has no {part}. Ask for that with observe=["{part}"].')
        return self.json[part]
