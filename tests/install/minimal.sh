#!/bin/bash
# CTI built where pkg-config knows of no MPI, PMIx, libfabric or OTF2.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"

builds_with_yajl_alone() {
    make_repository
    mkdir packages
    cp "$(pkg-config --variable pcfiledir yajl)/yajl.pc" packages/
    PKG_CONFIG_LIBDIR=$PWD/packages install_from repository -Dwerror=true
    find prefix '(' -name 'cti-*.so' ! -name cti-mpi-abi.so ')' -o -name otf2-cti.h | expect_nothing
    ldd prefix/bin/cti | lines 'mpi|pmix|fabric|otf2|trace-format' | lines -v libcti | expect_nothing
}

profiles_on_serial_and_threads() {
    write_tau_profile
    for threads in 1 3; do
        prefix/bin/cti profile -j $threads --format csv --unit us tau >profile.csv
        grep '^solve,1,7,500' profile.csv
    done
}

runs_an_mpi_program() {
    prefix/bin/cti-mpicc -o ranks "$source_root/tests/install/mpi_consumer/ranks.c"
    [[ $(timeout 60 prefix/bin/cti run -n 3 ./ranks) == 'CTI 3' ]]
}

says_that_otf2_is_missing() {
    mkdir otf2
    touch otf2/traces.otf2
    if prefix/bin/cti profile otf2 2>message; then false; fi
    grep -i 'buil.*OTF2\|OTF2.*buil' message
}

check_or_stop builds_with_yajl_alone
check profiles_on_serial_and_threads
check runs_an_mpi_program
check says_that_otf2_is_missing
