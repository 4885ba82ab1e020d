"""Errors, warnings, and names that are meant to do harm."""

import html.parser
import pickle
import re
import shutil
import warnings

import pytest
from support import CTI, assert_equals_csv, run, script

import cti

NAMES = [b"<img src=x onerror=alert(1)>", b"</td></table>&amp;", b"=1+1", b"\x1b[2Jclear", b"caf\xc3\xa9", b"bad\xff"]


@pytest.mark.parametrize("name", ["missing", "empty", "broken.otf2", "caf\udcff"])
def test_an_unreadable_input_raises_the_commands_message(name, tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "broken.otf2").write_text("no archive")
    with pytest.raises(cti.Error) as raised:
        cti.open(tmp_path / name)
    assert f"cti: {raised.value}\n".lower() == run(CTI, "profile", tmp_path / name, text=True).stderr.lower()


@pytest.mark.parametrize("method", ["profile", "events", "calls"])
def test_bad_options_are_refused_at_once(method, demo):
    call = getattr(cti.open(demo), method)
    with pytest.raises(TypeError, match=r"no option 'location'; it takes .*locations"):
        call(location=1)
    for options in ({"unit": "h"}, {"include": "("}, {"jobs": 0}, {"locations": []}, {"strict": 2}, {"to": "soon"}):
        with pytest.raises(cti.UsageError, match=f"--{next(iter(options))} .*expected"):
            call(**options)
    with pytest.raises(ValueError, match="null"):
        call(locations="0\0")
    with pytest.raises(cti.Error, match="99"):
        call(locations=99)


@pytest.mark.parametrize("method", ["profile", "events"])
def test_a_value_that_would_be_misread_is_refused(method, demo):
    call = getattr(cti.open(demo), method)
    for options in ({"include": re.compile("MPI")}, {"exclude": [None]}, {"include": True}, {"within": ["a", "main"]}):
        with pytest.raises(TypeError, match=f"cannot take .* for '{next(iter(options))}'"):
            call(**options)
    with pytest.raises(cti.UsageError, match="at least one pattern"):
        call(include=[])


def test_a_bad_size_of_batch_is_refused_at_once(demo):
    with pytest.raises(cti.UsageError, match="batch_rows"):
        cti.open(demo).events(batch_rows=0)
    with pytest.raises(TypeError, match="integer"):
        cti.open(demo).events(batch_rows=1e3)


def test_pickling_says_what_to_do(demo):
    trace = pickle.loads(pickle.dumps(cti.open(demo)))
    for result in (trace.profile(), trace.events()):
        with pytest.raises(TypeError, match="to_pandas"):
            pickle.dumps(result)


def test_a_profile_has_no_events(tau_profile):
    with pytest.raises(cti.Error, match="events needs a trace"):
        cti.open(tau_profile({b"solve": 1})).events()


def test_too_few_runs():
    with pytest.raises(cti.UsageError, match="scaling needs"):
        cti.scaling()


@pytest.mark.parametrize(
    "read",
    [cti.Run.profile, cti.Run.report, lambda run, **options: run.events(**options).read_all()],
    ids=["table", "report", "stream"],
)
def test_damage_warns_and_is_listed_and_raises_if_strict(read, damaged):
    with pytest.warns(cti.InputWarning) as caught:
        result = read(cti.open(damaged))
    assert result.partial
    assert result.warnings == [str(each.message) for each in caught]
    assert "2.evt" in result.warnings[0]
    assert {each.filename for each in caught} == {__file__}
    with pytest.raises(cti.Error, match="--strict forbids"):
        read(cti.open(damaged), strict=True)


def test_a_lost_file_raises_if_strict_although_nothing_is_repaired(irregular, tmp_path):
    copy = shutil.copytree(irregular, tmp_path / "copy")
    next(copy.glob("*/3.evt")).unlink()
    for read in (lambda run: run.profile(strict=True), lambda run: list(run.calls(strict=True))):
        with pytest.raises(cti.Error, match=r"forbids damage: .*3\.evt"):
            read(cti.open(copy))


def test_a_whole_input_gives_no_warning(demo, damaged):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert not cti.open(demo).profile(strict=True).partial
        assert not cti.open(damaged).events(locations="0-1", strict=True).read_all().partial


def test_the_library_prints_nothing(damaged):
    done = script("import cti, sys, warnings; warnings.simplefilter('ignore'); cti.open(sys.argv[1]).tree()", damaged)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


class Page(html.parser.HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.texts.append(data)


def test_names_stay_text(tau_profile):
    path = tau_profile({name: 100 - i for i, name in enumerate(NAMES)})
    table = cti.open(path).profile()
    assert_equals_csv(table, run(CTI, "profile", "--format=csv", path).stdout)
    assert table["region"] == [*(name.decode() for name in NAMES[:-1]), "bad\\xFF"]

    page = Page(table._repr_html_())
    assert {tag for tag, _ in page.tags} == {"div", "table", "thead", "tbody", "tr", "th", "td", "p"}
    assert {NAMES[0].decode(), NAMES[1].decode(), "café"} <= set(page.texts)
    assert "\\x1b[2Jclear" in repr(table) and "\x1b" not in repr(table)


def test_a_report_is_shown_in_a_frame_of_its_own(tau_profile, tmp_path):
    report = cti.open(tau_profile(dict.fromkeys(NAMES, 5))).report()
    ((tag, attributes),) = Page(report._repr_html_()).tags
    assert (tag, attributes["sandbox"]) == ("iframe", "allow-scripts")
    assert attributes["srcdoc"].replace('<head><base href="about:srcdoc">', "<head>") == report.html
    assert attributes["srcdoc"].index("<base") < attributes["srcdoc"].index("base-uri 'none'")
    report.save(tmp_path / "page.html")
    assert (tmp_path / "page.html").read_bytes().decode() == report.html


def test_text_fits_the_screen_and_says_what_it_leaves_out(demo, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    table = cti.open(demo).profile(per_location=True)
    assert max(map(len, repr(table).splitlines())) <= 60
    assert set(table.columns) <= set(repr(table).split())
    assert repr(table).endswith(f"20 of {len(table)} rows")
    assert repr(cti.open(demo).events()).endswith("The first 20 rows")
    assert repr(cti.open(demo).calls(include="nothing")).endswith("0 rows")
