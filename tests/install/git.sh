#!/bin/bash
# CTI taken from a git URL: installed, and as a Meson wrap.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"
url=file://$scratch/repository

installs_from_a_clone() {
    git clone -q "$url" clone
    install_from clone
}

builds_as_a_wrap() {
    cp -r "$source_root/tests/install/consumer" .
    mkdir consumer/subprojects
    printf '%s\n' '[wrap-git]' "url = $url" 'revision = main' '[provide]' 'dependency_names = cti, cti-readers' \
        >consumer/subprojects/cti.wrap
    meson setup wrapped consumer --buildtype=plain --force-fallback-for=cti -Dcti:{tools,mpi}=disabled
    meson compile -C wrapped
    consumers_work wrapped
}

check_or_stop make_repository
check_or_stop installs_from_a_clone
check profiles_alone_and_under_mpirun prefix
check builds_as_a_wrap
