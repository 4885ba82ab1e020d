#!/usr/bin/env python3
"""Runs the C tests of MPICH's suite on CTI's mpi.h, and gives the reason for each test that is left out.

The suite comes from Debian's source package, into a cache outside the source tree. It is not changed.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tarfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

HEADERS = Path(__file__).resolve().parents[2] / "bindings/mpi/include"
FOLDERS = ["pt2pt", "coll", "datatype", "comm", "group", "attr", "topo"]
UNSUPPORTED = set(re.findall(r"UNSUPPORTED\(\s*(\w+)", (HEADERS / "cti-mpi/unsupported.h").read_text()))

# Tests whose failure is no fault of the layer, where their output does not show that.
LEFT_OUT = {
    "coll/nonblocking2": "keeps datatype handles in ints, which only MPICH's own ABI allows",
    "coll/nonblocking3": "keeps datatype handles in ints, which only MPICH's own ABI allows",
    "datatype/large_count": "takes the count of MPI_Status_set_elements as whole items, and the standard says elements",
    "datatype/simple_pack_external": "calls MPI_Pack_external, and has its errors returned",
    "datatype/struct_no_real_types": "wants a negative extent for a lone MPI_LB, and the standard's formula gives 0",
    "topo/cartsuball": "wants MPI_COMM_NULL from a grid of no dimensions, a check that MPICH has since dropped",
}

# Built with the suite's own switch for that. Without it, oplxor applies MPI_LXOR to floats.
STRICT = {"coll/oplxor"}


@dataclass(frozen=True)
class Run:
    """One line of a test list."""

    ranks: int
    arguments: tuple[str, ...]
    seconds: int
    gigabytes: float
    expected_to_fail: bool


def quietly(command: list[str], folder: Path) -> None:
    done = subprocess.run(command, cwd=folder, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if done.returncode != 0:
        sys.exit(f"{done.stdout}\n{shlex.join(command)} failed")


def fetch(cache: Path) -> Path:
    """apt gets a state of its own, with the machine's sources as deb-src, so this needs no root."""
    if not list(cache.glob("mpich_*.orig.tar.*")):
        for folder in "lists/partial", "archives/partial", "sources":
            (cache / "apt" / folder).mkdir(parents=True, exist_ok=True)
        for source in [*Path("/etc/apt").glob("sources.list"), *Path("/etc/apt/sources.list.d").iterdir()]:
            text = re.sub(r"^(Types: )?deb( deb-src)?(?=\s)", r"\1deb-src", source.read_text(), flags=re.MULTILINE)
            (cache / "apt/sources" / source.name).write_text(text)
        places = {"State::Lists": "lists", "Cache": "", "Etc::SourceParts": "sources", "Etc::SourceList": "none"}
        apt = ["apt-get", *(f"-oDir::{name}={cache / 'apt' / place}" for name, place in places.items())]
        subprocess.run([*apt, "update"], capture_output=True)  # one unreachable source need not matter
        quietly([*apt, "source", "--download-only", "mpich"], cache)
    if not list(cache.glob("mpich-*/test/mpi")):
        with tarfile.open(next(cache.glob("mpich_*.orig.tar.*"))) as archive:
            archive.extractall(cache, (member for member in archive if "/test/mpi" in member.name))
    return next(cache.glob("mpich-*/test/mpi"))


def prepare(suite: Path, compiler: Path) -> None:
    """The suite's own configure writes its test lists, and its own makefiles build its helper libraries."""
    if not (suite / "Makefile").exists():
        without = [f"--disable-{part}" for part in ("fortran", "cxx", "romio", "spawn", "rma", "shared")]
        options = ["--enable-strictmpi=no", "--enable-large-tests", "--enable-threads=serialized", *without]
        quietly(["./configure", f"MPICC={compiler}", "MPIEXEC=false", "CFLAGS=-O1", *options], suite)
    quietly(["make", "-C", "dtpools"], suite)
    quietly(["make", "-C", "util", "libmtest_single.la", "dtypes.o"], suite)


def read_lists(folder: Path) -> dict[str, list[Run]]:
    """Lines that differ only in MPICH's own environment variables are one run."""
    tests: dict[str, list[Run]] = {}
    for listing in (folder / name for name in ("testlist", "testlist.dtp") if (folder / name).exists()):
        for name, ranks, *words in (line.split() for line in listing.read_text().splitlines() if line[:1].isalnum()):
            pairs = [word.partition("=")[::2] for word in words]
            options = dict(pairs)
            arguments = tuple(value for key, value in pairs if key == "arg")
            run = Run(
                int(ranks),
                arguments,
                int(options.get("timeLimit", 180)),
                float(options.get("mem", 0)),
                "xfail" in options,
            )
            if run not in tests.setdefault(name, []):
                tests[name].append(run)
    return tests


def name_of(test: Path) -> str:
    return f"{test.parent.name}/{test.name}"


