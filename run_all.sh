#!/usr/bin/env bash
# Measures, then plots. Options go to `countbench run`; the exit status is that of the run, or with
# --baseline RUN the verdict.
# COUNTBENCH names another binary, and COUNTBENCH_PLOTS another folder for the plots.
set -uo pipefail

root=$(dirname "$(readlink -f "$0")")
countbench=${COUNTBENCH:-$root/build/countbench}
plots=${COUNTBENCH_PLOTS:-$root/plots}
if [ ! -x "$countbench" ]; then
    echo "run_all.sh: $countbench is not built; run 'make bench' in $root" >&2
    exit 2
fi

# An option given later wins, so the user's own --out does.
output=$("$countbench" run --out "$root/results" --draw-changes "$plots/changes" "$@")
status=$?
[ -z "$output" ] || printf '%s\n' "$output"
# The output ends with the run's folder; with --device all, each GPU's part of it does.
runs=()
while IFS= read -r line; do
    [ ! -f "$line/environment.csv" ] || runs+=("$line")
done <<<"$output"
[ ${#runs[@]} -gt 0 ] || exit "$status"

[ ! -d "$root/results/reference" ] || runs+=("$root/results/reference")
# The measurements stand without their plots, and `plot` says how to draw them later.
if page=$("$countbench" plot "${runs[@]}" --history "$(dirname "${runs[0]}")" --out "$plots"); then
    echo "Open $page" >&2
elif command -v gnuplot >/dev/null && [ "$status" = 0 ]; then
    status=4
fi
exit "$status"
