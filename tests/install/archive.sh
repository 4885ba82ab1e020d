#!/bin/bash
# CTI installed from a `meson dist` archive and then moved, as its users and outside programs meet it.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"
consumer=$source_root/tests/install/consumer
prefix=$scratch/moved
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig

installs_from_an_archive() {
    make_repository
    meson setup repository/build repository "${quick[@]}" --auto-features=disabled
    meson dist -C repository/build --no-tests --formats gztar
    tar -xf repository/build/meson-dist/cti-*.tar.gz
    rm -rf repository
    install_from cti-* --libdir lib
    mv prefix "$prefix"
}

holds_what_the_manual_lists() {
    ls "$prefix"/lib/{libcti{,-readers,-analysis}.{a,so,so.0},libcti-query.so.0} \
        "$prefix"/lib/cti/cti-{pmix,mpi-openmpi,mpi-mpich,mpi-abi}.so \
        "$prefix"/share/{man/man1/cti.1,bash-completion/completions/cti}
    diff -r --exclude cti-mpi "$source_root/include" "$prefix/include"
}

# shellcheck disable=SC2046 # pkg-config prints several words
builds_through_pkg_config() {
    mkdir pkg-config
    cc -o pkg-config/sum "$consumer/sum.c" $(pkg-config --cflags --libs cti)
    cc -o pkg-config/open "$consumer/open.c" $(pkg-config --cflags --libs cti-readers)
    cc -o pkg-config/sum_static "$consumer/sum.c" $(static_flags cti)
    cc -o pkg-config/open_static "$consumer/open.c" $(static_flags cti-readers)
    consumers_work pkg-config
    local example=$source_root/examples/analysis/costliest_paths.c
    cc -o pkg-config/paths "$example" $(pkg-config --cflags --libs cti-analysis)
    cc -o pkg-config/paths_static "$example" $(static_flags cti-analysis)
    pkg-config/paths demo >paths
    (($(wc -l <paths) == 5))
    pkg-config/paths_static demo | cmp - paths
}

static_flags() { pkg-config --cflags --libs --static "$1" | sed -E 's/-l(cti\S*)/-l:lib\1.a/g'; }

static_program_finds_modules() {
    [[ $(CTI_BACKEND_PATH=$(pkg-config --variable moduledir cti) under_mpirun 2 pkg-config/sum_static) == 'pmix 3' ]]
    cp -r "$prefix/lib/cti" pkg-config/
    [[ $(PATH=$PWD/pkg-config:$PATH under_mpirun 2 env sum_static) == 'pmix 3' ]]
}

builds_through_cmake() {
    PKG_CONFIG_PATH='' cmake -S "$consumer" -B cmake -G Ninja -DCMAKE_PREFIX_PATH="$prefix"
    cmake --build cmake
    consumers_work cmake
}

# shellcheck disable=SC2046 # pkg-config prints several words
mpi_programs_build_and_run() {
    local project=$source_root/tests/install/mpi_consumer program
    cmake -S "$project" -B mpi -G Ninja -DMPI_C_COMPILER="$prefix/bin/cti-mpicc" -DMPI_CXX_COMPILER="$prefix/bin/cti-mpicxx"
    cmake --build mpi
    "$prefix/bin/cti-mpicc" -Wall -Wpedantic -Werror -c "$project/ranks.c"
    "$prefix/bin/cti-mpicc" -o mpi/wrapped ranks.o
    cc -o mpi/by_pkg_config "$project/ranks.c" $(pkg-config --cflags --libs cti-mpi)
    for program in mpi/{ranks,ranks_cxx,wrapped,by_pkg_config}; do
        [[ $(timeout 60 "$prefix/bin/cti" run -n 3 "$program") == 'CTI 3' ]]
    done
    [[ $(mpi/wrapped) == 'CTI 1' && $(under_mpirun 2 mpi/wrapped) == 'CTI 2' ]]
    find "$prefix"/{bin,include,lib} -maxdepth 1 '(' -name 'mpi*' -o -name 'libmpi*' ')' | expect_nothing
}

outside_backend_conforms() {
    cp -r "$source_root/examples/socket_backend" .
    cc -shared -fPIC -Wall -Wextra -Werror "$(pkg-config --cflags-only-I cti | xargs)" -o socket_backend/cti-sockets.so \
        socket_backend/sockets.c
    export CTI_BACKEND_PATH=$PWD/socket_backend CTI_TIMEOUT=120
    "$prefix/bin/cti" backends >listing
    grep 'sockets.*Unix datagram' listing
    socket_backend/launch.sh 3 "$prefix/bin/cti-conformance"
    socket_backend/launch.sh 3 "$prefix/bin/cti" profile --format csv demo | cmp - alone.csv
}

isolate=(unshare --mount)
((EUID == 0)) || isolate+=(--map-root-user)

# Runs a command in a root folder that holds the installation, the libraries that `cti` itself links, and no other.
in_bare_root() {
    "${isolate[@]}" sh -c 'mount --rbind /proc bare/proc && exec unshare --root bare "$@"' sh "$@"
}

works_without_mpi_pmix_or_libfabric() {
    skip_on_this_machine_unless "${isolate[@]}" true
    mkdir -p bare/proc
    cp -r "$prefix" demo bare/
    ldd "$prefix/bin/cti" | grep -v "$prefix" | grep -oE '/\S+' | xargs cp --parents --target-directory bare
    for threads in 1 3; do in_bare_root /moved/bin/cti profile -j $threads --format csv /demo | cmp - alone.csv; done
    in_bare_root /moved/bin/cti backends --format csv >listing
    grep 'libpmix\.so' listing
    grep 'libmpi\.so' listing
}

check_or_stop installs_from_an_archive
check holds_what_the_manual_lists
check_or_stop profiles_alone_and_under_mpirun "$prefix"
check builds_through_pkg_config
check static_program_finds_modules
check builds_through_cmake
check mpi_programs_build_and_run
check outside_backend_conforms
check works_without_mpi_pmix_or_libfabric
