#!/bin/bash
# What the libraries and modules export, and what they need.
# shellcheck source=tests/support/checks.sh
source "$(dirname "$0")/../support/checks.sh"

defined() { nm --defined-only --extern-only --format=just-symbols "$@" | lines -v '^CTI_0$|^$|:$' | sort; }

exports_only_versioned_cti_names() {
    defined --dynamic "$build_root/$1" >exported
    [[ -s exported ]]
    lines -v '^(OTF2_)?CTI_\w+@@CTI_0$' exported | expect_nothing
}

static_library_shows_the_same() {
    defined --dynamic --without-symbol-versions "$build_root/$1" >shared
    defined "$build_root/packaging/$(basename "$1" .so).a" | diff shared -
}

every_declared_function_is_exported() {
    local headers=("$source_root"/include/cti/*.h)
    defined --dynamic --without-symbol-versions "$build_root"/{libcti.so,readers/libcti-readers.so,analysis/libcti-analysis.so,tools/libcti-query.so} >exported
    lines -h '^CTI_API ' "${headers[@]}" | lines -o '\bCTI_\w+\(' | tr -d '(' | lines -v '^CTI_PRINTF$' | sort -u |
        comm -23 - <(sort exported) | expect_nothing
}

libcti_needs_only_the_c_library() {
    ldd "$build_root/libcti.so" | lines -v 'linux-vdso|ld-linux|ld64|lib(c|m|dl|rt|pthread)\.so' | expect_nothing
}

module_exports_only_its_table() {
    [[ $(defined --dynamic "$build_root/$1") == CTI_Backend_module ]]
}

for library in libcti.so readers/libcti-readers.so analysis/libcti-analysis.so; do
    check exports_only_versioned_cti_names $library
    check static_library_shows_the_same $library
done
check exports_only_versioned_cti_names tools/libcti-query.so
check every_declared_function_is_exported
check libcti_needs_only_the_c_library
shopt -s nullglob
for module in "$build_root"/backends/*/cti-*.so; do check module_exports_only_its_table "${module#"$build_root/"}"; done
