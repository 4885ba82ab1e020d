#!/bin/bash
# Usage: run.sh FUZZER CORPUS SEEDER [SEED_FOLDER...]. Fuzzes for FUZZ_SECONDS, adding to the corpus of earlier runs.
# With a FUZZ_SEED it starts afresh, so that the run can be repeated.
set -euo pipefail
fuzzer=$(realpath "$1") corpus=$2 seeder=$3
shift 3

if [[ ${FUZZ_SEED-} ]]; then
    corpus+=-seeded
    rm -rf "$corpus"
fi
if [[ ! -d $corpus ]]; then
    mkdir -p "$corpus"
    "$seeder" "$corpus"
fi
folders=("$corpus")
for folder; do
    if [[ -d $folder ]]; then folders+=("$folder"); fi
done
exec "$fuzzer" -max_total_time="${FUZZ_SECONDS:-60}" -max_len=65536 -timeout=20 -verbosity=0 -print_final_stats=1 \
    -seed="${FUZZ_SEED:-0}" -artifact_prefix="$corpus-" "${folders[@]}"
