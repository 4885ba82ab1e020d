"""Scripts under launchers."""

import json
import os
import shutil

import pytest
from support import CTI, script

import cti

OPEN_MPI = ["mpirun.openmpi", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "-n", "3"]
LOCAL_JOB = {
    "OMPI_MCA_plm_rsh_agent": "false",
    "PRTE_MCA_plm_ssh_agent": "false",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "FI_TCP_IFACE": "lo",
    "UCX_TLS": "self,sm",
}
LAUNCHES = {
    "cti run": ([CTI, "run", "-n", "3"], {}),
    "Open MPI": (OPEN_MPI, {}),
    "Open MPI's library": (OPEN_MPI, {"CTI_BACKEND": "mpi"}),
    "MPICH": (["mpiexec.mpich", "-hosts", "127.0.0.1", "-iface", "lo", "-n", "3"], {}),
}

SCRIPT = """
import cti, json, sys
run = cti.open(sys.argv[1])
try:
    run.profile(locations=99)
except cti.Error as error:
    message = str(error)
own = {
    "place": [cti.rank(), cti.size()],
    "message": message,
    "profile": list(run.profile(per_location=True)),
    "waits": list(run.waits(jobs=2)),
    "page": run.report().html,
    "calls": list(run.calls(to="20ms").read_all()),
}
everyone = cti.gather(own)
if cti.rank() == 0:
    with open(sys.argv[2], "w") as file:
        json.dump(everyone, file)
"""


def launch(name, code, *arguments):
    launcher, settings = LAUNCHES[name]
    return script(code, *arguments, launcher=launcher, env={**os.environ, **LOCAL_JOB, **settings})


@pytest.fixture(scope="module")
def alone(demo):
    run = cti.open(demo)
    tables = {"profile": run.profile(per_location=True), "waits": run.waits(), "calls": run.calls(to="20ms").read_all()}
    return {"page": run.report().html, **{key: list(table) for key, table in tables.items()}}


@pytest.mark.parametrize("name", LAUNCHES)
def test_every_rank_gets_the_tables_and_its_share_of_a_stream(name, demo, alone, tmp_path):
    done = launch(name, SCRIPT, demo, tmp_path / "results")
    assert done.returncode == 0, done.stderr
    ranks = json.loads((tmp_path / "results").read_text())
    assert [own["place"] for own in ranks] == [[0, 3], [1, 3], [2, 3]]
    for own in ranks:
        assert "99" in own["message"]
        for key in ("profile", "waits", "page"):
            assert own[key] == alone[key]
        assert own["calls"]
    assert [call for own in ranks for call in own["calls"]] == alone["calls"]


def test_a_warning_is_shown_once_and_listed_everywhere(damaged):
    done = launch("cti run", "import cti, sys; print(cti.open(sys.argv[1]).profile().partial)", damaged)
    assert done.stdout.split() == ["True"] * 3
    assert done.stderr.count("2.evt") == 1


def test_ranks_that_make_different_calls_are_refused_and_can_go_on(demo):
    code = """
import cti, sys
run, rank = cti.open(sys.argv[1]), cti.rank()
for call in (lambda: run.profile(locations=rank), lambda: run.profile(top=rank - 1), run.tree if rank else run.profile):
    try:
        sys.exit(f"no error: {call()}")
    except cti.UsageError as error:
        assert "same options" in str(error)
options = [("top", 2), ("include", {"^MPI_", "halo", "flux", "main"})]
assert len(run.profile(**dict(options[::-1] if rank else options))) == 2
"""
    done = launch("cti run", code, demo)
    assert done.returncode == 0, done.stderr


def test_a_share_that_is_all_lost_is_damage(demo, tmp_path):
    copy = shutil.copytree(demo, tmp_path / "copy")
    next(copy.glob("*/3.evt")).unlink()
    code = """
import cti, sys
table = cti.open(sys.argv[1]).events(locations="1-3").read_all()
shares = cti.gather((len(table) > 0, table.partial))
assert shares == [(True, False), (True, False), (False, True)], shares
"""
    done = launch("cti run", code, copy)
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("3.evt") == 1


@pytest.mark.parametrize("name", ["cti run", "MPICH"])
def test_a_rank_that_raises_ends_the_job(name, demo):
    done = launch(name, "import cti, sys; run = cti.open(sys.argv[1]); assert cti.rank() != 1; run.profile()", demo)
    assert done.returncode != 0
    assert "AssertionError" in done.stderr


def test_a_job_of_one_process_ends_well(demo):
    launcher, settings = [*OPEN_MPI[:-1], "1"], {**os.environ, **LOCAL_JOB, "CTI_BACKEND": "mpi"}
    done = script("import cti, sys; cti.open(sys.argv[1]).profile()", demo, launcher=launcher, env=settings)
    assert (done.returncode, done.stderr) == (0, "")


def test_alone_a_script_is_the_only_rank():
    assert (cti.rank(), cti.size(), cti.gather("own")) == (0, 1, ["own"])
