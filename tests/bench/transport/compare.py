#!/usr/bin/env python3
"""Runs CTI beside Open MPI and MPICH, in turns, and prints the best round of each against CTI's target.

With --against, the `baseline` rows run the same program on another build of CTI too, and print the turn with
the median ratio.
"""

import argparse
import os
import subprocess
import sys
import time
from dataclasses import dataclass, replace
from pathlib import Path

MIB = 1 << 20
OPENMPI = ["mpirun.openmpi", "--oversubscribe", "--mca", "plm_rsh_agent", "false", "--mca", "oob_tcp_if_include", "lo"]
OPENMPI_SHM = [*OPENMPI, "--mca", "pml", "ob1", "--mca", "btl", "self,vader"]
OPENMPI_TCP = [*OPENMPI, "--mca", "pml", "ob1", "--mca", "btl", "self,tcp", "--mca", "btl_tcp_if_include", "lo"]
MPICH = ["mpiexec.mpich", "-hosts", "127.0.0.1", "-iface", "lo", "-bind-to", "core", "-genv", "UCX_TLS", "self,sm"]
CTI_RUN = ["cti", "run"]  # main puts the build's own first in PATH


@dataclass(frozen=True)
class Contender:
    name: str
    launcher: list[str]
    program: str
    settings: dict[str, str]


@dataclass(frozen=True)
class Row:
    ranks: int
    cases: list[str]
    target: float  # CTI's time over that of the best peer
    cti: Contender
    peers: list[Contender]
    repeats: int = 1  # of the rounds
    turns: int = 0  # if not 0, the two jobs of a round run side by side and take so many turns at each case


PMIX = Contender("pmix", OPENMPI_SHM, "measure-cti", {"CTI_BACKEND": "pmix"})
OFI = Contender("pmix over TCP", OPENMPI_SHM, "measure-cti", {"CTI_BACKEND": "pmix", "CTI_TRANSPORT": "ofi"})
ON_OPENMPI = Contender("mpi on Open MPI", OPENMPI_SHM, "measure-cti", {"CTI_BACKEND": "mpi"})
ON_MPICH = Contender("mpi on MPICH", MPICH, "measure-cti", {"CTI_BACKEND": "mpi"})
MPIS = [Contender("Open MPI", OPENMPI_SHM, "measure-openmpi", {}), Contender("MPICH", MPICH, "measure-mpich", {})]
TCP = Contender("Open MPI over TCP", OPENMPI_TCP, "measure-openmpi", {})
LAYER = Contender("mpi.h on CTI", CTI_RUN, "measure-layer", {})
LOCAL = Contender("local", CTI_RUN, "measure-cti", {})

SMALL = ["pingpong:8", "barrier:0", "bcast:8", "allreduce:8"]
SWEEP = [f"{case}:{size}" for case in ("pingpong", "bcast", "allreduce") for size in (8, 1024, 65536, MIB, 16 * MIB)]
LARGE = [f"{case}:{size}" for case in ("pingpong", "bcast", "allreduce") for size in (MIB, 16 * MIB)]
COLLECTIVES = ["barrier:0", "bcast:8", f"bcast:{MIB}", "allreduce:8", f"allreduce:{MIB}"]
ROWS = {
    # These triple while a hypervisor keeps the two cores on different caches, so each contender needs more chances.
    "small": Row(2, ["pingpong:8", "barrier:0", "allreduce:8"], 1.0, PMIX, MPIS, repeats=4),
    "nonblocking": Row(2, ["ibarrier:0", "iallreduce:8"], 0.7, PMIX, MPIS, repeats=4),
    "requests": Row(2, ["waitany:50000", "reverse-posted:50000", "reverse-received:50000"], 1.0, PMIX, MPIS),
    "large": Row(2, LARGE, 1.1, PMIX, MPIS),
    "crowded8": Row(8, ["barrier:0", "allreduce:8"], 0.7, PMIX, MPIS),
    "crowded32": Row(32, ["barrier:0", "allreduce:8"], 0.7, PMIX, MPIS),
    "tcp": Row(2, ["pingpong:8", f"pingpong:{MIB}"], 1.3, OFI, [TCP]),
    "openmpi": Row(2, COLLECTIVES, 1.2, ON_OPENMPI, MPIS[:1]),
    "mpich": Row(2, COLLECTIVES, 1.2, ON_MPICH, MPIS[1:]),
    "layer": Row(2, ["barrier:0", *SWEEP], 1.0, LAYER, MPIS, repeats=4),
    "layer-cost": Row(2, SMALL, 1.1, LAYER, [LOCAL], repeats=2, turns=15),
}


