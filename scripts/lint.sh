#!/bin/bash
# clang-format, clang-tidy and shellcheck, on the given files and folders or on everything.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

need "${lint_packages[@]}"
configure "$build"
quietly ninja -C "$build" build.ninja

listing=$(git ls-files --cached --others --exclude-standard --full-name -- "${@:-$root}")
[[ $listing ]] || fail "no file of the project matches: $*"
cd "$root"

matching() { grep -E "$1" <<<"$listing" || true; }

status=0
matching '\.[ch]$' | xargs -r clang-format --dry-run --Werror || status=1
matching '\.c$' | xargs -r -n 4 -P "$(nproc)" clang-tidy --quiet -p "$build" --extra-arg=-fno-caret-diagnostics || status=1
matching '\.(sh|bash)$|^dev$|^\.ci/run$' | xargs -r shellcheck --external-sources || status=1
exit $status
