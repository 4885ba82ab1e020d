#!/bin/bash
# Usage: describe-abi.sh SOURCE_TREE BUILD_TREE. Prints libabigail's description of the public interface.
#
# The libraries' own debug information shows what lies behind each opaque handle, and lacks the constants and the
# backend table. So this describes a probe instead, which sees only the public headers: it holds a pointer to each
# exported symbol and to the backend table, and the value of each enumerator.
set -euo pipefail
include=$(realpath "$1/include") build=$(realpath "$2")
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"

read -ra otf2 <<<"$(pkg-config --cflags otf2)"
compile() { cc -std=c11 -g -fPIC -shared -I "$include" "${otf2[@]}" -o probe.so probe.c "$@"; }

(cd "$include" && printf '#include <%s>\n' ./*.h cti/*.h) | grep -v cti/mpi.h >probe.c
compile -fno-eliminate-unused-debug-types
{
    echo 'enum constants {'
    readelf --debug-dump=info probe.so | grep -A1 DW_TAG_enumerator | grep -oE '\bCTI_\w+$' | sort | sed 's/.*/is_& = &,/'
    echo '} constants;'
    nm --dynamic --defined-only --without-symbol-versions --format=just-symbols "$build"/{libcti,readers/libcti-readers}.so |
        grep -E '^(OTF2_)?CTI_[A-Za-z]' | sed 's/.*/__typeof__(&) *type_of_&;/'
    echo 'CTI_Backend *backend_table;'
} >>probe.c
compile
abidw --no-show-locs --no-comp-dir-path --no-corpus-path --no-elf-needed --no-parameter-names --type-id-style hash probe.so
