"""Running a verb of the command."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from cti import _job, _native, _options
from cti._errors import warn
from cti._report import Report
from cti._table import Table

Function = TypeVar("Function", bound=Callable[..., object])


class Result(NamedTuple):
    batches: list[_native.Batch]
    output: bytes
    warnings: list[str]
    partial: bool
    verdict: str | None

    def table(self) -> Table:
        related = {batch.name(): Table(batch) for batch in self.batches[1:]}
        return Table(
            self.batches[0], warnings=self.warnings, partial=self.partial, verdict=self.verdict, related=related
        )

    def text(self) -> str:
        return self.output.decode(errors="backslashreplace")

    def report(self) -> Report:
        return Report(self.text(), self.warnings, self.partial)


def query(name: str, paths: Sequence[bytes], keywords: Mapping[str, object], *, warns: bool = True) -> Result:
    options = _options.as_text(name, keywords, dict(_native.describe(name)[1]))
    with _job.collective():
        result = Result(*_native.query(name, tuple(paths), options))
    if warns and _job.rank() == 0:
        warn(result.warnings)
    return result


def verb(function: Function) -> Function:
    """Adds the command's help for the verb of that name to a function's docstring."""
    description, options = _native.describe(function.__name__)
    lines = [f"    {_options.keyword(name)}: {text}" for name, text in options]
    function.__doc__ = "\n".join([function.__doc__ or "", "", textwrap.fill(description, 100), "", "Options:", *lines])
    return function
