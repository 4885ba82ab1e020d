# shellcheck shell=bash
# What the installation tests share. They use CTI as a stranger would, so nothing of the build tree is in reach.
# shellcheck source=tests/support/checks.sh
source "$(dirname "$0")/../support/checks.sh"
unset LD_LIBRARY_PATH PKG_CONFIG_PATH "${!CTI_@}"

# Unoptimised, since these builds are about where files go.
quick=(--buildtype=plain -Dtests=disabled)

# Several builds differ only in their folder, so ccache, where there is one, can share their objects.
export CCACHE_BASEDIR=$scratch CCACHE_NOHASHDIR=1

# Makes ./repository, a git repository of the working tree as it is now.
make_repository() {
    skip_on_this_machine_unless git -C "$source_root" rev-parse
    git init -q -b main repository
    git -C "$source_root" ls-files -z --cached --others --exclude-standard |
        tar -C "$source_root" --null --ignore-failed-read -T - -c | tar -C repository -x
    git -C repository add -A
    git -C repository -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit -qm snapshot
}

# install_from FOLDER [OPTION...]. Installs into ./prefix, keeps a demo trace in ./demo, and deletes FOLDER.
install_from() {
    meson setup "$1/build" "$1" --prefix "$PWD/prefix" "${quick[@]}" "${@:2}"
    meson install -C "$1/build" --quiet
    if [[ -x $1/build/examples/demo_trace ]]; then "$1/build/examples/demo_trace" "$PWD/demo" 4; fi
    rm -rf "$1"
}

# under_mpirun RANKS PROGRAM...
under_mpirun() {
    PRTE_MCA_plm_ssh_agent=false timeout 120 mpirun.openmpi --allow-run-as-root --oversubscribe --mca plm_rsh_agent false \
        --mca oob_tcp_if_include lo --mca pml ob1 --mca btl self,vader --mca orte_tmpdir_base "$scratch" -n "$@" </dev/null
}

# profiles_alone_and_under_mpirun PREFIX
profiles_alone_and_under_mpirun() {
    local profile=("$1/bin/cti" profile --format csv demo)
    "${profile[@]}" >alone.csv
    (($(wc -l <alone.csv) > 3))
    under_mpirun 3 "${profile[@]}" | cmp - alone.csv
    under_mpirun 2 "${profile[@]}" --backend mpi | cmp - alone.csv
}

# A TAU profile, which every build can read, in ./tau.
write_tau_profile() {
    mkdir -p tau
    printf '%s\n' '1 templated_functions_MULTI_TIME' '# Name Calls Subrs Excl Incl ProfileCalls #' \
        '"solve" 7 0 500 500 0 GROUP="TAU_USER"' '0 aggregates' >tau/profile.0.0.0
}

# consumers_work FOLDER: the programs of consumer/, as built there.
consumers_work() {
    write_tau_profile
    for kind in '' _static; do
        [[ $("$1/sum$kind") == 'serial 1' ]]
        [[ $("$1/open$kind" tau) == '1 location' ]]
    done
    readelf --dynamic "$1"/{sum,open}_static | lines 'NEEDED.*libcti' | expect_nothing
    [[ $(under_mpirun 3 "$1/sum") == 'pmix 6' ]]
}
