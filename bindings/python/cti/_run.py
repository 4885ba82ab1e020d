"""An input, and the verbs that read it."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal, Union, overload

from cti import _job, _options
from cti._errors import Error
from cti._query import Result, query, verb
from cti._report import Report
from cti._stream import Stream
from cti._table import Table

if TYPE_CHECKING:
    from typing_extensions import Unpack

PathName = Union[str, bytes, "os.PathLike[str]", "os.PathLike[bytes]"]

BATCH_ROWS = 65536


class Run:
    """A trace or a profile, from `cti.open`. Each method reads it anew, as the verb of that name does."""

    __module__ = "cti"

    def __init__(self, path: PathName) -> None:
        self.input = os.fsdecode(path)  # `path` is a verb
        self.closed = False
        self._absolute = self.input if os.path.isabs(self.input) else os.path.join(os.getcwd(), self.input)
        query("info", [os.fsencode(path)], {"show": "locations"}, warns=False)  # fails as the command would

    def close(self) -> None:
        """Refuses further calls. A run holds no files between them, and its tables and streams stay usable."""
        self.closed = True

    def __enter__(self) -> Run:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<cti.Run {self.input!r}{', closed' if self.closed else ''}>"

    def _require_open(self) -> None:
        if self.closed:
            raise Error(f"{self.input} has been closed")

    def _open_path(self) -> bytes:
        """Results name the input as it was given, unless the working folder has changed since."""
        self._require_open()
        is_same = os.path.isabs(self.input) or os.path.join(os.getcwd(), self.input) == self._absolute
        return os.fsencode(self.input if is_same else self._absolute)

    def _query(self, name: str, keywords: Mapping[str, object]) -> Result:
        return query(name, [self._open_path()], keywords)

    def _stream(self, name: str, keywords: Mapping[str, object], known: Mapping[str, object], rows: int) -> Stream:
        self._require_open()
        options = _options.as_text(name, keywords, [*map(_options.option, known)])
        part = "part", f"{_job.rank()}/{_job.size()}".encode()
        # Files are opened as the rows are taken, and the working folder may change in between.
        return Stream(name, os.fsencode(self._absolute), (*options, part), rows)

    def events(self, *, batch_rows: int = BATCH_ROWS, **options: Unpack[_options.Events]) -> Stream:
        """Every record of a trace: location, time, kind, region, peer, tag and bytes.

        A trace with sampled counters also has the columns counter and value.
        It takes the selection and the filters of `profile`, and `records` keeps only some kinds, such as "send".
        In a parallel job each process gets the rows of its own share of the locations.
        """
        return self._stream("events", options, _options.Events.__annotations__, batch_rows)

    def calls(self, *, batch_rows: int = BATCH_ROWS, **options: Unpack[_options.Calls]) -> Stream:
        """Every call of a trace: location, region, start, end, depth, call, parent, inclusive, exclusive, continued.

        It takes the selection, the filters and the metric of `profile`. A call's row comes when the call ends.
        In a parallel job each process gets the rows of its own share of the locations.
        """
        return self._stream("calls", options, _options.Calls.__annotations__, batch_rows)

    @verb
    def profile(self, **options: Unpack[_options.Profile]) -> Table:
        """A row for each region."""
        return self._query("profile", options).table()

    @overload
    def tree(self, *, folded: Literal[False] = False, **options: Unpack[_options.Tree]) -> Table: ...

    @overload
    def tree(self, *, folded: Literal[True], **options: Unpack[_options.Tree]) -> str: ...

    @verb
    def tree(self, *, folded: bool = False, **options: Unpack[_options.Tree]) -> Table | str:
        """A row for each call path, or with `folded` the text that flame-graph tools read."""
        result = self._query("tree", {**options, "folded": folded})
        return result.text() if folded else result.table()

    @verb
    def comm(self, **options: Unpack[_options.Comm]) -> Table:
        """A row for each pair of ranks, or for what `show` names."""
        return self._query("comm", options).table()

    @verb
    def waits(self, **options: Unpack[_options.Waits]) -> Table:
        """A row for each pattern of waiting and region."""
        return self._query("waits", options).table()

    @verb
    def path(self, **options: Unpack[_options.Path]) -> Table:
        """The critical path, by location and region."""
        return self._query("path", options).table()

    @verb
    def efficiency(self, **options: Unpack[_options.Efficiency]) -> Table:
        """One row of efficiency factors. `cti.efficiency` takes several runs."""
        return self._query("efficiency", options).table()

    @verb
    def timeline(self, **options: Unpack[_options.Timeline]) -> Table:
        """A row for each interval, or iteration, and class of time."""
        return self._query("timeline", options).table()

    @verb
    def counters(self, **options: Unpack[_options.Counters]) -> Table:
        """A row for each sampled counter and location."""
        return self._query("counters", options).table()

    @verb
    def hist(self, **options: Unpack[_options.Hist]) -> Table:
        """A row for each region and bin."""
        return self._query("hist", options).table()

    @verb
    def cluster(self, **options: Unpack[_options.Cluster]) -> Table:
        """Each location's cluster."""
        return self._query("cluster", options).table()

    @verb
    def classify(self, **options: Unpack[_options.Classify]) -> Table:
        """Each location's time by class."""
        return self._query("classify", options).table()

    @verb
    def info(self, **options: Unpack[_options.Info]) -> Table:
        """A row for each fact, or for what `show` names."""
        return self._query("info", options).table()

    @verb
    def report(self, **options: Unpack[_options.Report]) -> Report:
        """The web page, which a notebook shows inline."""
        return self._query("report", options).report()

    @verb
    def export(self, output: PathName, **options: Unpack[_options.Export]) -> list[str]:
        """Writes the trace to a file for a timeline viewer, and returns the warnings."""
        return self._query("export", {**options, "output": os.fspath(output)}).warnings


def open(path: PathName) -> Run:
    """Opens an OTF2 or Cube file, or a folder with an OTF2 archive, TAU profiles, TAU traces or a Cube profile."""
    return Run(path)


def _paths(*runs: Run | PathName) -> list[bytes]:
    return [run._open_path() if isinstance(run, Run) else os.fsencode(run) for run in runs]


@verb
def diff(a: Run | PathName, b: Run | PathName, **options: Unpack[_options.Diff]) -> Table:
    """A row for each region of two runs. A `threshold` that is passed sets the table's verdict."""
    return query("diff", _paths(a, b), options).table()


@verb
def scaling(*runs: Run | PathName, **options: Unpack[_options.Scaling]) -> Table:
    """A row for each region and size of run."""
    return query("scaling", _paths(*runs), options).table()


@verb
def efficiency(*runs: Run | PathName, **options: Unpack[_options.Efficiency]) -> Table:
    """A row of efficiency factors for each run."""
    return query("efficiency", _paths(*runs), options).table()


@verb
def report(*runs: Run | PathName, **options: Unpack[_options.Report]) -> Report:
    """The web page of one run or of several, which a notebook shows inline."""
    return query("report", _paths(*runs), options).report()
