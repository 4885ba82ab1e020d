#!/bin/bash
# Usage: launch.sh RANKS PROGRAM [ARGUMENT...]. Runs a job on the sockets backend, and ends it when a rank fails.
set -eu
SOCKETS_FOLDER=$(mktemp -d)
export SOCKETS_FOLDER SOCKETS_SIZE=$1 CTI_BACKEND=sockets
trap 'jobs -pr | xargs -r kill; rm -r "$SOCKETS_FOLDER"' EXIT

for ((rank = 0; rank < SOCKETS_SIZE; rank++)); do
    SOCKETS_RANK=$rank "${@:2}" &
    ranks[$!]=$!
done
while ((${#ranks[@]})); do
    wait -n -p ended "${ranks[@]}"
    unset "ranks[${ended:?}]"
done
