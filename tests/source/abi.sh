#!/bin/bash
# The interface may gain symbols, constants, and fields where compatible.abignore allows. Any other change is a break.
# shellcheck source=tests/support/checks.sh
source "$(dirname "$0")/../support/checks.sh"

matches_the_baseline() {
    skip_unless command -v abidiff
    skip_unless pkg-config --exists otf2
    skip_on_this_machine_unless test "$(getconf LONG_BIT)" = 64
    "$source_root/tests/source/describe-abi.sh" "$source_root" "$build_root" >today.abi
    abidiff --no-added-syms --no-architecture --no-default-suppression \
        --suppressions "$source_root/tests/source/compatible.abignore" "$source_root/tests/source/baseline.abi" today.abi
}

check matches_the_baseline
