"""No order of calls crashes or hangs the interpreter, and threads and Ctrl-C work."""

import concurrent.futures
import gc
import itertools
import os
import signal
import threading

import pytest
from support import script

import cti

STEPS = {
    "close": lambda held: held["run"].close() if "run" in held else None,
    "drop the run": lambda held: held.pop("run"),
    "drop the stream": lambda held: held.pop("stream"),
    "drop the table": lambda held: held.pop("table"),
    "advance": lambda held: held["seen"].append(next(held["iterator"])),
}


def test_objects_outlive_each_other_in_any_order(demo):
    times = cti.open(demo).events(ranks=0).read_all()["time"]
    calls = cti.open(demo).profile(ranks=0)["calls"]
    for order in itertools.permutations(STEPS.values()):
        run = cti.open(demo)
        held = {"run": run, "stream": run.events(ranks=0, batch_rows=10), "table": run.profile(ranks=0), "seen": []}
        held["iterator"], rows, capsule = iter(held["stream"]), iter(held["table"]), held["table"].__arrow_c_stream__()
        del run
        for step in order:
            step(held)
        batches = [*held["seen"], next(held["iterator"])]
        del held, capsule
        assert [time for batch in batches for time in batch["time"]] == times[:20]
        assert [row["calls"] for row in rows] == calls


def test_a_closed_run_refuses_calls(demo):
    with cti.open(demo) as run:
        events = run.events()
    run.close()
    for call in (run.profile, run.events, lambda: cti.diff(run, demo)):
        with pytest.raises(cti.Error, match="has been closed"):
            call()
    assert len(events.read_all()) > 0


def test_an_abandoned_iteration_frees_its_files(long):
    events = cti.open(long).events(batch_rows=10)
    before = os.listdir("/proc/self/fd")
    for _ in range(10):
        assert len(next(iter(events))) == 10
        events.__arrow_c_stream__()
    gc.collect()
    assert len(os.listdir("/proc/self/fd")) <= len(before)


ENDINGS = {
    "an open iterator": "iterator = iter(run.events()); next(iterator)",
    "a cycle": "cycle = [iter(run.calls()), run.profile().__arrow_c_stream__()]; cycle.append(cycle); next(cycle[0])",
    "a capsule": "capsule = run.events().__arrow_c_stream__()",
    "daemon threads": """
started = threading.Barrier(3)
def repeat(read):
    read(); started.wait()
    while True: read()
for read in (run.tree, run.events().read_all): threading.Thread(target=repeat, args=[read], daemon=True).start()
started.wait()
""",
    "a fork": """
iterator = iter(run.events()); next(iterator)
if os.fork() == 0:
    try: next(iterator)
    except RuntimeError: sys.exit(len(run.profile()) == 0)
    sys.exit(1)
sys.exit(os.wait()[1] != 0)
""",
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_the_interpreter_ends_well_with(ending, long):
    done = script("import cti, os, sys, threading; run = cti.open(sys.argv[1])\n" + ENDINGS[ending], long)
    assert done.returncode == 0, done.stderr


def test_a_fork_during_another_threads_call_leaves_the_child_able_to_read(demo, tmp_path):
    """The export cannot end before the pipe is drained, which waits for the fork to begin."""
    code = """
import cti, os, signal, sys, threading
run = cti.open(sys.argv[1])
threading.Thread(target=run.export, args=[sys.argv[2]]).start()
pipe = open(sys.argv[2], "rb")
os.register_at_fork(before=threading.Thread(target=pipe.read).start)
if os.fork() == 0:
    signal.alarm(60)
    os._exit(len(run.profile()) == 0)
sys.exit(os.wait()[1] != 0)
"""
    os.mkfifo(tmp_path / "pipe")
    done = script(code, demo, tmp_path / "pipe")
    assert done.returncode == 0, done.stderr


def test_threads_keep_their_options_apart(demo):
    run = cti.open(demo)
    reads = [
        lambda: list(run.profile(per_location=True, locations=1)),
        lambda: list(run.profile(unit="ticks", include="MPI")),
        lambda: list(run.profile()),
        lambda: run.calls(to="50ms").read_all()["end"],
    ]
    expected = [read() for read in reads]
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda read: read(), reads * 10)) == expected * 10


@pytest.fixture
def interrupted():
    """Is set when SIGINT's handler has run."""
    event = threading.Event()

    def handle(*_):
        event.set()
        raise KeyboardInterrupt

    earlier = [signal.signal(number, handle) for number in (signal.SIGINT, signal.SIGPROF)]
    yield event
    signal.setitimer(signal.ITIMER_PROF, 0)
    for number, handler in zip((signal.SIGINT, signal.SIGPROF), earlier):
        signal.signal(number, handler)


def test_ctrl_c_stops_a_verb_and_other_threads_run_meanwhile(long, tmp_path, interrupted):
    """The export cannot end before the pipe is drained, which waits for the handler."""

    def drain():
        with open(tmp_path / "pipe", "rb") as pipe:
            pipe.read(1)
            os.kill(os.getpid(), signal.SIGINT)
            return interrupted.wait(60), len(pipe.read())

    os.mkfifo(tmp_path / "pipe")
    run = cti.open(long)
    with concurrent.futures.ThreadPoolExecutor(1) as pool:
        drained = pool.submit(drain)
        with pytest.raises(KeyboardInterrupt):
            run.export(tmp_path / "pipe", format="json", no_matching=True, jobs=1)
    handled, size = drained.result()
    assert handled and size < 30e6  # of over 60 MB
    assert len(run.profile()) > 0


def test_a_signal_stops_a_stream_in_mid_batch(long, interrupted):
    """The timer counts CPU time, of which the slow decoder needs many times more."""
    cursor = cti._native.Cursor("events", os.fsencode(long), (("decoder", b"libotf2"), ("jobs", b"1")))
    with pytest.raises(KeyboardInterrupt):
        signal.setitimer(signal.ITIMER_PROF, 0.005)
        cursor.take(10**9)
    with pytest.raises(cti.Error, match="interrupted"):
        cursor.take(1)
