"""pyarrow, Polars and DuckDB take tables and streams as they are."""

import decimal
import gc

import duckdb
import polars
import pyarrow
import pytest
from support import script, shared_inputs

import cti


def by_pyarrow(source):
    table = pyarrow.table(source)
    table.validate(full=True)
    return table.to_pylist()


def by_polars(source):
    return polars.DataFrame(source).to_dicts()


def by_duckdb(source):
    result = duckdb.sql("select * from source")
    return [dict(zip(result.columns, row)) for row in result.fetchall()]


every_reader = pytest.mark.parametrize("read", [by_pyarrow, by_polars, by_duckdb])


@every_reader
@pytest.mark.parametrize("verb", ["profile", "tree", "comm", "waits", "counters", "efficiency", "info"])
def test_a_table(read, verb, demo):
    table = getattr(cti.open(demo), verb)()
    assert read(table) == read(table) == list(table)


@every_reader
@pytest.mark.parametrize("method", ["events", "calls"])
@pytest.mark.parametrize("options", [{"batch_rows": 1001}, {"unit": "ticks"}, {"include": "nothing"}], ids=str)
def test_a_stream(read, method, options, irregular):
    stream = getattr(cti.open(irregular), method)(**options)
    assert read(stream) == list(stream.read_all())


@every_reader
def test_samples_of_counters(read, tau_trace):
    events = cti.open(tau_trace).events(batch_rows=5)
    assert read(events) == list(events.read_all())


@pytest.mark.parametrize("path", shared_inputs())
def test_tables_of_real_inputs_are_valid(path):
    run = cti.open(path)
    tables = [run.profile(unit="ticks"), run.tree()]
    if path.suffix == ".otf2":
        tables += [run.events(), run.calls()]
    for table in tables:
        pyarrow.table(table).validate(full=True)


@every_reader
def test_awkward_names_and_huge_sums(read, tau_profile):
    folder = tau_profile({b"bad\xff\xed\xa0\x80": 2.0**63, b"caf\xc3\xa9": 1})
    rows = read(cti.open(folder).profile(unit="ticks"))
    assert [row["region"] for row in rows] == ["bad\\xFF\\xED\\xA0\\x80", "café"]
    assert rows[0]["exclusive"] == decimal.Decimal(2**63)


def test_names_are_one_dictionary_and_nothing_is_copied(demo):
    events = cti.open(demo).events(batch_rows=1000)
    assert pyarrow.schema(events).field("region").type == pyarrow.dictionary(pyarrow.int32(), pyarrow.string())
    assert len({chunk.dictionary.buffers()[2].address for chunk in pyarrow.table(events)["region"].chunks}) == 1
    table = events.read_all()
    first, second = (pyarrow.table(table)["time"].chunk(0) for _ in range(2))
    assert first.buffers()[1].address == second.buffers()[1].address


def test_a_column_and_a_reader_outlive_all_else(demo):
    run = cti.open(demo)
    expected = run.profile()["region"], len(run.events().read_all())
    column = pyarrow.table(run.profile())["region"]
    reader = pyarrow.RecordBatchReader.from_stream(run.events(batch_rows=100))
    run.close()
    del run
    gc.collect()
    assert (column.to_pylist(), reader.read_all().num_rows) == expected


def test_a_requested_schema_must_have_the_same_columns(demo):
    table = cti.open(demo).comm()
    assert pyarrow.table(table, schema=pyarrow.schema(table)).num_rows == len(table)
    with pytest.raises(ValueError, match="has 1 columns"):
        table.__arrow_c_stream__(pyarrow.schema([("one", pyarrow.int8())]).__arrow_c_schema__())


@every_reader
def test_damage_reaches_the_user_through_a_reader(read, damaged):
    events = cti.open(damaged).events()
    with pytest.warns(cti.InputWarning) as caught:
        read(events)
    assert events.partial and events.warnings == [str(each.message) for each in caught]
    with pytest.raises(Exception, match="--strict forbids"):
        read(cti.open(damaged).events(strict=True))


def test_duckdb_reduces_on_its_own_threads_and_can_stop_early(long):
    events = cti.open(long).events(batch_rows=5000)
    assert duckdb.sql("select count(*) from events").fetchone() == (sum(map(len, events)),)
    assert len(duckdb.sql("select * from events limit 3").fetchall()) == 3


def test_ctrl_c_stops_a_reader(long):
    code = """
import cti, pyarrow, signal, sys
pyarrow.table(cti.open(sys.argv[1]).comm())
events = cti.open(sys.argv[1]).events(decoder="libotf2")
signal.signal(signal.SIGPROF, signal.default_int_handler)
signal.setitimer(signal.ITIMER_PROF, 0.02)
pyarrow.table(events)
"""
    assert script(code, long).stderr.splitlines()[-1].endswith("Error: interrupted by Ctrl-C")


def test_the_interpreter_ends_well_while_readers_hold_streams(long):
    code = """
import cti, duckdb, pyarrow, sys
events = cti.open(sys.argv[1]).events(batch_rows=1000)
reader = pyarrow.RecordBatchReader.from_stream(events)
batch = reader.read_next_batch()
row = duckdb.connect().execute("select * from events").fetchone()
"""
    done = script(code, long)
    assert done.returncode == 0, done.stderr
