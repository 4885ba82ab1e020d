#!/bin/bash
# Records today's public interface as the baseline that tests/source/abi.sh compares with.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

need "${run_packages[@]}" abigail-tools
configure "$build"
quietly meson compile -C "$build" cti:shared_library cti-readers:shared_library
"$root/tests/source/describe-abi.sh" "$root" "$build" >"$build/today.abi"
mv "$build/today.abi" "$root/tests/source/baseline.abi"
