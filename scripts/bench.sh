#!/bin/bash
# Runs the benchmarks one at a time, showing their output as it comes.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

[[ -d $root/tests/bench/${1-} ]] || fail "no benchmarks in '$1'; the areas are the folders of tests/bench"
need "${bench_packages[@]}"
configure "$build-bench" -Db_ndebug=true
compile "$build-bench" command
exec meson test -C "$build-bench" --benchmark --verbose ${1:+"--suite=$1"}
