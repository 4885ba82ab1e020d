"""What the tests share: the command, and where inputs are."""

import csv
import functools
import io
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["BUILD_ROOT"])
CTI = BUILD / "tools/cti"
SHARED = SOURCE.parent / "shared/data"


def run(*words, **options):
    options = {"capture_output": True, "timeout": 120, "stdin": subprocess.DEVNULL, **options}
    return subprocess.run(words, **options)


def script(code, *arguments, launcher=(), **options):
    """Runs code in an interpreter of its own."""
    return run(*launcher, sys.executable, "-X", "faulthandler", "-c", code, *arguments, text=True, **options)


def as_text(output):
    """With bytes that are not UTF-8 as the package shows them."""
    text = output.decode(errors="surrogateescape")
    return re.sub("[\udc80-\udcff]", lambda found: f"\\x{ord(found[0]) - 0xDC00:02X}", text)


def as_flags(options):
    names = {key: "--" + key.rstrip("_").replace("_", "-") for key in options}
    return [names[key] if value is True else f"{names[key]}={value}" for key, value in options.items()]


def assert_equals_csv(table, output):
    header, *rows = csv.reader(io.StringIO(as_text(output), newline=""))
    assert table.columns == header
    assert len(table) == len(rows)
    for name, cells in zip(header, zip(*rows)):
        values = table[name]
        assert values == [*map(_read_like, values, cells)], name


def _read_like(value, cell):
    if isinstance(value, str):
        return cell[1:] if value.startswith(tuple("=+-@\t\r")) else cell  # CSV guards against formulas
    if isinstance(value, bool):
        return {"true": True, "false": False}[cell]
    return type(value)(cell) if value is not None else cell or None


@functools.cache
def options_of(verb):
    """From the command's help: each option's keyword, and what stands for its value."""
    found = re.findall(r"^ {2,6}(?:-\w, )?--([a-z-]+)(?: (\S+))?", run(CTI, verb, "--help", text=True).stdout, re.M)
    return {"from_" if name == "from" else name.replace("-", "_"): value for name, value in found if name != "help"}


@functools.cache
def verbs():
    """Those that read an input."""
    listed = re.findall(r"^ +X\((\w+)\)", (SOURCE / "tools/verbs/list.h").read_text(), re.M)
    return sorted(verb for verb in listed if "jobs" in options_of(verb))


def shared_inputs():
    """Every input that is in the folder beside the source tree, as parameters."""
    found = {path for pattern in ("*.otf2", "*.cubex") for path in SHARED.rglob(pattern)}
    found |= {path.parent for pattern in ("profile.*.*.*", "*.edf", "*.xml") for path in SHARED.rglob(pattern)}
    if not found:
        return [pytest.param(None, marks=pytest.mark.skip(f"there is no {SHARED}"))]
    return [pytest.param(path, id=str(path.relative_to(SHARED))) for path in sorted(found)]
