"""The server's grids and tables as NumPy arrays and pandas frames."""

from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

# Cells' values, indexed [y, x].
Grid = NDArray[np.uint8]
# A rectangle of cells: x, y, width and height.
View = tuple[int, int, int, int]


def read_grid(grid: dict[str, Any]) -> Grid:
    cells = bytearray().join(map(bytes, grid["cells"]))
    return np.frombuffer(cells, np.uint8).reshape(grid["height"], grid["width"])


def read_agents(agents: list[dict[str, Any]]) -> pd.DataFrame:
    """Makes a row for each agent, in acting order, with its id as the index."""
    return read_rows(agents, ["id", "species", "x", "y"]).set_index("id")


def read_rows(rows: list[dict[str, Any]], columns: list[str]) -> pd.DataFrame:
    """Makes a frame that has these columns even if there is no row."""
    return pd.DataFrame(rows) if rows else pd.DataFrame(columns=columns)


def read_csv(file: bytes) -> pd.DataFrame:
    """Reads CSV, in which a hash stays a text even if it looks like a number."""
    if not file.strip():
        return pd.DataFrame()
    return pd.read_csv(BytesIO(file), dtype={"hash": str})


def view_text(view: View | None) -> str | None:
    return None if view is None else ",".join(map(str, view))
