"""The program under test. BIOTOPE is its command, as in `wine biotope.exe` or `qemu-arm biotope`."""

import os
import shlex
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest

import biotope

ROOT = Path(__file__).parents[2]
COMMAND = shlex.split(os.environ.get("BIOTOPE", "")) or [ROOT / "target/debug/biotope"]


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def run(tmp_path):
    """Runs a command in an empty folder, and returns what it printed."""

    def run(*words):
        done = subprocess.run([*COMMAND, *map(str, words)], cwd=tmp_path, capture_output=True, timeout=600)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode()

    return run


@pytest.fixture
def serve(tmp_path):
    """Starts a server on the folder `data`, and returns its process and a client."""
    with ExitStack() as stack:

        def serve():
            words = [*COMMAND, "serve", "--port", "0", "--log", "error", "--data", "data"]
            process = stack.enter_context(subprocess.Popen(words, cwd=tmp_path, stdout=subprocess.PIPE, text=True))
            stack.callback(process.kill)
            url = process.stdout.readline().strip()
            assert url, "the server has not started"
            return process, stack.enter_context(biotope.Client(url, ""))

        yield serve