def baseline_rows(build: Path) -> dict[str, Row]:
    """The loader prefers LD_LIBRARY_PATH to the program's own path, and a libcti finds the backends beside it."""
    other = [replace(PMIX, name="the other build", settings={**PMIX.settings, "LD_LIBRARY_PATH": str(build)})]
    return {
        "baseline": Row(2, SMALL, 1.05, PMIX, other, repeats=2, turns=15),
        "baseline-large": Row(2, LARGE, 1.05, PMIX, other, turns=7),
        "baseline-crowded": Row(8, ["barrier:0", "allreduce:8"], 1.05, PMIX, other, turns=15),
    }


def find_or_build(folder: Path, wanted: str) -> Path:
    """A folder with a libcti as it is, or else a git revision, which is built once under `folder`."""
    if (Path(wanted) / "libcti.so.0").exists():
        return Path(wanted).resolve()
    git = ["git", "-C", str(Path(__file__).resolve().parents[3])]
    found = subprocess.run(
        [*git, "rev-parse", "-q", "--verify", f"{wanted}^{{commit}}"], text=True, capture_output=True
    )
    if found.returncode != 0:
        sys.exit(f"'{wanted}' is neither a folder with libcti.so.0 nor a git revision")
    commit = found.stdout.strip()
    source = folder.resolve() / f"cti-{commit[:12]}"
    build = source / "build"
    if not (build / "build.ninja").exists():
        source.mkdir(exist_ok=True)
        archive = subprocess.run([*git, "archive", commit], check=True, stdout=subprocess.PIPE).stdout
        subprocess.run(["tar", "-x", "-C", source], check=True, input=archive)
        options = ["-Db_ndebug=true", "-Dauto_features=disabled", "-Dpmix=enabled", "-Dexamples=false"]
        subprocess.run(["meson", "setup", *options, build, source], check=True, stdout=subprocess.DEVNULL)
    subprocess.run(["ninja", "-C", build], check=True, stdout=subprocess.DEVNULL)
    return build


