"""Worlds: steps, edits, history, files and refusals."""

import pickle

import numpy as np
import pandas as pd
import pytest

import biotope


def test_a_step_edits_and_observes(server):
    world = server.create("w", "life", params={"density": 0, "width": 12, "height": 9})
    step = world.step(edits=[biotope.paint("green", np.array([[4, 5], [5, 5], [6, 5]]))], observe="grid")
    assert (step.tick, step.stopped, step.corner, step.grid.shape) == (1, "ticks", (0, 0), (9, 12))
    assert np.argwhere(step.grid).tolist() == [[4, 5], [5, 5], [6, 5]]
    assert np.array_equal(step.grid, world.grid())
    assert world.grid((5, 3, 1, 2)).tolist() == [[0], [1]]
    assert list(world.agents().columns) == ["species", "x", "y"]
    with pytest.raises(AttributeError, match="observe"):
        step.agents


def test_agents_are_edited_by_the_ids_of_their_frame(pasture):
    before = pasture.agents()
    first, second, third = before.index.to_numpy()[:3]
    edits = [biotope.remove(first), biotope.change(second, x=before.x[first], y=before.y[first], hunger=np.int64(5))]
    after = pasture.step(0, edits=edits + [biotope.set_params(wolves=3)], observe=["agents"]).agents
    assert after.index.equals(before.index[1:])
    assert after.loc[second].tolist() == ["sheep", before.x[first], before.y[first], 5]
    pasture.change(third, hunger=9)
    pasture.remove(second)
    assert (pasture.agents().index[0], pasture.agents().hunger[third]) == (third, 9)
    assert pasture.summary().params["wolves"] == 3


def test_the_plane_has_a_corner(server):
    world = server.create("w", "life", params={"density": 0, "border": "endless"})
    step = world.step(0, edits=[biotope.paint("green", (-7, -3))], observe="grid")
    assert (step.corner, step.grid.tolist()) == ((-7, -3), [[1]])


def test_history_is_sought_undone_and_forked(pasture, server):
    at_five = pasture.step(5).hash
    painted = pasture.paint("wolf", (1, 1)).hash
    assert (pasture.undo().hash, pasture.redo().hash) == (at_five, painted)
    end = pasture.step(5)
    assert pasture.stats().loc[10].to_dict() == end.stats
    assert pasture.seek(5).hash == painted
    fork = pasture.fork("other")
    assert fork.step(5).hash == end.hash
    assert (fork.play(fps="max").running, fork.pause().running) == (True, False)
    assert fork.restart(seed=1).hash == pasture.seek(0).hash
    fork.delete()
    assert "other" not in [summary.name for summary in server.worlds()]


def test_files_and_arrays_come_back_as_they_went(pasture, server, tmp_path):
    pasture.step(3)
    grid, agents = pasture.grid(), pasture.agents()
    for part, name in [("snapshot", "all.json"), ("grid", "cells.rle"), ("agents", "herd.csv")]:
        pasture.save(part, tmp_path / name)
    assert "rule = B3/S23" in (tmp_path / "cells.rle").read_text()
    assert server.load("copy", tmp_path / "all.json").summary().hash == pasture.summary().hash

    pasture.clear()
    pasture.load("grid", tmp_path / "cells.rle")
    assert pasture.load("agents", tmp_path / "herd.csv").stats["cells"] == grid.sum()
    pasture.set_grid(grid == 0)
    pasture.set_agents(agents[::-1])
    assert np.array_equal(pasture.grid(), 1 - grid)
    pd.testing.assert_frame_equal(pasture.agents(), agents[::-1])


def test_users_models_and_species_are_sent(server, root):
    model = server.create("model", source=(root / "worlds/models/WolvesAndSheep.js").read_text())
    assert "energy" in model.step(observe="agents").agents
    assert "Pack.alive" in server.create("game", "critters").enter("Pack", root / "worlds/critters/Pack.js").stats


def test_a_refusal_has_the_servers_words(pasture, tmp_path):
    with pytest.raises(biotope.Refusal, match=r"^edits\[1\]: There is no brush .*Did you mean wolf") as raised:
        pasture.step(edits=[biotope.paint("sheep", (1, 1)), biotope.paint("wolv", (2, 2))])
    refusal = pickle.loads(pickle.dumps(raised.value))
    assert (refusal.status, refusal.code, pasture.summary().tick) == (422, "unknown_name", 0)
    (tmp_path / "herd.csv").write_text("species,x,y\nsheep,1,one\n")
    with pytest.raises(biotope.Refusal, match="^line 2: "):
        pasture.load("agents", tmp_path / "herd.csv")


def test_a_server_that_has_gone_is_unreachable(pasture, process):
    process.kill()
    process.wait()
    with pytest.raises(biotope.Unreachable):
        pasture.step()
