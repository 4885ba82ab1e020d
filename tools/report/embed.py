#!/usr/bin/env python3
"""Assembles the report's page, and writes it as C. Usage: embed.py OUTPUT HTML CSS SCRIPT..."""

import base64
import hashlib
import sys
from pathlib import Path


def policy_hash(text: str) -> str:
    """What lets exactly this inline text through the Content-Security-Policy."""
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def c_array(name: str, text: str) -> str:
    """As numbers, since ISO C limits the length of a string."""
    data = text.encode() + b"\0"
    rows = (",".join(map(str, data[at : at + 32])) for at in range(0, len(data), 32))
    return f"const unsigned char {name}[] = {{\n" + ",\n".join(rows) + "};\n"


def main(output: str, *sources: str) -> None:
    page, style, *scripts = (Path(source).read_text(encoding="utf-8") for source in sources)
    script = "\n".join(['"use strict";', *scripts])
    for name, text in ("STYLE", style), ("SCRIPT", script):
        page = page.replace(f"@{name}_HASH@", policy_hash(text)).replace(f"@{name}@", text)
    before, after = page.split("@DATA@")
    arrays = c_array("page_before_data", before) + c_array("page_after_data", after)
    Path(output).write_text('#include "tools/report/page.h"\n' + arrays, encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
