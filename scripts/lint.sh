#!/bin/bash
# clang-format, clang-tidy and shellcheck, on the given files and folders or on everything.
set -euo pipefail
cd "$(dirname "$0")/.."
[[ -f build/build.ninja ]] || meson setup build >&2
ninja -C build build.ninja >/dev/null

matching() { git ls-files --cached --others --exclude-standard -- "${@:2}" | { grep -E "$1" || true; }; }
status=0
matching '\.[ch]$' "$@" | xargs -r clang-format --dry-run --Werror || status=1
matching '\.c$' "$@" | xargs -r -n 4 -P "$(nproc)" clang-tidy --quiet -p build --extra-arg=-fno-caret-diagnostics || status=1
matching '\.sh$|^dev$|^\.ci/run$' "$@" | xargs -r shellcheck -x || status=1
exit $status
