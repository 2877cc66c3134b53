#!/usr/bin/env bash
# Builds and runs the benchmark of the verdicts, tools/false_alarms/. It needs no GPU.
# Usage: false_alarms.sh [--trials N] [--seed N] [RUNS_OF_ONE_MODEL...]; with no arguments, the recorded H100 runs.
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "$0")")")
make -C "$root" --no-print-directory BUILD=build/host NVCC= false-alarms >&2
[ $# -gt 0 ] || set -- "$root"/results/reference/*H100*
exec "$root/build/host/false_alarms" "$@"
