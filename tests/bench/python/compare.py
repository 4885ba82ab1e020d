"""Times the Python package beside python3-otf2 and the command:  compare.py CTI MAKE-TRACE [load|stream|profile...]

Each measurement runs in an interpreter of its own, after its imports. The traces are made under TMPDIR.
"""

from __future__ import annotations

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

LOCATIONS = 16
RUNS = 5


def load_with_cti(anchor: str) -> Any:
    import cti

    return cti.open(anchor).events().to_pandas()


def load_with_otf2(anchor: str) -> Any:
    """The same columns and types. Its rows are in order of time, and are left so."""
    import otf2
    import pandas
    from otf2.events import Enter, Leave

    rows = []
    with otf2.reader.open(anchor) as trace:
        clock = trace.definitions.clock_properties
        states = {location: (str(location._ref), [None]) for location in trace.definitions.locations}
        for location, event in trace.events:
            name, stack = states[location]
            seconds = (event.time - clock.global_offset) / clock.timer_resolution
            if type(event) is Enter:
                stack.append(event.region.name)
                rows.append((name, seconds, "enter", stack[-1], None, None, None))
            elif type(event) is Leave:
                rows.append((name, seconds, "leave", stack.pop(), None, None, None))
            else:  # these traces have no other kind
                rows.append((name, seconds, "send", stack[-1], event.receiver, event.msg_tag, event.msg_length))
    frame = pandas.DataFrame(rows, columns=["location", "time", "kind", "region", "peer", "tag", "bytes"])
    names = dict.fromkeys(["location", "kind", "region"], "category")
    return frame.astype({**names, "peer": "Int32", "tag": "UInt32", "bytes": "UInt64"})


def stream_events(anchor: str) -> int:
    import cti

    return sum(len(batch) for batch in cti.open(anchor).events())


def stream_through_pandas(anchor: str) -> int:
    import cti

    return sum(int(batch.to_pandas()["kind"].value_counts().sum()) for batch in cti.open(anchor).events())


def stream_calls(anchor: str) -> int:
    import cti

    return sum(len(batch) for batch in cti.open(anchor).calls())


def profile(anchor: str) -> int:
    import cti

    return len(cti.open(anchor).profile())


class Figures(NamedTuple):
    seconds: float
    peak_mb: float
    rows: int
    bytes_sent: int = 0


def measure_here(function: str, anchor: str, modules: list[str]) -> Figures:
    for module in modules:
        __import__(module)
    start = time.perf_counter()
    result = globals()[function](anchor)
    seconds = time.perf_counter() - start
    peak_mb = int(re.findall(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[0]) * 1024 / 1e6
    if isinstance(result, int):
        return Figures(seconds, peak_mb, result)
    return Figures(seconds, peak_mb, len(result), int(result["bytes"].sum()))


def measure(function: str, anchor: str, *modules: str) -> Figures:
    return Figures(
        *json.loads(subprocess.check_output([sys.executable, __file__, "--here", function, anchor, *modules]))
    )


def show(label: str, runs: list[Figures]) -> Figures:
    median = sorted(runs)[len(runs) // 2]
    print(f"  {label:38} {median.seconds:8.3f} s {median.peak_mb:7.0f} MB {median.rows:12,} rows", flush=True)
    return median


def compare_loading(anchor: str) -> None:
    own = show("events().to_pandas()", [measure("load_with_cti", anchor, "cti", "pandas") for _ in range(RUNS)])
    peer = show("python3-otf2, once", [measure("load_with_otf2", anchor, "otf2", "pandas")])
    assert (own.rows, own.bytes_sent) == (peer.rows, peer.bytes_sent), "the frames differ"
    print(f"  {peer.seconds / own.seconds:.0f} times as fast; the target is 100")


def compare_streaming(anchor: str) -> None:
    show("events()", [measure("stream_events", anchor, "cti") for _ in range(3)])
    show("events(), each batch through pandas", [measure("stream_through_pandas", anchor, "cti", "pandas")])
    show("calls()", [measure("stream_calls", anchor, "cti") for _ in range(3)])
    print("  the target is under 200 MB, with the interpreter")


def compare_profile(command: str, anchor: str) -> None:
    own, printed = [], []
    for _ in range(2 * RUNS + 1):
        own.append(measure("profile", anchor, "cti"))
        start = time.perf_counter()
        subprocess.run([command, "profile", "--format=csv", anchor], stdout=subprocess.DEVNULL, check=True)
        printed.append(time.perf_counter() - start)
    ratio = show("open() and profile()", own).seconds / statistics.median(printed)
    print(f"  {'cti profile':38} {statistics.median(printed):8.3f} s\n  {ratio:.2f} times as long; the target is 1.2")


def main(command: str, make_trace: str, *chosen: str) -> None:
    def trace(name: str, events: int) -> str:
        print(f"\n{events:,} events on {LOCATIONS} locations", flush=True)
        subprocess.run([make_trace, f"{folder}/{name}", str(LOCATIONS), str(events // LOCATIONS)], check=True)
        os.sync()  # or writing back would compete with the runs
        return f"{folder}/{name}/traces.otf2"

    parts = set(chosen or ["load", "stream", "profile"])
    print("Medians on a warm cache and all cores, with the process's peak memory.")
    with tempfile.TemporaryDirectory(prefix="cti-bench-") as folder:
        if "load" in parts:
            compare_loading(trace("short", 3_000_000))
        anchor = trace("long", 32_000_000) if parts - {"load"} else ""
        if "stream" in parts:
            compare_streaming(anchor)
        if "profile" in parts:
            compare_profile(command, anchor)


if __name__ == "__main__":
    if sys.argv[1] == "--here":
        print(json.dumps(measure_here(sys.argv[2], sys.argv[3], sys.argv[4:])))
    else:
        main(*sys.argv[1:])
