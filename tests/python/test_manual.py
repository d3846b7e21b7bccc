"""The manual's examples work as pasted, one after the other."""

import re


def test_the_examples_work(root, url, keys, monkeypatch, tmp_path):
    examples = re.findall(r"```python\n(.*?)```", (root / "static/docs/python.md").read_text(), re.DOTALL)
    assert len(examples) >= 4
    monkeypatch.setenv("BIOTOPE_KEY", keys["host"])
    monkeypatch.chdir(tmp_path)
    exec("\n".join(examples).replace("http://127.0.0.1:8080", url), {})
