# shellcheck shell=bash disable=SC2034
# The Debian packages that each job needs, and their installation.

compile_packages=(gcc libc6-dev libiberty-dev meson ninja-build pkgconf)
run_packages=("${compile_packages[@]}" libyajl-dev libopen-trace-format2-dev)
reader_packages=("${run_packages[@]}" zlib1g-dev libexpat1-dev)
unit_packages=("${reader_packages[@]}" libcriterion-dev python3-dev)
build_packages=("${unit_packages[@]}" libopenmpi-dev openmpi-bin libmpich-dev mpich libpmix-dev libfabric-dev)
program_packages=("${build_packages[@]}" groff-base iproute2 locales otf2-tools protobuf-compiler)
test_packages=("${program_packages[@]}" abigail-tools chromium chromium-sandbox eztrace firefox-esr g++ hpcc
    python3-{pandas,pytest})
clang_packages=("${unit_packages[@]}" clang libclang-rt-dev llvm)
sanitizer_packages=("${program_packages[@]}" "${clang_packages[@]}")
install_packages=("${build_packages[@]}" ccache cmake g++ git python3-{build,mesonpy,pandas,pip,venv} patchelf)
aarch64_packages=("${compile_packages[@]}" gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user)
launchers_packages=("${test_packages[@]}" munge slurmctld slurmd slurm-client)
lint_packages=("${build_packages[@]}" clang-format clang-tidy shellcheck git jq nodejs eslint node-typescript mypy)
mpi_suite_packages=("${reader_packages[@]}" make xz-utils)
bench_packages=("${build_packages[@]}" python3-{otf2,pandas} eztrace git hpcc)

is_installed() {
    dpkg-query --show --showformat '${db:Status-Status}\n' "$1" 2>/dev/null | grep -x installed >/dev/null
}

# Elsewhere than on Debian and its kin this does nothing, and Meson names what is missing.
need() {
    command -v apt-get >/dev/null || return 0
    export DEV_INSTALLED=1 # so a test that lacks something fails, and does not skip
    local package missing=() as_root=()
    for package; do is_installed "$package" || missing+=("$package"); done
    ((${#missing[@]})) || return 0

    echo "Installing ${missing[*]}" >&2
    if ((EUID != 0)); then
        command -v sudo >/dev/null || fail "there is no sudo here: install those packages as root, then try again"
        as_root=(sudo)
    fi
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -y -o DPkg::Lock::Timeout=300)
    {
        flock 9 # steps of CI run side by side, and apt does not wait for another's update
        quietly "${apt[@]}" update 9<&- || true # one unreachable source need not matter
        quietly "${apt[@]}" install --no-install-recommends --no-remove "${missing[@]}" 9<&-
    } 9<"${BASH_SOURCE[0]}"
}
