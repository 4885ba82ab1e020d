#!/bin/bash
# Every ```c block of the README and the manual compiles, and every link between their pages leads somewhere.
# A block with an #include is a whole file, and is linked if it has a main. Any other is the body of a function.
# shellcheck source=tests/support/checks.sh
source "$(dirname "$0")/../support/checks.sh"
fence='^ *```'

wrap_in_function() {
    printf '#include <%s>\n' cti.h inttypes.h stdio.h stdlib.h string.h
    (cd "$source_root/include" && printf '#include <%s>\n' cti/*.h) | grep -v cti/mpi.h
    printf 'int block(void) {\n%s\nreturn 0; }\n' "$1"
}

# block_compiles PAGE LINE
block_compiles() {
    local code packages=() third_party=() flags=(-std=gnu11 -Wall -Werror -I "$source_root/include")
    code=$(echo "#line $(($2 + 1)) \"$1\"" && sed -n "1,$2d; /$fence/q; p" "$source_root/$1")
    if [[ $code != *'#include'* ]]; then
        wrap_in_function "$code" | cc "${flags[@]}" -Wno-unused -fsyntax-only -x c -
        return
    fi
    if [[ $code == *otf2* ]]; then packages+=(otf2); fi
    if [[ $code == *mpi.h* ]]; then packages+=(mpi-c); fi
    if ((${#packages[@]})); then
        skip_unless pkg-config --exists "${packages[@]}"
        read -ra third_party <<<"$(pkg-config --cflags --libs "${packages[@]}")"
    fi
    if [[ $code != *' main('* ]]; then flags+=(-c -Wno-unused-function); fi
    cc "${flags[@]}" -o block -x c - -L"$build_root"{,/readers,/analysis,/tools} -lcti{-query,-analysis,-readers,} -lm \
        "${third_party[@]}" <<<"$code"
}

links_lead_somewhere() {
    cd "$(dirname "$source_root/$1")"
    sed "/$fence/,/$fence/d" "$source_root/$1" | lines -o '\]\([^):#]+[)#]' | tr -d '](#)' | xargs -r ls -d >/dev/null
}

lists_the_mpi_functions() {
    "$source_root/bindings/mpi/list-functions.sh" "$1" | sort | comm -23 - <(sort "$source_root/docs/mpi.md" ) | expect_nothing
}

check lists_the_mpi_functions covered
check lists_the_mpi_functions unsupported
shopt -s nullglob
for path in "$source_root"/{,docs/}*.md; do
    page=${path#"$source_root/"}
    while IFS=: read -r line _; do check block_compiles "$page" "$line"; done < <(lines -n "${fence}c$" "$path")
    check links_lead_somewhere "$page"
done
