# shellcheck shell=bash
# What the commands of ./dev share. All that they say goes to standard error.
set -euo pipefail
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
# shellcheck disable=SC2034
build=$root/${DEV_BUILD:-build}

# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"

fail() {
    echo "dev: $*" >&2
    exit 1
}

# Shows a command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1 </dev/null) || { echo "$output" >&2 && return 1; }
}

# configure FOLDER [OPTION...]. Assertions are on, unless an option says otherwise. The options count the first time
# only, so that `meson configure` keeps its effect.
configure() {
    local folder=$1 extra
    read -ra extra <<<"${DEV_MESON_OPTIONS-}"
    if [[ ! -f $folder/build.ninja ]]; then
        quietly meson setup "$folder" "$root" -Db_ndebug=false "${extra[@]}" "${@:2}"
    elif [[ /var/lib/dpkg/status -nt $folder/build.ninja ]]; then # a new package may be an optional dependency
        quietly meson setup --reconfigure "$folder" "$root"
    else
        quietly ninja -C "$folder" build.ninja
    fi
}

configure_sanitized() {
    CC=clang CFLAGS='-fno-sanitize-recover=all -gline-tables-only' configure "$1" -Db_sanitize="$2" \
        -Db_lundef=false -Doptimization=1 -Ddebug=false "${@:3}"
}

configure_fuzzers() { configure_sanitized "$build-fuzz" address,undefined -Dfuzzers=true -Dmpi=disabled -Dpmix=disabled; }

# compile FOLDER [TARGET...]
compile() {
    [[ $(ninja -C "$1" -n "${@:2}" 2>&1) == *'no work to do'* ]] || ninja -C "$1" "${@:2}" >&2
}
