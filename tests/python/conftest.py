import os
import shutil
import struct

import pytest

pytest.register_assert_rewrite("support")

from support import BUILD, run  # noqa: E402


def generate(factory, program, *arguments):
    folder = factory.mktemp("input") / "trace"
    run(BUILD / program, folder, *arguments, check=True)
    return folder


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    return generate(tmp_path_factory, "examples/demo_trace", "4")


@pytest.fixture(scope="session")
def larger_demo(tmp_path_factory):
    return generate(tmp_path_factory, "examples/demo_trace", "8")


@pytest.fixture(scope="session")
def irregular(tmp_path_factory):
    """Recursion, messages and collectives at random."""
    return generate(tmp_path_factory, "tests/python/make-trace", "5", "3000", "irregular")


@pytest.fixture(scope="session")
def long(tmp_path_factory):
    """Each location has more than a stream reads ahead."""
    return generate(tmp_path_factory, "tests/python/make-trace", "4", "300000")


@pytest.fixture(scope="session")
def damaged(tmp_path_factory, demo):
    folder = shutil.copytree(demo, tmp_path_factory.mktemp("input") / "damaged")
    events = next(folder.glob("*/2.evt"))
    os.truncate(events, events.stat().st_size // 2)
    return folder


@pytest.fixture
def tau_profile(tmp_path):
    """Makes a TAU profile from a dict of names, as bytes, and their microseconds."""

    def make(times):
        lines = [b"%d templated_functions_MULTI_TIME" % len(times), b"# Name Calls Subrs Excl Incl ProfileCalls #"]
        lines += [b'"%s" 1 0 %r %r 0 GROUP="TAU_USER"' % (name, time, time) for name, time in times.items()]
        (tmp_path / "profile.0.0.0").write_bytes(b"\n".join([*lines, b"0 aggregates\n"]))
        return tmp_path

    return make


@pytest.fixture
def tau_trace(tmp_path):
    """Each of four nodes defines a region and a counter of its own, and samples that once in a call of the region."""
    for node, name in enumerate("dbca"):
        definitions = [f'1 USER 0 "{name}" EntryExit', f'2 TAUEVENT 0 "{name} size" TriggerValue']
        definitions += ['3 TRACER 0 "EV_INIT" none', '4 TRACER 0 "FLUSH_CLOSE" none']
        (tmp_path / f"events.{node}.edf").write_text("\n".join(["4 dynamic_trace_events", *definitions, ""]))
        records = [(3, 3, 100), (1, 1, 100), (2, 0, 105), (2, 7 + node, 105), (2, 0, 105), (1, -1, 110), (4, 0, 110)]
        packed = (struct.pack("<iHHqQ", event, node, 0, value, time) for event, value, time in records)
        (tmp_path / f"tautrace.{node}.0.0.trc").write_bytes(b"".join(packed))
    return tmp_path


def pytest_terminal_summary(terminalreporter):
    """The line that ./dev test counts."""
    passed, failed, errors, skipped = (
        len(terminalreporter.stats.get(outcome, [])) for outcome in ("passed", "failed", "error", "skipped")
    )
    terminalreporter.write_line(f"cases: {passed} passed, {failed + errors} failed, {skipped} skipped")
