"""A result that is read a batch at a time."""

from __future__ import annotations

import functools
import operator
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from cti import _display, _native
from cti._column import Column
from cti._errors import UsageError, warn
from cti._table import Table, columns_of, data_frame

if TYPE_CHECKING:
    import pandas


class Stream:
    """The records or calls of a trace. Iterating gives a Table for each batch, and holds no earlier one.

    Every use reads the trace from its start. pyarrow, Polars and DuckDB take it as it is.

    Attributes:
        warnings: The sentences that tell of repairs and damage, once it has been read to its end.
        partial: Likewise, whether some file could not be read whole.
    """

    __module__ = "cti"

    def __init__(self, name: str, path: bytes, options: _native.Options, batch_rows: int) -> None:
        if operator.index(batch_rows) < 1:
            raise UsageError("batch_rows must be 1 or more")
        self._open_cursor = functools.partial(_native.Cursor, name, path, options)
        self._batch_rows = min(int(batch_rows), sys.maxsize)
        self._empty = self._open_cursor().take(0)  # so that a bad option fails here, and not at first use
        self.warnings: list[str] = []
        self.partial = False

    @property
    def columns(self) -> list[str]:
        """The names of the columns."""
        return [column.name for column in columns_of(self._empty)]

    def _take(self, cursor: _native.Cursor, rows: int) -> _native.Batch:
        batch = cursor.take(rows)
        if len(batch) < rows:
            self.warnings, self.partial = cursor.faults()
            warn(self.warnings)
        return batch

    def _batches(self) -> Iterator[_native.Batch]:
        cursor = self._open_cursor()
        while len(batch := self._take(cursor, self._batch_rows)) == self._batch_rows:
            yield batch
        del cursor  # its memory is not needed for the last batch
        if len(batch):
            yield batch

    def __iter__(self) -> Iterator[Table]:
        categories: dict[tuple[str, int], Any] = {}
        return (Table(batch, categories=categories) for batch in self._batches())

    def read_all(self) -> Table:
        """All rows, in memory."""
        batch = self._take(self._open_cursor(), sys.maxsize)
        return Table(batch, warnings=self.warnings, partial=self.partial)

    def to_pandas(self) -> pandas.DataFrame:
        """All rows, with names as categories. It needs no pyarrow."""
        return data_frame(self._take(self._open_cursor(), sys.maxsize), {}, copy=False)

    def __arrow_c_schema__(self) -> object:
        return self._empty.schema()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._empty.stream(requested_schema, self._batches())

    def _preview(self) -> tuple[list[Column], int, list[str]]:
        batch = self._open_cursor().take(_display.SHOWN_ROWS + 1)
        has_more = len(batch) > _display.SHOWN_ROWS
        note = f"The first {_display.SHOWN_ROWS} rows" if has_more else _display.count_rows(len(batch))
        return columns_of(batch), len(batch), [note]

    def __repr__(self) -> str:
        return _display.as_text(*self._preview())

    def _repr_html_(self) -> str:
        return _display.as_html(*self._preview())
