#!/bin/bash
# Includes point down the layers, and never back.
# shellcheck source=tests/support/checks.sh
source "$(dirname "$0")/../support/checks.sh"

# includes_only FOLDER OTHER...: beyond its own headers, the public ones and cti/base's, FOLDER uses only the others'.
includes_only() {
    local allowed
    allowed=$(IFS='|' && echo "$*|cti/base")
    cd "$source_root"
    lines -rn --include='*.[ch]' '^\s*#\s*include\s*["<]((cti/[^/]+|backends|readers|analysis|bindings|tools|tests|examples)/|\.\./)' "$1" |
        lines -v "include\s*[\"<]($allowed)[/.]" | expect_nothing
}

# The umbrella header pulls in nothing but CTI's headers and the C library's.
core_header_needs_no_third_party() {
    cc -M -I "$source_root/include" "$source_root/include/cti.h" | tr ' ' '\n' | lines -i 'mpi|pmix|rdma|otf2' |
        lines -v "^$source_root" | expect_nothing
}

# files_are_in_order FOLDER NAME...: each NAME.c and NAME.h includes, of that folder, only its own and earlier names.
files_are_in_order() {
    local folder=$1 name earlier=
    cd "$source_root"
    basename -a "$folder"/*.[ch] | sed 's/\..$//' | sort -u | diff - <(printf '%s\n' "${@:2}" | sort)
    for name in "${@:2}"; do
        earlier+=${earlier:+|}$name
        lines -H "include \"$folder/" "$folder/$name".[ch] | lines -v "\"$folder/($earlier)\.h\"" | expect_nothing
    done
}

every_folder_has_a_layer() {
    local folder
    for folder in "$source_root"/{cti,backends,bindings}/*/; do
        folder=${folder#"$source_root/"}
        grep -q "^check includes_only ${folder%/}\b" "$source_root/tests/source/layers.sh"
    done
}

check includes_only cti/base
check includes_only cti/type
check includes_only cti/event
check includes_only cti/p2p cti/type cti/event
check includes_only cti/coll cti/p2p cti/type cti/event
check includes_only cti/runtime cti/coll cti/p2p cti/type cti/event backends/{serial,threads,local}
check includes_only cti/profile
check includes_only cti/monitor cti/profile
check includes_only cti/recorder
check includes_only backends/shm
check includes_only backends/serial
check includes_only backends/threads backends/shm
check includes_only backends/local backends/shm
check includes_only backends/pmix backends/shm backends/clock
check includes_only backends/mpi backends/clock
check includes_only readers
check includes_only analysis
check includes_only tools analysis/{base,arrow} backends/local
check includes_only bindings/mpi
check includes_only bindings/python
check files_are_in_order cti/p2p span signature frame queue state group request outbox rendezvous mismatch control \
    match progress checkpoint send liveness wait endpoint handle operation channel message completion shrink
check every_folder_has_a_layer
check core_header_needs_no_third_party
