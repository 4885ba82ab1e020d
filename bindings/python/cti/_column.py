"""One column of an Arrow batch, as Python's values or as an array for pandas."""

from __future__ import annotations

import itertools
import sys
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from cti._native import Buffer

_BOOL, _INT128 = "b", "d:38,0"

# Arrow's formats, as those of the struct module, which NumPy takes too.
_ITEM_TYPES = {"i": "i", "I": "I", "l": "q", "L": "Q", "g": "d"}


def _bits(buffer: Buffer, count: int) -> list[bool]:
    view = memoryview(buffer)
    return [bool(view[i // 8] >> i % 8 & 1) for i in range(count)]


def _bit_array(buffer: Buffer, count: int, *, invert: bool = False) -> Any:
    import numpy

    packed = numpy.frombuffer(buffer, numpy.uint8)
    return numpy.unpackbits(~packed if invert else packed, count=count, bitorder="little").view(bool)


class Column(NamedTuple):
    name: str
    format: str
    validity: Buffer | None
    values: Buffer
    dictionary: tuple[Buffer, Buffer] | None

    def name_count(self) -> int:
        return len(memoryview(self.dictionary[0]).cast("i")) - 1 if self.dictionary else 0

    def names(self) -> list[str]:
        if not self.dictionary:
            return []
        offsets, text = memoryview(self.dictionary[0]).cast("i"), bytes(self.dictionary[1])
        return [text[start:end].decode() for start, end in zip(offsets, offsets[1:])]

    def to_list(self, count: int) -> list[Any]:
        """The first `count` values, with None for a missing one."""
        view = memoryview(self.values)
        values: list[Any]
        if self.format == _BOOL:
            values = _bits(self.values, count)
        elif self.format == _INT128:
            values = [int.from_bytes(view[16 * i : 16 * i + 16], sys.byteorder, signed=True) for i in range(count)]
        else:
            values = view.cast(_ITEM_TYPES[self.format])[:count].tolist()
        is_valid = itertools.repeat(True) if self.validity is None else _bits(self.validity, count)
        if self.dictionary:
            names = self.names()
            return [names[code] if valid else None for code, valid in zip(values, is_valid)]
        return [value if valid else None for value, valid in zip(values, is_valid)]

    def to_pandas(self, count: int, categories: dict[tuple[str, int], Any], *, copy: bool) -> Any:
        """Without `copy`, the array takes over the column's memory and may change it.

        `categories` keeps dictionaries for the next batch of a stream. They only grow, so their size identifies them.
        """
        import numpy
        import pandas

        if self.format == _INT128:
            return numpy.array(self.to_list(count), dtype=object)
        if self.format == _BOOL:
            values = _bit_array(self.values, count)
        else:
            values = numpy.frombuffer(self.values, _ITEM_TYPES[self.format])
            values = values.copy() if copy else values
        is_missing = None if self.validity is None else _bit_array(self.validity, count, invert=True)

        if self.dictionary:
            key = self.name, self.name_count()
            if key not in categories:
                categories[key] = pandas.CategoricalDtype(self.names())
            if is_missing is not None:
                values[is_missing] = -1
            return pandas.Categorical.from_codes(values, dtype=categories[key])
        if is_missing is None:
            return values
        if values.dtype == float:
            values[is_missing] = numpy.nan
            return values
        return (pandas.arrays.BooleanArray if self.format == _BOOL else pandas.arrays.IntegerArray)(values, is_missing)
