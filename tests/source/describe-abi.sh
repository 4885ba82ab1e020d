#!/bin/bash
# Usage: describe-abi.sh SOURCE_TREE BUILD_TREE. Prints libabigail's description of the public interface.
#
# The libraries' own debug information shows what lies behind each opaque handle, and lacks the constants and the
# backend table. So this describes a probe instead, which sees only the public headers. It holds a pointer to each
# exported function and to the backend table, and for each constant a variable whose name carries the value.
set -euo pipefail
export LC_ALL=C
include=$(realpath "$1/include") build=$(realpath "$2")
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"

read -ra otf2 <<<"$(pkg-config --cflags otf2)"
compile() { cc -std=c11 -g -I "$include" "${otf2[@]}" -include public.h "$@"; }

constants() {
    compile -c -fno-eliminate-unused-debug-types -o empty.o -x c /dev/null
    readelf --debug-dump=info empty.o | grep -A1 DW_TAG_enumerator | grep -oE '\bCTI_\w+$'
    compile -E -dM -x c /dev/null | sed -nE 's/^#define (CTI_\w+) (\(|[0-9]|U?INT[0-9]|CTI_HANDLE).*/\1/p'
}

functions() {
    nm --dynamic --defined-only --without-symbol-versions --format=just-symbols \
        "$build"/{libcti.so,readers/libcti-readers.so,analysis/libcti-analysis.so,tools/libcti-query.so} | grep -E '^(OTF2_)?CTI_[A-Za-z]'
}

(cd "$include" && printf '#include <%s>\n' stdio.h ./*.h cti/*.h) | grep -v cti/mpi.h >public.h
shown=$(constants | sort | sed 's/.*/printf("char &_is_0x%jx;\\n", (uintmax_t)&);/')
compile -o values -x c - <<<"int main(void) { $shown }"
{
    ./values
    functions | sed 's/.*/__typeof__(&) *type_of_&;/'
    echo 'CTI_Backend *backend_table;'
} >probe.c
compile -shared -fPIC -o probe.so probe.c
abidw --no-show-locs --no-comp-dir-path --no-corpus-path --no-elf-needed --no-parameter-names --type-id-style hash probe.so
