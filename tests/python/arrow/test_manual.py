"""The manual's examples run, one after another, and so do those of its table for Pipit's users."""

import re

from support import CTI, SOURCE, script

PAGE = (SOURCE / "docs/python.md").read_text()
BLOCKS = re.findall(r"^```python\n(.*?)^```", PAGE, re.M | re.S)


def test_the_examples(demo, larger_demo, tmp_path, monkeypatch):
    for name, folder in {"trace": demo, "4-ranks": demo, "8-ranks": larger_demo}.items():
        (tmp_path / name).symlink_to(folder)
    monkeypatch.chdir(tmp_path)
    equivalents = re.findall(r"^\| `[^|]*\| `([^`]*)`", PAGE.split("## Coming from Pipit")[1], re.M)
    assert len(BLOCKS) >= 5 and len(equivalents) >= 10
    names = {}
    for code in BLOCKS + equivalents:
        exec(code, names)
    assert (tmp_path / "report.html").stat().st_size > 0


def test_the_parallel_example_prints_the_same_on_three_ranks(demo, tmp_path):
    (tmp_path / "trace").symlink_to(demo)
    (code,) = (block for block in BLOCKS if "cti.gather" in block)
    alone = script(code, cwd=tmp_path, check=True).stdout
    assert alone and script(code, cwd=tmp_path, launcher=[CTI, "run", "-n", "3"], check=True).stdout == alone
