# shellcheck shell=bash
# For tests written in shell. Each takes the source tree and the build tree as its arguments, and works in a scratch
# folder of its own.
set -uo pipefail
# shellcheck disable=SC2034
source_root=$(realpath "$1") build_root=$(realpath "$2")
scratch=$(mktemp -d -t cti-test-XXXXXX)
cd "$scratch" || exit
passed=0 failed=0 skipped=0

# check FUNCTION [ARGUMENT...]. The first command that fails in it fails the check, and its trace is shown.
check() {
    (set -ex; "$@") >"$scratch/check.log" 2>&1
    case $? in
    0) echo "passed: $*" && passed=$((passed + 1)) ;;
    77) echo "skipped: $*" && skipped=$((skipped + 1)) ;;
    *) tail -n 40 "$scratch/check.log"; echo "FAILED: $*" && failed=$((failed + 1)) ;;
    esac
}

# A check that later ones build on.
check_or_stop() {
    local failed_before=$failed
    check "$@"
    ((failed == failed_before)) || exit
}

# For what `./dev test` installs, so that under it the check fails.
skip_unless() { "$@" || if [[ ${DEV_INSTALLED-} ]]; then exit 1; else exit 77; fi; }

# For what no installation provides, such as a privilege.
skip_on_this_machine_unless() { "$@" || exit 77; }

# Fails if the input has any line, and shows it.
expect_nothing() { ! grep ''; }

# grep as a filter, for which no match is no failure.
lines() { grep -E "$@" || [[ $? == 1 ]]; }

finish() {
    local status=$?
    rm -rf "$scratch"
    echo "cases: $passed passed, $failed failed, $skipped skipped"
    exit $((status || failed))
}
trap finish EXIT
