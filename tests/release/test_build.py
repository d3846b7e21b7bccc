"""What every system's build must do: give the same results, serve a lesson, and open what others have stored."""

import json
import shutil
import time
from pathlib import Path

import pytest

DATA = Path(__file__).parents[1] / "data"
PINNED = [line.split() for line in (DATA / "pinned-hashes.txt").read_text().splitlines()]


def hash_of(run, *words):
    return json.loads(run("run", *words, "--json"))["hash"]


@pytest.mark.parametrize(("preset", "pinned"), PINNED)
def test_a_preset_has_its_pinned_hash(run, preset, pinned):
    assert hash_of(run, preset, "--seed", 7, "--ticks", 300) == pinned


@pytest.mark.parametrize(
    ("words", "pinned"),
    [
        ("critters --species Scholar.java --ticks 50", "13e0308b6c7e493f"),
        ("critters --species Mapper.js --ticks 50", "c95fe73185674f5b"),
        ("ising --ticks 5", "90a4f26db7b7fddc"),
        ("daisyworld --ticks 20", "6928d33e705e8a28"),
        ("ant-trails --ticks 20", "21fb10e3d8baaf60"),
        ("acorn --ticks 1000000000000 --every 1000000000000", "b9e3edcbf48e95e5"),
        ("life --set width=3000 --set height=2000 --ticks 20", "2a6bf13bcbb158cb"),
        ("life --rule R5,C0,M1,S34..58,B34..45,NM --set density=0.5 --ticks 50", "9f7c421655956f50"),
    ],
)
def test_scripts_the_plane_and_large_boards_give_the_same_everywhere(run, root, tmp_path, words, pinned):
    shutil.copytree(root / "worlds/critters", tmp_path, dirs_exist_ok=True)
    assert hash_of(run, *words.split(), "--seed", 7) == pinned


def test_a_lesson_outlasts_a_killed_server(serve, root):
    process, server = serve()
    assert [world.name for world in server.worlds()] == ["pasture", "life", "nature", "critters"]
    world = server.create("Bjørn's class", "critters", seed=1)
    world.enter("Scholar", root / "worlds/critters/Scholar.java")
    world.paint("food", (3, 4))
    world.step(20)
    assert next(world.frames(timeout=60)).tick == 20
    before = world.step(10)
    world.fork("copy").delete()
    process.kill()
    process.wait()

    _, server = serve()
    world = server.world("Bjørn's class")
    assert (world.summary().hash, world.seek(20).tick, world.seek(30).hash) == (before.hash, 20, before.hash)
    [item] = server.call("GET", "/api/trash")
    assert server.call("POST", f"/api/trash/{item['id']}/restore")["hash"] == before.hash
    assert world.image().startswith(b"\x89PNG")


def test_a_sweep_goes_on_with_more_seeds_and_replaces_its_files(run, tmp_path):
    sweep = "sweep pasture --vary wolves=10,20 --ticks 20 --plot plot.png --out".split()
    run(*sweep, "whole.csv", "--seeds", 3)
    run(*sweep, "parts.csv", "--seeds", 2)
    run(*sweep, "parts.csv", "--seeds", "3:3", "--resume")
    assert (tmp_path / "parts.csv").read_bytes() == (tmp_path / "whole.csv").read_bytes()


def test_a_data_folder_of_the_first_release_opens(serve, tmp_path):
    shutil.copytree(DATA / "schema-1", tmp_path / "data")
    _, server = serve()
    said = json.loads((DATA / "schema-1/expected.json").read_text())
    assert {name: server.world(name).summary().hash for name in said} == {
        name: world["summary"]["hash"] for name, world in said.items()
    }


def script_processes():
    """Lists the script processes on this machine. Emulated ones are listed too, since Linux runs their emulator."""
    found = set()
    for process in Path("/proc").glob("[0-9]*"):
        try:
            found |= {process.name} if b"script-process" in (process / "cmdline").read_bytes() else set()
        except OSError:
            continue
    return found


def test_a_busy_script_ends_with_its_server(serve):
    source = """export default class Slow extends Model {
      static board = { width: 1200, height: 1200 };
      static params = { busy: { value: 0, min: 0, max: 1 } };
      step() {
        const cells = new Float64Array(1e6);
        while (this.params.busy) cells.sort();
      }
    }"""
    others = script_processes()
    process, server = serve()
    world = server.create("slow", source=source)
    world.set_params(busy=1)
    own = script_processes() - others
    assert own
    world.play("max")
    # The wait is the input: the script must be in its tick, for which it has 55 s.
    time.sleep(1)
    process.kill()
    deadline = time.monotonic() + 20
    while own & script_processes():
        assert time.monotonic() < deadline, "it has outlived its server"
        time.sleep(0.05)
