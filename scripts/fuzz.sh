#!/bin/bash
# Runs libFuzzer targets under ASan and UBSan. Corpora and failing inputs stay in build-fuzz/tests/fuzz/corpus.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

need "${clang_packages[@]}"
configure_fuzzers
FUZZ_SECONDS=${2:-60} exec meson test -C "$build-fuzz" --verbose --suite=fuzz ${1:+"$1"}
