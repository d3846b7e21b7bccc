"""The socket as an iterator."""

from contextlib import closing

import numpy as np
import pytest

import biotope

# Only so that a broken test ends.
PATIENCE = 60


def frame_at(frames, tick):
    return next(frame for frame in frames if frame.tick == tick)


def test_each_frame_has_the_whole_grid(pasture):
    with closing(pasture.frames(timeout=PATIENCE)) as frames:
        first, start = next(frames), pasture.grid()
        for edits in [[], [biotope.set_params(width=25)], []]:
            step = pasture.step(3, edits=edits, observe=["grid", "agents"])
            frame = frame_at(frames, step.tick)
            assert np.array_equal(frame.grid, step.grid)
            assert (frame.stats, len(frame.figures)) == (step.stats, len(step.agents))
    assert np.array_equal(first.grid, start)


@pytest.mark.parametrize("border, view", [("closed", (90, 95, 20, 20)), ("endless", (-5, -8, 300, 20))])
def test_a_view_shows_its_part(server, border, view):
    world = server.create("w", "life", seed=1, params={"width": 100, "height": 100})
    world.set_params(border=border)
    with closing(world.frames(view, PATIENCE)) as frames:
        assert np.array_equal(next(frames).grid, world.grid(view))


def test_a_deleted_world_ends_its_stream_and_refuses_a_new_one(pasture):
    frames = pasture.frames(timeout=PATIENCE)
    next(frames)
    pasture.delete()
    with pytest.raises(biotope.Unreachable, match="4404"):
        list(frames)
    with pytest.raises(biotope.Refusal) as raised:
        next(pasture.frames())
    assert raised.value.code == "not_found"
