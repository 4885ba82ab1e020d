#!/bin/bash
# Builds the command and its modules, then runs it on the arguments or on a new demo trace.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

if ! (need "${reader_packages[@]}"); then
    need "${run_packages[@]}"
    echo "Going on without zlib or expat, which compressed input and Cube profiles need" >&2
fi
configure "$build" -D{tools,otf2}=enabled
compile "$build" command
(($# == 0)) || exec "$build/tools/cti" "$@"

compile "$build" examples/demo_trace
rm -rf "$build/demo"
quietly "$build/examples/demo_trace" "$build/demo"
echo "cti profile $(realpath --relative-base=. "$build/demo")" >&2
exec "$build/tools/cti" profile "$build/demo"
