"""The package has every verb and option of the command, and gives the same results."""

import functools
import inspect
import re

import pytest
from support import CTI, as_flags, as_text, assert_equals_csv, options_of, run, shared_inputs, verbs

import cti

WRITES_A_FILE = {"export", "report"}
TAKES_TWO = {"diff", "scaling"}
LEFT_TO_THE_COMMAND = {"backend", "format", "output"}

# For options that do not list their choices. The others get a small number.
VALUES = {
    "exclude": "^MPI_",
    "from_": "100ms",
    "include": "halo",
    "locations": "1-2",
    "metric": "time",
    "to": "0.3",
    "within": "time_step",
    "REGION": "time_step",
}


opened = functools.cache(cti.open)


def function_for(verb):
    return getattr(cti.Run, verb, None) or getattr(cti, verb)


def values_for(key, placeholder):
    if not placeholder:
        return [True]
    return placeholder.split("|") if "|" in placeholder else [VALUES.get(key) or VALUES.get(placeholder, 2)]


def assert_agrees(verb, paths, options):
    """Whether the command succeeds, warns or fails, the package does the same."""
    is_text = verb == "report" or "folded" in options
    printed = run(CTI, verb, "-j1", *([] if is_text else ["--format=csv"]), *as_flags(options), *paths)
    messages = [line[len("cti: ") :] for line in as_text(printed.stderr).splitlines() if line.startswith("cti: ")]
    warnings = [text[len("warning: ") :] for text in messages if text.startswith("warning: ")]
    try:
        runs = [opened(path) for path in paths]
        result = (function_for(verb) if len(runs) == 1 else getattr(cti, verb))(*runs, **options)
    except cti.Error as error:
        assert (printed.returncode, messages[-1]) == (2 if isinstance(error, cti.UsageError) else 1, str(error))
        return False
    if "folded" in options:
        assert result == printed.stdout.decode(errors="backslashreplace")
        return True
    if verb == "report":
        assert result.html == printed.stdout.decode()
    else:
        assert_equals_csv(result, printed.stdout)
    assert result.warnings == warnings
    verdict = getattr(result, "verdict", None)
    assert printed.returncode == (1 if verdict else 3 if result.partial else 0)
    assert not verdict or verdict == messages[-1]
    return True


def test_the_help_is_understood():
    assert {"profile", "diff", "report", "timeline"} <= set(verbs())
    assert {"per_location": "", "top": "N", "from_": "TIME"}.items() <= options_of("profile").items()


@pytest.mark.parametrize("verb", verbs())
def test_every_option_has_a_type_and_is_in_the_docstring(verb):
    function = function_for(verb)
    parameters = inspect.signature(function).parameters
    typed = getattr(cti._options, re.fullmatch(r"Unpack\[_options\.(\w+)\]", parameters["options"].annotation)[1])
    keywords = set(typed.__annotations__) | (set(parameters) & {"folded", "output"})
    assert keywords - LEFT_TO_THE_COMMAND == set(options_of(verb)) - LEFT_TO_THE_COMMAND
    assert all(f"    {key}: " in function.__doc__ for key in keywords)
    for key, hint in typed.__annotations__.items():
        if hint.__forward_arg__.startswith("Literal"):
            assert set(re.findall(r"['\"](\w+)['\"]", hint.__forward_arg__)) == set(options_of(verb)[key].split("|"))


def test_streams_take_the_whole_selection():
    selection = set(options_of("export")) & set(options_of("comm")) - LEFT_TO_THE_COMMAND
    assert selection <= set(cti._options.Calls.__annotations__)
    assert selection - {"metric"} <= set(cti._options.Events.__annotations__)


@pytest.mark.parametrize("verb", sorted(set(verbs()) - {"export"}))
def test_every_option_does_what_the_commands_does(verb, demo, larger_demo):
    paths = [demo, larger_demo] if verb in TAKES_TWO else [demo]
    for key, placeholder in options_of(verb).items():
        for value in [] if key in LEFT_TO_THE_COMMAND else values_for(key, placeholder):
            assert_agrees(verb, paths, {key: value})
    assert assert_agrees(verb, paths, {}), "and no option outlasts its call"


@pytest.mark.parametrize("verb", ["efficiency", "report"])
def test_several_runs(verb, demo, larger_demo):
    assert assert_agrees(verb, [demo, larger_demo], {})


OTHER_TABLES = {
    "profile": [{"per_location": True, "unit": "ticks"}, {"user_events": True}],
    "waits": [{"causes": True}],
    "info": [{"show": "locations"}, {"show": "metadata"}],
}


@pytest.mark.parametrize("path", shared_inputs())
def test_every_table_of_a_real_input_equals_the_csv(path):
    for verb in sorted(set(verbs()) - WRITES_A_FILE):
        for options in [{}, *OTHER_TABLES.get(verb, [])]:
            assert_agrees(verb, [path] * (2 if verb in TAKES_TWO else 1), options)


@pytest.mark.parametrize("format", options_of("export")["format"].split("|"))
def test_export_writes_the_commands_file(format, demo, tmp_path):
    assert cti.open(demo).export(tmp_path / "out", format=format, locations=[0, 1]) == []
    assert (tmp_path / "out").read_bytes() == run(CTI, "export", "--format", format, "--locations=0,1", demo).stdout


def test_export_spares_the_input_and_an_earlier_file(demo, tmp_path):
    with pytest.raises(cti.Error, match="would overwrite"):
        cti.open(demo).export(next(demo.glob("*.otf2")))
    (tmp_path / "out").write_text("earlier")
    with pytest.raises(cti.Error):
        cti.open(demo).export(tmp_path / "out", locations=99)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_values_may_be_lists_ranges_and_numbers(demo):
    own = cti.open(demo).profile(locations=range(1, 3), include=["^MPI_All", "flux"], from_=0.1, top=0, kind=None)
    flags = ["--locations=1-2", "--include=^MPI_All", "--include=flux", "--from=0.1", "--format=csv"]
    assert len(own) > 1
    assert_equals_csv(own, run(CTI, "profile", *flags, demo).stdout)


def test_a_table_has_the_verbs_other_tables(demo):
    profile = cti.open(demo).profile(unit="ticks")
    assert profile.related["totals"]["kind"] == ["cpu"]
    assert any("compute_fluxes" in text for text in profile.related["findings"]["text"])


def test_a_passed_threshold_is_a_verdict(tau_profile, tmp_path_factory):
    before = tmp_path_factory.mktemp("before")
    (tau_profile({b"solve": 100}) / "profile.0.0.0").rename(before / "profile.0.0.0")
    after = tau_profile({b"solve": 200})
    assert "solve" in cti.diff(before, after, threshold=5).verdict
    assert cti.diff(before, after).verdict is None


def test_a_run_is_still_found_from_another_folder(demo, monkeypatch):
    monkeypatch.chdir(demo.parent)
    trace = cti.open(demo.name)
    events, regions = trace.events(), trace.profile()["region"]
    monkeypatch.chdir("/")
    assert trace.profile()["region"] == regions
    assert len(events.read_all()) > 0
