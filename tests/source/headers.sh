#!/bin/bash
# Each public header compiles alone and twice over, as C11 and as C++17.
# shellcheck source=tests/support/checks.sh
source "$(dirname "$0")/../support/checks.sh"

# Sets third_party to a package's flags, with no warnings from its headers.
system_flags() {
    skip_unless pkg-config --exists "$1"
    read -ra third_party <<<"$(pkg-config --cflags "$1" | sed -E 's/(^| )-I/ -isystem /g')"
}

compiles_alone() {
    local flags=(-fsyntax-only -Wall -Wextra -Wpedantic -Werror -I "$source_root/include") third_party=()
    case $1 in
    otf2-cti.h) system_flags otf2 ;;
    cti/mpi.h) system_flags mpi-c ;;
    esac
    printf '#include <%s>\n' "$1" "$1" >header.c
    cc -std=c11 "${flags[@]}" "${third_party[@]}" header.c
    c++ -std=c++17 -x c++ "${flags[@]}" "${third_party[@]}" -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX header.c
}

for header in "$source_root"/include/{,cti/}*.h; do check compiles_alone "${header#"$source_root/include/"}"; done
