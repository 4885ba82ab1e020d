"""to_pandas(). These run on Debian's pandas with no pyarrow, and on conda-forge's."""

import pandas
import pytest

import cti


def assert_same(frame, table):
    assert list(frame.columns) == table.columns
    for name in table.columns:
        assert [None if pandas.isna(value) else value for value in frame[name].tolist()] == table[name], name


@pytest.mark.parametrize("verb", ["profile", "tree", "comm", "waits", "efficiency", "timeline", "info"])
def test_a_table(verb, demo):
    table = getattr(cti.open(demo), verb)()
    assert_same(table.to_pandas(), table)


@pytest.mark.parametrize("method", ["events", "calls"])
@pytest.mark.parametrize("options", [{}, {"unit": "ticks"}, {"include": "nothing"}], ids=str)
def test_a_stream(method, options, irregular):
    stream = getattr(cti.open(irregular), method)(**options)
    assert_same(stream.to_pandas(), stream.read_all())


def test_names_are_categories_and_integers_stay_whole(demo):
    types = [str(each) for each in cti.open(demo).events().to_pandas().dtypes]
    assert types == ["category", "float64", "category", "category", "Int32", "UInt32", "UInt64"]


def test_a_column_with_no_values_has_its_type(demo):
    trace = cti.open(demo)
    assert cti.diff(trace, trace, include="nothing").to_pandas().over_threshold.dtype == bool
    assert trace.profile(include="nothing").to_pandas().uneven.dtype == bool


def test_batches_concatenate_to_the_whole(demo):
    events = cti.open(demo).events(from_="1s", to="1.1s", batch_rows=100)
    joined = pandas.concat([batch.to_pandas() for batch in events], ignore_index=True)
    assert len(joined) > 300
    pandas.testing.assert_frame_equal(joined, events.to_pandas())


def test_a_frame_can_be_changed_and_its_table_stays(demo):
    table = cti.open(demo).calls().read_all()
    for frame in (table.to_pandas(), cti.open(demo).calls().to_pandas()):
        frame.loc[0, ["end", "parent"]] = -1
        assert frame["end"][0] == frame["parent"][0] == -1
    assert table["end"][0] > 0 and table["parent"][0] >= 0


def test_a_sum_past_64_bits_is_exact(tau_profile):
    folder = tau_profile({b"solve": 2.0**63})
    (folder / "profile.1.0.0").write_bytes((folder / "profile.0.0.0").read_bytes())
    table = cti.open(folder).profile(unit="ticks")
    assert table["exclusive"] == table.to_pandas()["exclusive"].tolist() == [2**64]
    assert isinstance(table["exclusive"][0], int)
