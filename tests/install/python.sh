#!/bin/bash
# The Python package, installed by pip from a checkout, a git URL and an sdist. It needs none of them afterwards.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"
unset PYTHONPATH

# The Python that Meson runs on has the distribution's packages, where the first on PATH may not.
read -ra python < <(sed -n '1s/^#! *//p' "$(command -v meson)")

export TMPDIR=$scratch # pip builds there, and so within ccache's base folder

# pip_install FOLDER SOURCE: makes a virtual environment, and installs into it with no network.
pip_install() {
    "${python[@]}" -m venv --system-site-packages --without-pip "$1"
    "$1/bin/python" -m pip install --quiet --no-build-isolation --no-index --no-cache-dir \
        --config-settings=setup-args=-Doptimization=0 "$2"
}

installs_from_a_checkout() {
    skip_unless "${python[@]}" -c 'import build, mesonpy, pip'
    git clone -q repository checkout
    pip_install from-checkout ./checkout
    git -C checkout status --porcelain | expect_nothing
    rm -rf checkout
}

installs_from_a_git_url() { pip_install from-git "git+file://$scratch/repository"; }

installs_from_an_sdist() {
    "${python[@]}" -m build --sdist --no-isolation --outdir dist repository
    pip_install from-sdist dist/cti-*.tar.gz
    rm -rf dist repository
}

works() {
    write_tau_profile
    [[ $("$1/bin/python" -c 'import cti; print(*cti.open("tau").profile().to_pandas().calls)') == 7 ]]
    local package=("$1"/lib/python*/site-packages/cti)
    ls "${package[0]}"/{py.typed,_native.pyi}
    ldd "${package[0]}"/{_native*.so,command} | lines 'libcti|not found' | expect_nothing
    [[ $("$1/bin/cti" --version) == "cti $("$1/bin/python" -c 'import cti; print(cti.__version__)')" ]]
}

runs_in_parallel() {
    local script=("$1/bin/python" -c 'import cti; print(cti.size(), *cti.open("tau").profile()["region"])')
    [[ $(timeout 120 "$1/bin/cti" run -n 2 "${script[@]}") == $'2 solve\n2 solve' ]]
    [[ $(PYTHONUNBUFFERED='' under_mpirun 2 "${script[@]}") == $'2 solve\n2 solve' ]]
}

check_or_stop make_repository
check_or_stop installs_from_a_checkout
check installs_from_a_git_url
check installs_from_an_sdist
for folder in from-{checkout,git,sdist}; do check works "$folder"; done
check runs_in_parallel from-sdist
