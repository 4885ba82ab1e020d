"""events() and calls(), against libotf2 and the command's sums."""

import collections
import re
import shutil

import pytest
from support import run, script, shared_inputs

import cti

KINDS = {
    "ENTER": "enter",
    "LEAVE": "leave",
    "MPI_SEND": "send",
    "MPI_ISEND": "send",
    "MPI_RECV": "receive",
    "MPI_IRECV": "receive",
    "MPI_ISEND_COMPLETE": "send_complete",
    "MPI_IRECV_REQUEST": "receive_posted",
    "MPI_COLLECTIVE_BEGIN": "collective_begin",
    "MPI_COLLECTIVE_END": "collective",
}


def printed_by_otf2(folder):
    assert shutil.which("otf2-print"), "this test needs otf2-tools"
    text = run("otf2-print", next(folder.glob("*.otf2")), text=True, check=True).stdout
    records = re.findall(r"^([A-Z_]+) +(\d+) +(\d+) *(.*)", text, re.M)
    origin = min(int(time) for _, _, time, _ in records)
    stack = []
    for kind, location, time, rest in sorted(records, key=lambda record: int(record[1])):
        numbers = {key: int(value) for key, value in re.findall(r"(\w+): (\d+)", rest)}
        if kind == "ENTER":
            stack.append(rest.split('"')[1])
        yield {
            "location": location,
            "time": int(time) - origin,
            "kind": KINDS[kind],
            "region": stack.pop() if kind == "LEAVE" else stack[-1],
            "peer": numbers.get("Receiver", numbers.get("Sender")),
            "tag": numbers.get("Tag"),
            "bytes": numbers.get("Length", numbers.get("Sent")),
        }


def test_events_are_those_that_libotf2_prints(demo):
    assert list(cti.open(demo).events(unit="ticks").read_all()) == list(printed_by_otf2(demo))


def test_a_sample_of_a_counter_is_a_row(tau_trace):
    events = cti.open(tau_trace).events(unit="ticks", locations=1).read_all()
    assert [[row[name] for name in ("time", "kind", "region", "counter", "value")] for row in events] == [
        [0, "enter", "b", None, None],
        [5, "counter", "b", "b size", 8],
        [10, "leave", "b", None, None],
    ]


def test_the_columns_of_samples_come_where_there_are_any_or_they_are_asked_for(demo, tau_trace):
    assert cti.open(tau_trace).events(records="send").columns[-1] == cti.open(demo).events().columns[-1] == "bytes"
    asked = cti.open(demo).events(records="send,counter").read_all()
    assert set(asked["counter"]) == set(asked["value"]) == {None}


@pytest.mark.parametrize("jobs", [1, 2, 3])
def test_categories_are_sorted_whichever_thread_meets_them_first(jobs, tau_trace):
    for batch in cti.open(tau_trace).events(jobs=jobs, batch_rows=3):
        assert list(batch.to_pandas().region.cat.categories) == list("abcd")
        assert list(batch.to_pandas().counter.cat.categories) == [f"{name} size" for name in "abcd"]


def test_an_iteration_survives_a_change_of_folder(long, monkeypatch):
    monkeypatch.chdir(long.parent)
    events = cti.open(long.name).events(jobs=1)
    batches = iter(events)
    next(batches)
    monkeypatch.chdir("/")
    assert list(batches)[-1]["location"][-1] == "3" and not events.partial


def test_times_are_in_the_unit(demo):
    times = {unit: cti.open(demo).events(unit=unit).read_all()["time"] for unit in (None, "ms", "ticks")}
    assert times[None] == pytest.approx([ticks / 1e9 for ticks in times["ticks"]], rel=1e-15)
    assert times["ms"] == pytest.approx([ticks / 1e6 for ticks in times["ticks"]], rel=1e-15)


