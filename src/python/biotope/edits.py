"""The edits that a step takes. Each is the plain dictionary that the server is sent."""

from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

Edit = dict[str, Any]


def paint(brush: str, at: ArrayLike) -> Edit:
    """Puts a color, a species, "food" or "erase" on one cell (x, y), or on a list or an array of them."""
    cells = np.asarray(at)
    return {"brush": brush, "at": [cells.tolist()] if cells.shape == (2,) else cells.tolist()}


def change(agent: SupportsIndex, /, **fields: Any) -> Edit:
    """Sets the x, y or attributes of the agent with this id."""
    return {"agent": agent, "set": fields}


def remove(agent: SupportsIndex) -> Edit:
    """Removes the agent with this id."""
    return {"agent": agent, "remove": True}


def set_params(**params: Any) -> Edit:
    """Sets parameters."""
    return {"params": params}
