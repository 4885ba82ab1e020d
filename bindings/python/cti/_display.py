"""The first rows of a table, as text for a terminal and as HTML for a notebook."""

from __future__ import annotations

import html
import shutil
from collections.abc import Sequence
from typing import NamedTuple

from cti._column import Column

SHOWN_ROWS = 20
_WIDEST_TEXT = 40
_GAP = "  "


def _printable(text: str) -> str:
    """A name from an input must not steer the terminal."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def _cell(value: object) -> str:
    if value is None:
        return "-"
    return f"{value:.6g}" if isinstance(value, float) else _printable(str(value))


class _Shown(NamedTuple):
    title: str
    cells: list[str]
    is_text: bool

    def aligned(self) -> list[str]:
        lines = [cell if len(cell) <= _WIDEST_TEXT else cell[: _WIDEST_TEXT - 3] + "..." for cell in self.cells]
        lines.insert(0, self.title)
        width = max(map(len, lines))
        return [line.ljust(width) if self.is_text else line.rjust(width) for line in lines]


def _show(columns: Sequence[Column], count: int) -> list[_Shown]:
    count = min(count, SHOWN_ROWS)
    return [_Shown(each.name, [*map(_cell, each.to_list(count))], each.dictionary is not None) for each in columns]


def count_rows(count: int) -> str:
    if count > SHOWN_ROWS:
        return f"{SHOWN_ROWS} of {count:,} rows"
    return "1 row" if count == 1 else f"{count} rows"


def as_text(columns: Sequence[Column], count: int, notes: Sequence[str]) -> str:
    """Columns that do not fit the screen go in further blocks below."""
    screen = shutil.get_terminal_size((120, 24)).columns
    blocks: list[list[str]] = []
    for column in _show(columns, count):
        lines = column.aligned()
        if blocks and len(blocks[-1][0] + _GAP + lines[0]) <= screen:
            blocks[-1] = [left + _GAP + right for left, right in zip(blocks[-1], lines)]
        else:
            blocks.append(lines)
    paragraphs = [[line.rstrip() for line in block] for block in blocks] + [[*map(_printable, notes)]]
    return "\n\n".join("\n".join(lines) for lines in paragraphs)


def as_html(columns: Sequence[Column], count: int, notes: Sequence[str]) -> str:
    def row(tag: str, cells: Sequence[str]) -> str:
        sides = ("left" if column.is_text else "right" for column in shown)
        parts = (f'<{tag} style="text-align:{side}">{html.escape(cell)}</{tag}>' for side, cell in zip(sides, cells))
        return f"<tr>{''.join(parts)}</tr>"

    shown = _show(columns, count)
    head = row("th", [column.title for column in shown])
    body = "".join(row("td", cells) for cells in zip(*(column.cells for column in shown)))
    foot = "".join(f"<p>{html.escape(_printable(note))}</p>" for note in notes)
    # The classes keep a notebook from taking a name with dollar signs, as OpenMP's have, for a formula.
    table = f"<table style='white-space:nowrap'><thead>{head}</thead><tbody>{body}</tbody></table>"
    return f'<div class="tex2jax_ignore mathjax_ignore">{table}{foot}</div>'
