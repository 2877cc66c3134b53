#!/usr/bin/env bash
# Draws the recorded runs and a run of the CPU, and has Chromium check every page with pages.html.
# Usage: pages.sh BINARY
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "$0")")")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$1" run --device cpu --processes 1 --events 2^12 \
    --sweep counters,key_types,small,streams,weights,wide_weights,bins,in_kernel,rows,dimensions,ranks \
    --out "$scratch/results" >/dev/null 2>&1
# Two made-up cards beside it, so that there is a fleet.
for card in b c; do
    cp -R "$scratch"/results/*/2* "$scratch/results/$card"
    sed -i "s/^gpu_uuid,/&$card/" "$scratch/results/$card/environment.csv"
done
front=$("$1" plot "$root/results/reference" "$scratch/results" --out "$scratch/plots")

# The sandbox does not start as root, and the pages are our own.
chromium --headless --no-sandbox --disable-gpu --disable-background-networking --allow-file-access-from-files \
    --user-data-dir="$scratch/profile" --virtual-time-budget=60000 --dump-dom "file://$root/tests/pages.html#$front" \
    >"$scratch/found" 2>"$scratch/log"
grep '^OPENED' "$scratch/found" || { cat "$scratch/log" && exit 1; }
! grep '^FAULT' "$scratch/found"
