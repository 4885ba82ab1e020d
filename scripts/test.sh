#!/bin/bash
# Builds and runs one kind of tests, and ends with the count of their cases.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

# run_suites FOLDER MESON_TEST_OPTION...
run_suites() {
    local folder=$1 status=0
    rm -f "$folder"/meson-logs/testlog*.json
    meson test -C "$folder" --print-errorlogs "${@:2}" || status=$?
    local log=("$folder"/meson-logs/testlog*.json)
    [[ -s ${log[0]} ]] || fail "no test ran"
    awk -f "$root/scripts/tally.awk" "${log[0]}" | tee -a "${DEV_TALLY:-/dev/null}"
    return $status
}

case ${1-} in
'')
    need "${test_packages[@]}"
    configure "$build" -D{tools,tests}=enabled
    compile "$build" command meson-test-prereq meson-benchmark-prereq
    run_suites "$build" --suite={unit,program,launch,python,source}
    ;;
asan)
    need "${sanitizer_packages[@]}"
    configure_sanitized "$build-asan" address,undefined
    run_suites "$build-asan" --suite={unit,program,backends}
    ;;
tsan)
    need "${sanitizer_packages[@]}"
    configure_sanitized "$build-tsan" thread
    # The sweeps over every cut of a file run on one thread, so TSan has nothing to find in their thousands of opens.
    CRITERION_TEST_PATTERN='!(*/*every_cut*|*/notices_cuts_*)' run_suites "$build-tsan" --suite={unit,backends}
    ;;
fuzz)
    need "${clang_packages[@]}"
    configure_fuzzers
    FUZZ_SECONDS=4 FUZZ_SEED=1 run_suites "$build-fuzz" --suite=fuzz
    ;;
aarch64)
    need "${aarch64_packages[@]}"
    sysroot=$build-aarch64/sysroot
    [[ -d $sysroot ]] || quietly "$root/scripts/sysroot.sh" "$sysroot"
    export QEMU_LD_PREFIX=$sysroot
    configure "$build-aarch64" --cross-file "$sysroot.ini" --cross-file "$root/scripts/aarch64.ini" \
        --auto-features=disabled -Dtests=enabled -Dexamples=false
    run_suites "$build-aarch64" support core type recorder profile
    ;;
install)
    need "${install_packages[@]}"
    configure "$build"
    run_suites "$build" --suite=install --no-rebuild
    ;;
launchers)
    need "${launchers_packages[@]}"
    configure "$build"
    compile "$build" command meson-test-prereq
    run_suites "$build" --suite=launchers
    ;;
mpi-suite)
    need "${mpi_suite_packages[@]}"
    configure "$build"
    compile "$build" command mpi-layer
    exec "$root/tests/mpi/mpich_suite.py" "$build" "${@:2}"
    ;;
*) fail "there are no tests of kind '$1': see ./dev help" ;;
esac
