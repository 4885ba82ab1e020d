#!/bin/bash
# Every predefined handle initialises a C++ static at compile time, to the number that it has in C.
# shellcheck source=tests/support/checks.sh
source "$(dirname "$0")/../support/checks.sh"

handles_are_constant() {
    {
        echo '#include <cti.h>'
        sed -nE 's/^#define (CTI_\w+) CTI_HANDLE\((\w+), ([0-9]+)\)$/\1 \2 \3/p' "$source_root"/include/cti/*.h >handles
        while read -r name type _; do echo "constinit $type kept_$name = $name;"; done <handles
        echo 'constinit const void *in_place = CTI_IN_PLACE;'
        echo 'int main() { return 0'
        while read -r name _ number; do echo "|| reinterpret_cast<uintptr_t>(kept_$name) != $number"; done <handles
        echo '; }'
    } >handles.cc
    grep -q kept_CTI_GROUP_WORLD handles.cc
    "$1" -std=c++20 -Wall -Wextra -Wpedantic -Wold-style-cast -Werror -I "$source_root/include" handles.cc -o program
    ./program
}

check handles_are_constant c++
if command -v clang++ >/dev/null; then check handles_are_constant clang++; fi
