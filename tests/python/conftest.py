"""The real server, with keys on and on a free loopback port, for each test. BIOTOPE names another build."""

import os
import subprocess
from pathlib import Path

import pytest

import biotope

ROOT = Path(__file__).parents[2]
BINARY = os.environ.get("BIOTOPE", ROOT / "target/debug/biotope")
KEYS = {role: f"{role}-key-for-tests" for role in ("host", "player", "viewer")}


@pytest.fixture
def keys():
    return KEYS


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def process():
    settings = {f"BIOTOPE_{role.upper()}_KEY": key for role, key in KEYS.items()}
    settings |= {"BIOTOPE_PORT": "0", "BIOTOPE_LOG": "error"}
    command = [BINARY, "serve", "--ephemeral"]
    with subprocess.Popen(command, env=os.environ | settings, stdout=subprocess.PIPE, text=True) as process:
        yield process
        process.kill()


@pytest.fixture
def url(process):
    return process.stdout.readline().strip()


@pytest.fixture
def server(url):
    with biotope.Client(url, KEYS["host"]) as client:
        yield client


@pytest.fixture
def pasture(server):
    return server.create("Anna's field", "pasture", seed=1, params={"width": 40, "height": 30})
