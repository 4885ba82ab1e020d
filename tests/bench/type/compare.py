#!/usr/bin/env python3
"""Runs one build of measure.c for each MPI, and compares CTI with the better MPI in each cell."""

import argparse
import csv
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

Row = dict[str, str]

# Packing needs no launcher and no network.
ALONE = {"OMPI_MCA_ess_singleton_isolated": "1", "OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self", "UCX_TLS": "self,sm"}


@dataclass
class Cell:
    """One layout and direction, as each program measured it."""

    rows: tuple[Row, ...]

    def mean(self, column: str) -> float:
        return sum(float(row[column]) for row in self.rows) / len(self.rows)

    def speedup(self) -> float:
        return self.mean("cti") / max(float(row["mpi"]) for row in self.rows)

    def cost_of_pieces(self) -> float:
        return self.mean("cti") / self.mean("pieces")

    def name(self) -> str:
        return f"{self.rows[0]['layout']} {self.rows[0]['direction']}"


def measure(program: Path, size: int, layouts: list[str]) -> list[Row]:
    command = [str(program), str(size), *layouts]
    result = subprocess.run(command, env=os.environ | ALONE, check=True, stdout=subprocess.PIPE, text=True)
    return list(csv.DictReader(result.stdout.splitlines()))


def print_table(title: str, mpis: list[str], cells: list[Cell]) -> None:
    print(f"\n{title}, {cells[0].rows[0]['kernels']} kernels, GB/s")
    print(" " * 16 + "".join(f"{name:>9}" for name in ["CTI", "pieces", *mpis, "hand", "memcpy", "CTI/MPI"]))
    for cell in cells:
        speeds = [cell.mean("cti"), cell.mean("pieces"), *(float(row["mpi"]) for row in cell.rows)]
        speeds += [cell.mean("hand"), cell.mean("memcpy"), cell.speedup()]
        print(f"{cell.name():16}" + "".join(f"{speed:9.2f}" if speed else f"{'-':>9}" for speed in speeds))
    worst = min(cells, key=Cell.speedup)
    mean = geometric_mean(map(Cell.speedup, cells))
    print(f"Against the better MPI: geometric mean {mean:.2f}x, worst {worst.speedup():.2f}x ({worst.name()})")
    worst = max(cells, key=Cell.cost_of_pieces)
    mean = geometric_mean(map(Cell.cost_of_pieces, cells))
    print(f"Time in 8 KiB pieces: geometric mean {mean:.2f}x, worst {worst.cost_of_pieces():.2f}x ({worst.name()})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="+", type=Path, help="each is named after its MPI, as measure-NAME")
    parser.add_argument("--kib", nargs="+", type=int, default=[64, 65536], help="packed sizes")
    parser.add_argument("--layouts", nargs="+", default=[], help="only these")
    arguments = parser.parse_args()
    mpis = [program.name.rpartition("-")[2] for program in arguments.programs]
    for kib in arguments.kib:
        runs = [measure(program.resolve(), kib * 1024, arguments.layouts) for program in arguments.programs]
        cells = [Cell(rows) for rows in zip(*runs, strict=True)]
        for title, standard in ("Standard", True), ("Further", False):
            if group := [cell for cell in cells if (cell.mean("hand") > 0) == standard]:
                print_table(f"{title} layouts of {kib} KiB", mpis, group)


if __name__ == "__main__":
    main()
