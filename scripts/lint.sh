#!/bin/bash
# The formatters, linters and type checkers of every language, on the given files and folders or on everything.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

need "${lint_packages[@]}"
configure "$build"

# Some files are built several times over, and clang-tidy would check each.
mkdir -p "$build/lint"
jq 'unique_by(.file)' "$build/compile_commands.json" >"$build/lint/compile_commands.json"

listing=$(git ls-files --cached --others --exclude-standard --full-name -- "${@:-$root}")
[[ $listing ]] || fail "no file of the project matches: $*"
cd "$root"

matching() { grep -E "$1" <<<"$listing" || true; }

# Debian 12 has no ruff.
PATH+=:$build/lint/ruff/bin
if [[ $(matching '\.pyi?$') ]] && ! command -v ruff >/dev/null; then
    command -v micromamba >/dev/null || fail "the Python files need ruff: install it, or micromamba to fetch it"
    quietly micromamba create --yes --prefix "$build/lint/ruff" --override-channels --channel conda-forge ruff
fi

status=0
matching '\.[ch]$' | xargs -r clang-format --dry-run --Werror || status=1
# The programs that the installation tests build are not in Meson's list, and need to be told of the public headers.
matching '\.c$' | xargs -r -n 4 -P "$(nproc)" clang-tidy --quiet -p "$build/lint" \
    --extra-arg={-fno-caret-diagnostics,-idirafter"$root"/{,bindings/mpi/}include} || status=1
matching '\.(sh|bash)$|mpicc\.in$|^dev$|^\.ci/run$' | xargs -r shellcheck --external-sources || status=1
matching '\.pyi?$' | xargs -r ruff check --quiet --no-cache || status=1
matching '\.pyi?$' | xargs -r ruff format --quiet --no-cache --diff || status=1
matching '^(bindings|scripts|tools)/.*\.pyi?$' |
    xargs -r mypy --strict --no-error-summary --cache-dir "$build/lint/mypy" || status=1
# ESLint's modules are Debian's, where a Node.js from elsewhere does not look. The scripts share one scope, so tsc takes all.
matching '\.js$' | NODE_PATH=/usr/share/nodejs xargs -r eslint --format unix || status=1
[[ -z $(matching '\.js$') ]] || tsc --project . || status=1
exit $status
