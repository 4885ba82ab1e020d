"""The keywords of each verb. The types are for editors and type checkers, since the library checks the values."""

from __future__ import annotations

import os
import reprlib
from collections.abc import Collection, Iterable, Mapping, Set
from numbers import Number
from typing import Literal, TypedDict

from cti._errors import UsageError

# The options that take several values: by being repeated, and as one list with commas.
_PATTERNS = {"exclude", "include"}
_LISTS = {"kind", "locations", "metric", "ranks", "records"}


def keyword(name: str) -> str:
    return "from_" if name == "from" else name.replace("-", "_")


def option(key: str) -> str:
    return key.rstrip("_").replace("_", "-")


def as_text(function: str, keywords: Mapping[str, object], known: Collection[str]) -> tuple[tuple[str, bytes], ...]:
    """Spells keywords as the command's options, in an order that is alike in every process.

    None and False leave one out.
    """
    options = []
    for key, value in sorted(keywords.items()):
        name = option(key)
        if name not in known:
            raise TypeError(f"{function}() has no option {key!r}; it takes {', '.join(map(keyword, known))}")
        if name in _PATTERNS | _LISTS and isinstance(value, Iterable) and not isinstance(value, (str, bytes)):
            texts = [_encode(function, key, each) for each in value]
            if isinstance(value, Set):
                texts.sort()
            if name == "include" and not texts:
                raise UsageError("--include: expected at least one pattern, or None for all regions")
            options += [(name, b",".join(texts))] if name in _LISTS else [(name, text) for text in texts]
        elif value is not None and value is not False:
            options.append((name, _encode(function, key, value)))
    return tuple(options)


def _encode(function: str, key: str, value: object) -> bytes:
    if isinstance(value, (str, bytes, os.PathLike)):
        return os.fsencode(value)
    # The text of any other object, such as a compiled pattern, could pass for a pattern that matches nothing.
    if isinstance(value, Number) and key not in _PATTERNS:
        return str(value).lower().encode()  # which makes True "true"
    raise TypeError(f"{function}() cannot take {reprlib.repr(value)} for {key!r}")


# What verbs share


class Selection(TypedDict, total=False):
    ranks: str | int | Iterable[str | int] | None
    locations: str | int | Iterable[str | int] | None
    kind: str | Iterable[str] | None
    from_: str | float | None
    to: str | float | None
    no_startup: bool
    within: str | None
    unit: Literal["s", "ms", "us", "ns", "ticks"] | None
    decoder: Literal["auto", "native", "libotf2"] | None
    jobs: int | None
    strict: bool


class Filter(TypedDict, total=False):
    include: str | Iterable[str] | None
    exclude: str | Iterable[str] | None


class Metric(TypedDict, total=False):
    metric: str | Iterable[str] | None


class Top(TypedDict, total=False):
    top: int | None


class Clocks(TypedDict, total=False):
    no_align: bool


class Sizes(TypedDict, total=False):
    weak: bool
    size: str | None


# Each verb's own


class Profile(Selection, Filter, Metric, Top, total=False):
    per_location: bool
    per_rank: bool
    per_node: bool
    streams: bool
    user_events: bool
    sort: Literal["exclusive", "inclusive", "calls", "region", "mean", "max", "imbalance"] | None


class Tree(Selection, Filter, Metric, Top, total=False):
    threshold: float | None
    depth: int | None
    max_paths: int | None


class Comm(Selection, Metric, Top, total=False):
    show: Literal["pairs", "sizes", "collectives", "rma", "copies", "calls"] | None


class Waits(Selection, Filter, Top, Clocks, total=False):
    causes: bool
    per_location: bool
    call_paths: bool


class Path(Selection, Filter, Top, Clocks, total=False):
    pass


class Efficiency(Selection, Clocks, total=False):
    pass


class Timeline(Selection, Filter, Metric, Top, Clocks, total=False):
    bins: int | None
    iterations: str | None
    with_gaps: bool
    rows: int | None


class Counters(Selection, Filter, Top, Clocks, total=False):
    per_location: bool
    bins: int | None


class Hist(Selection, Filter, Metric, Top, total=False):
    bins: int | None
    keep: float | None


class Cluster(Selection, Filter, Metric, total=False):
    clusters: int | None
    iterations: int | None


class Classify(Selection, Filter, Metric, Top, total=False):
    pass


class Diff(Selection, Filter, Metric, Top, total=False):
    by: Literal["mean", "max", "sum"] | None
    inclusive: bool
    threshold: float | None
    min_share: float | None
    gate: Literal["regions", "total", "wall"] | None


class Scaling(Selection, Filter, Metric, Top, Sizes, total=False):
    by: Literal["mean", "max"] | None
    inclusive: bool


class Report(Selection, Filter, Metric, Clocks, Sizes, total=False):
    no_matching: bool


class Export(Selection, Filter, Metric, Clocks, total=False):
    format: str | None
    flows: int | None
    no_matching: bool


class Info(Selection, Metric, total=False):
    show: Literal["summary", "locations", "metadata"] | None


class Events(Selection, Filter, total=False):
    records: str | Iterable[str] | None


class Calls(Selection, Filter, total=False):
    metric: str | None
