"""A result that is all in memory."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from cti import _display, _native
from cti._column import Column

if TYPE_CHECKING:
    import pandas


def columns_of(batch: _native.Batch) -> list[Column]:
    return [Column(*parts) for parts in batch.columns()]


def data_frame(batch: _native.Batch, categories: dict[tuple[str, int], Any], *, copy: bool) -> pandas.DataFrame:
    import pandas

    arrays = {column.name: column.to_pandas(len(batch), categories, copy=copy) for column in columns_of(batch)}
    return pandas.DataFrame(arrays, copy=False)


class Table:
    """Rows under named columns, which never change. pyarrow, Polars and DuckDB take it as it is.

    `table["region"]` is a column as a list, and iterating gives each row as a dict.

    Attributes:
        warnings: The sentences that tell of repairs and damage.
        partial: Whether some file could not be read whole.
        verdict: None, or how the result fails a test that an option such as `threshold` set.
        related: The verb's other tables, such as "totals" and "findings".
    """

    __module__ = "cti"

    def __init__(
        self,
        batch: _native.Batch,
        *,
        warnings: Sequence[str] = (),
        partial: bool = False,
        verdict: str | None = None,
        related: Mapping[str, Table] | None = None,
        categories: dict[tuple[str, int], Any] | None = None,
    ) -> None:
        self._batch = batch
        self._categories = {} if categories is None else categories
        self.warnings = list(warnings)
        self.partial = partial
        self.verdict = verdict
        self.related = dict(related or {})

    @property
    def columns(self) -> list[str]:
        """The names of the columns."""
        return [column.name for column in columns_of(self._batch)]

    def __len__(self) -> int:
        return len(self._batch)

    def __getitem__(self, name: str) -> list[Any]:
        for column in columns_of(self._batch):
            if column.name == name:
                return column.to_list(len(self))
        raise KeyError(f"there is no column {name!r}, only {', '.join(self.columns)}")

    def __iter__(self) -> Iterator[dict[str, Any]]:
        names = self.columns
        return (dict(zip(names, row)) for row in zip(*(self[name] for name in names)))

    def to_pandas(self) -> pandas.DataFrame:
        """A copy, with names as categories. It needs no pyarrow."""
        return data_frame(self._batch, self._categories, copy=True)

    def __arrow_c_schema__(self) -> object:
        return self._batch.schema()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._batch.stream(requested_schema)

    def _notes(self) -> list[str]:
        notes = [_display.count_rows(len(self)), *(f"Warning: {text}" for text in self.warnings)]
        return [*notes, f"Verdict: {self.verdict}"] if self.verdict else notes

    def __repr__(self) -> str:
        return _display.as_text(columns_of(self._batch), len(self), self._notes())

    def _repr_html_(self) -> str:
        return _display.as_html(columns_of(self._batch), len(self), self._notes())
