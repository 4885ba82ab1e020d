#!/bin/bash
# Usage: list-functions.sh covered|unsupported. Prints that list of functions as the table that docs/mpi.md holds.
set -euo pipefail
printf '| Area | Functions |\n|---|---|'
awk '/^\/\* [A-Z][^.]* \*\/$/ { gsub(/^\/\* | \*\/$/, ""); printf "%s\n| %s |", (rows++ ? " |" : ""), $0 }
     /^CTI_MPI_/ { split($0, word, /[(,] */); printf " `%s`", word[/^CTI_MPI_COVERED/ ? 3 : 2] }
     END { print " |" }' "$(dirname "$0")/include/cti-mpi/$1.h"