def make_variable(test: Path, key: str) -> list[str]:
    """Makefile.am says which tests share a source, and with which definitions."""
    values = re.findall(rf"^{test.name}_{key}\s*=(.*)", (test.parent / "Makefile.am").read_text(), re.MULTILINE)
    return [word for word in " ".join(values).split() if "$" not in word]


def sources_of(test: Path) -> list[Path]:
    return [test.parent / name for name in make_variable(test, "SOURCES") or [f"{test.name}.c"]]


def build(test: Path, compiler: Path) -> str:
    """Gives the compiler's errors."""
    if test.exists() and all(test.stat().st_mtime > header.stat().st_mtime for header in HEADERS.rglob("*.h")):
        return ""
    suite = test.parents[1]
    # Some tests are empty, and so pass, unless they take the library for MPICH.
    flags = ["-DMPICH", *make_variable(test, "CPPFLAGS"), f"-I{suite}/include", f"-I{suite}/dtpools/include"]
    if name_of(test) in STRICT:
        flags.append("-DUSE_STRICT_MPI")
    helpers = [suite / "util/dtypes.o", suite / "util/.libs/libmtest_single.a", *suite.glob("dtpools/src/.libs/*.a")]
    command = [compiler, "-w", "-o", test, *flags, *sources_of(test), *helpers, "-lm", "-pthread"]
    done = subprocess.run(command, text=True, capture_output=True)
    return done.stderr if done.returncode != 0 else ""


def uncovered_calls(test: Path) -> list[str]:
    calls = {name for source in sources_of(test) for name in re.findall(r"\b(MPIX?_\w+)\s*\(", source.read_text())}
    return sorted(name for name in calls if name.startswith("MPIX") or name.removeprefix("MPI_") in UNSUPPORTED)


def failure_of(test: Path, run: Run, cti: Path, gigabytes: float) -> str:
    """A test passes if it ends well, and has said only that there were no errors."""
    limits = ["timeout", str(run.seconds), "prlimit", f"--data={int(gigabytes * 2**30)}"]
    command = [*limits, cti, "run", "-n", str(run.ranks), test, *run.arguments]
    done = subprocess.run(
        command,
        cwd=test.parent,
        text=True,
        errors="replace",
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    if done.returncode == 0 and done.stdout.strip().lower() == "no errors":
        return ""
    return f"{run.ranks} ranks {' '.join(run.arguments)}: status {done.returncode}\n{done.stdout[:1000]}"


def judge(test: Path, runs: list[Run], errors: str, options: argparse.Namespace) -> tuple[str, str]:
    """Gives "passed", "failed" or "skipped", and why. Every test is tried, whatever it calls."""
    fitting = [run for run in runs if run.gigabytes <= options.gigabytes and not run.expected_to_fail]
    if not fitting:
        return "skipped", "MPICH fails it too" if runs[0].expected_to_fail else f"needs {runs[0].gigabytes} GB"
    if errors:
        calls = uncovered_calls(test)
        return ("skipped", f"calls {', '.join(calls[:3])}") if calls else ("failed", errors[:1000])
    failures = [failure_of(test, run, options.build / "tools/cti", options.gigabytes) for run in fitting]
    refused = [re.search(r"(MPI_\w+): .*MPI_ERR_UNSUPPORTED_OPERATION", failure) for failure in failures]
    if failure := next((failure for failure, call in zip(failures, refused, strict=True) if failure and not call), ""):
        reason = LEFT_OUT.get(name_of(test))
        return ("skipped", reason) if reason else ("failed", failure)
    calls = sorted({call[1] for call in refused if call})
    if all(refused):
        return "skipped", f"calls {', '.join(calls)}"
    passed = failures.count("")
    if passed == len(runs):
        return "passed", ""
    return "passed", f"in {passed} of {len(runs)} runs; the rest need {', '.join(calls) or 'more memory'}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=lambda path: Path(path).resolve())
    parser.add_argument("only", nargs="?", default="", help="a pattern for the tests to run, such as coll/allred")
    parser.add_argument("--gigabytes", type=float, default=10, help="the memory that one test may take")
    options = parser.parse_intermixed_args()
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "cti-mpi-suite"
    cache.mkdir(parents=True, exist_ok=True)
    compiler = options.build / "bindings/mpi/cti-mpicc-uninstalled"
    suite = fetch(cache)
    prepare(suite, compiler)

    tests = {
        suite / folder / name: runs
        for folder in FOLDERS
        for name, runs in read_lists(suite / folder).items()
        if re.search(options.only, f"{folder}/{name}")
    }
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        errors = list(pool.map(lambda test: build(test, compiler), tests))
    counts: Counter[str] = Counter()
    for (test, runs), error in zip(tests.items(), errors, strict=True):
        verdict, reason = judge(test, runs, error, options)
        counts[verdict] += 1
        print(f"{verdict:8} {test.relative_to(suite)!s:40} {reason}", flush=True)
    print(f"{counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped")
    return int(counts["failed"] > 0 or not counts)


if __name__ == "__main__":
    sys.exit(main())
