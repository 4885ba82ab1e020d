#!/bin/bash
# Compares the public interface with the last release's, or records it as the baseline for later ones.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

need "${reader_packages[@]}" abigail-tools
configure "$build"
compile "$build" command query
case ${1-} in
'') exec "$root/tests/source/abi.sh" "$root" "$build" ;;
record)
    "$root/tests/source/describe-abi.sh" "$root" "$build" >"$build/today.abi"
    mv "$build/today.abi" "$root/tests/source/baseline.abi"
    ;;
*) fail "abi takes 'record' or nothing, not '$1'" ;;
esac
