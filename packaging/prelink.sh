#!/bin/sh
# Usage: prelink.sh OUTPUT OBJCOPY COMPILER ARGUMENT...
# Links archives into one object and makes its hidden symbols local, so that a static library shows no more than the
# shared one does.
set -eu
output=$1 objcopy=$2
shift 2
"$@" -r -nostdlib -o "$output"
"$objcopy" --localize-hidden "$output"
