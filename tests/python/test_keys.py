"""Keys are sent, and never shown."""

from base64 import b64encode

import pytest

import biotope


def test_a_key_gives_its_role(url, keys, monkeypatch):
    monkeypatch.setenv("BIOTOPE_URL", url)
    monkeypatch.setenv("BIOTOPE_KEY", keys["viewer"])
    assert biotope.Client().call("GET", "/api/access")["role"] == "viewer"
    with pytest.raises(biotope.Refusal, match="takes the host key"):
        biotope.Client().world("life").step()
    with pytest.raises(biotope.Refusal, match="needs a key"):
        biotope.Client(key="").worlds()


def test_a_notebook_gets_a_picture_and_no_key(server, pasture, keys):
    png, html = pasture._repr_png_(), pasture._repr_html_()
    assert png.startswith(b"\x89PNG") and b64encode(png).decode() in html
    assert "Anna&#x27;s field at tick 0: cells" in html
    shown = [html, png, server, pasture, pasture.step(), vars(pasture), vars(server)]
    assert keys["host"] not in repr(shown)


def test_a_link_gives_its_key_without_showing_it(url, keys, monkeypatch):
    monkeypatch.delenv("BIOTOPE_KEY", raising=False)
    client = biotope.Client(f"{url}/?world=life#key={keys['player']}")
    assert client.call("GET", "/api/access")["role"] == "player"
    assert repr(client) == f"<Client of {url}>"