def test_calls_are_what_enters_and_leaves_make(irregular):
    trace = cti.open(irregular)
    expected, stack, begun = [], [], collections.Counter()
    for event in trace.events(unit="ticks", records=["enter", "leave"]).read_all():
        location = event["location"]
        if event["kind"] == "enter":
            parent = stack[-1]["call"] if stack else None
            stack.append({"start": event["time"], "depth": len(stack), "call": begun[location], "parent": parent})
            begun[location] += 1
        else:
            expected.append({"location": location, "region": event["region"], "end": event["time"], **stack.pop()})
    assert [{key: call[key] for key in expected[0]} for call in trace.calls(unit="ticks").read_all()] == expected


def assert_calls_add_up_to_the_profile(trace, **options):
    sums = collections.defaultdict(lambda: [0, 0])
    calls = trace.calls(unit="ticks", **options).read_all()
    for *key, continued, exclusive in zip(*(calls[name] for name in ("location", "region", "continued", "exclusive"))):
        sums[tuple(key)][0] += not continued
        sums[tuple(key)][1] += exclusive
    rows = trace.profile(per_location=True, unit="ticks", **options)
    expected = {(row["location"], row["region"]): [row["calls"], row["exclusive"]] for row in rows}
    assert {key: own for key, own in sums.items() if any(own)} == {
        key: own for key, own in expected.items() if any(own)
    }


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"from_": "100ms", "to": "300ms"},
        {"ranks": "1,3"},
        {"include": "halo", "exclude": "^pack"},
        {"no_startup": True},
        {"within": "exchange_halos"},
        {"decoder": "libotf2"},
    ],
    ids=str,
)
def test_selected_calls_add_up_to_the_profile(options, demo):
    assert_calls_add_up_to_the_profile(cti.open(demo), **options)


@pytest.mark.parametrize("path", shared_inputs())
def test_real_calls_sends_and_samples_add_up(path):
    trace = cti.open(path)
    if not (path.suffix == ".otf2" or any(path.glob("*.edf"))):
        with pytest.raises(cti.Error, match="needs a trace"):
            trace.calls()
        return
    assert_calls_add_up_to_the_profile(trace)
    sends = trace.events(records="send,remote_send").read_all()
    pairs = trace.comm()
    assert (len(sends), sum(sends["bytes"])) == (sum(pairs["messages"]), sum(pairs["bytes"]))
    values, counters = trace.events(records="counter").read_all()["value"], trace.counters()
    assert len(values) == sum(counters["samples"])
    assert sum(values) == pytest.approx(sum(row["samples"] * row["mean"] for row in counters))


def test_a_filter_keeps_the_records_of_its_regions(demo):
    trace = cti.open(demo)
    expected = [event for event in trace.events().read_all() if event["region"].startswith("MPI_")]
    assert list(trace.events(include="^MPI_").read_all()) == expected


@pytest.mark.parametrize("jobs, rows", [(1, 7), (2, 1000), (3, 10**9), (8, 4096)])
def test_rows_are_the_same_in_any_batches_on_any_threads(jobs, rows, irregular):
    trace = cti.open(irregular)
    batches = list(trace.calls(jobs=jobs, batch_rows=rows))
    assert all(len(batch) == rows for batch in batches[:-1]) and 0 < len(batches[-1]) <= rows
    assert [end for batch in batches for end in batch["end"]] == trace.calls(jobs=1).read_all()["end"]


def test_a_last_batch_that_is_full_still_ends_with_the_warnings(damaged):
    count = len(cti.open(damaged).events().read_all())
    events = cti.open(damaged).events(batch_rows=count)
    assert [len(batch) for batch in events] == [count]
    assert events.partial and events.warnings


def test_streaming_holds_little(long):
    code = """
import cti, re, sys
peak = lambda: int(re.search(r"VmHWM:\\s+(\\d+)", open("/proc/self/status").read())[1]) * 1024
events = cti.open(sys.argv[1]).events(jobs=2)
before = peak()
print(sum(len(batch) for _ in range(5) for batch in events), peak() - before)
"""
    rows, grown = map(int, script(code, long, check=True).stdout.split())
    assert rows > 5_000_000 and grown < 30e6  # one pass has 43 MB of rows
