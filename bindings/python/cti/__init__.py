"""Traces and profiles of parallel programs as tables, by the engine of the cti command.

>>> run = cti.open("trace/")
>>> run.profile(top=10)
>>> run.events(locations="0-3").to_pandas()
"""

from cti._errors import Error, InputWarning, UsageError
from cti._job import gather, rank, size
from cti._native import version as __version__
from cti._report import Report
from cti._run import Run, diff, efficiency, open, report, scaling
from cti._stream import Stream
from cti._table import Table

__all__ = [
    "Error",
    "InputWarning",
    "Report",
    "Run",
    "Stream",
    "Table",
    "UsageError",
    "__version__",
    "diff",
    "efficiency",
    "gather",
    "open",
    "rank",
    "report",
    "scaling",
    "size",
]