def start(contender: Contender, ranks: int, command: list[str]) -> subprocess.Popen[str]:
    environment = {**os.environ, **contender.settings}
    if os.geteuid() == 0:
        environment |= {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
    if ranks > 2:  # the crowded rows are for two cores, whatever the machine has
        cores = ",".join(map(str, sorted(os.sched_getaffinity(0))[:2]))
        command = ["taskset", "--cpu-list", cores, *command]
        environment["OMPI_MCA_mpi_yield_when_idle"] = "1"
    argv = ["timeout", "120", *contender.launcher, "-n", str(ranks), *command]
    return subprocess.Popen(argv, env=environment, text=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def finish(job: subprocess.Popen[str]) -> str:
    output = job.communicate()[0]
    if job.returncode != 0:
        raise subprocess.CalledProcessError(job.returncode, job.args)
    return output


def launch(contender: Contender, ranks: int, command: list[str]) -> str:
    return finish(start(contender, ranks, command))


def measure(folder: Path, contender: Contender, ranks: int, cases: list[str]) -> list[float]:
    lines = launch(contender, ranks, [str(folder / contender.program), *cases]).splitlines()
    return [float(line.split()[1]) for line in lines if line.split(" ")[0] in cases]


def measure_in_turns(folder: Path, row: Row) -> list[list[list[float]]]:
    """A machine's speed drifts by more than 5% between two launches, but seldom within some milliseconds."""

    def ask(job: subprocess.Popen[str], case: str) -> float:
        assert job.stdin and job.stdout
        print(case, file=job.stdin, flush=True)
        return float(job.stdout.readline().split()[1])

    jobs = [start(each, row.ranks, [str(folder / each.program), "-"]) for each in (row.cti, *row.peers)]
    results = []
    for turn in range(row.turns):
        times: list[list[float]] = [[], []]
        for case in row.cases:
            for who in (turn % 2, 1 - turn % 2):
                times[who].append(ask(jobs[who], case))
        results.append(times)
    for job in jobs:
        finish(job)
    return results


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def compare(folder: Path, name: str, row: Row, rounds: int) -> None:
    contenders = [each for each in (row.cti, *row.peers) if (folder / each.program).exists()]
    if row.cti not in contenders or len(contenders) < 2:
        print(f"\n{name}: skipped, since its programs are not built")
        return
    rounds *= row.repeats
    if row.turns:
        results = [turn for _ in range(rounds) for turn in measure_in_turns(folder, row)]
    else:
        results = [[measure(folder, each, row.ranks, row.cases) for each in contenders] for _ in range(rounds)]
    print(f"\n{f'{name}, {row.ranks} ranks (us)':<31}", *(f"{each.name:>17}" for each in contenders), "  ratio  target")
    for index, case in enumerate(row.cases):
        by_round = [[times[index] for times in result] for result in results]
        if row.turns:
            shown = sorted(by_round, key=lambda pair: pair[0] / pair[1])[len(by_round) // 2]
        else:
            shown = [min(times) for times in zip(*by_round, strict=True)]
        ratio = shown[0] / min(shown[1:])
        figures = (f"{each:17.3f}" for each in shown)
        print(f"{case:<31}", *figures, f"{ratio:7.2f} {row.target:7.2f}", verdict(ratio <= row.target))


def best_milliseconds(jobs: list[tuple[Contender, str]], rounds: int) -> list[float]:
    """From start to exit, for each pair of a launcher and a program."""

    def milliseconds(contender: Contender, program: str) -> float:
        began = time.perf_counter()
        launch(contender, 2, [program])
        return (time.perf_counter() - began) * 1e3

    times = [[milliseconds(*job) for job in jobs] for _ in range(3 * rounds)]
    return [min(column) for column in zip(*times, strict=True)]


def run_to_exit(folder: Path, rounds: int) -> None:
    contenders = [each for each in (LAYER, *MPIS) if (folder / each.program).exists()]
    if LAYER not in contenders:
        print("\nrun: skipped, since its programs are not built")
        return
    times = best_milliseconds([(each, str(folder / each.program)) for each in contenders], rounds)
    print("\nan empty MPI program from start to exit, 2 ranks, target 20 ms and a tenth of the better MPI:", end=" ")
    print(verdict(times[0] <= min(20, min(times[1:]) / 10)))
    for contender, milliseconds in zip(contenders, times, strict=True):
        print(f"{contender.name:<26} {milliseconds:6.1f} ms")


def start_to_exit(folder: Path, rounds: int) -> None:
    cti, empty = best_milliseconds([(PMIX, str(folder / PMIX.program)), (PMIX, "true")], rounds)
    print(f"\nstart to exit, 2 ranks: pmix {cti:.1f} ms, an empty program {empty:.1f} ms, target 25 ms more:", end=" ")
    print(verdict(cti - empty <= 25))


def idle(folder: Path) -> None:
    print("\nshare of a core during a wait of one second, target under 5%")
    for contender in (PMIX, OFI, ON_OPENMPI):
        (percent,) = measure(folder, contender, 2, ["idle:0"])
        print(f"{contender.name:<26} {percent:6.2f}%", verdict(percent < 5))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the measure programs were built")
    known = ", ".join([*ROWS, *baseline_rows(Path()), "start", "run", "idle"])
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {known}; all by default")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument(
        "--against",
        default=os.environ.get("CTI_BENCH_AGAINST"),
        help="another build folder of CTI, or a git revision (default: $CTI_BENCH_AGAINST)",
    )
    options = parser.parse_intermixed_args()
    os.environ["PATH"] = f"{options.folder.resolve().parents[2] / 'tools'}:{os.environ['PATH']}"
    rows = ROWS | (baseline_rows(find_or_build(options.folder, options.against)) if options.against else {})
    for name in options.rows or [*rows, "start", "run", "idle"]:
        if name == "start":
            start_to_exit(options.folder, options.rounds)
        elif name == "run":
            run_to_exit(options.folder, options.rounds)
        elif name == "idle":
            idle(options.folder)
        elif name in rows:
            compare(options.folder, name, rows[name], options.rounds)
        elif name in baseline_rows(Path()):
            parser.error(f"the row '{name}' needs --against")
        else:
            parser.error(f"there is no row '{name}'")


if __name__ == "__main__":
    main()
