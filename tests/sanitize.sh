#!/usr/bin/env bash
# Runs the small inputs of every exact strategy under compute-sanitizer, a process on each core. Usage: sanitize.sh BINARY
set -euo pipefail

# The program names its kinds when it refuses one. `auto` takes no simulated events.
kinds() {
    { "$1" verify --device cpu --kind '?' 2>&1 || true; } | sed -n 's/.*valid values are //p' | tr -s ', ' '\n' | grep -vx simulated
}

# `auto` has the most cases, so it goes first, a kind at a time.
choices() {
    kinds "$1" | sed 's/^/--strategy auto --kind /'
    "$1" list | awk '/^[a-z_]+ +gpu(, [a-z]+)? +exact / && $1 != "auto" && !seen[$1]++ { print "--strategy", $1 }'
}

# sanitize BINARY TOOL OPTION... Status 3 means that this card cannot run the strategy.
sanitize() {
    local output status=0
    output=$(compute-sanitizer --tool "$2" --error-exitcode 1 "$1" verify --device 0 --quick "${@:3}" 2>&1) || status=$?
    case $status in
    0) echo "clean: ${*:2}" ;;
    3) echo "skipped: ${*:2}" ;;
    *) printf '%s\nFAILED: %s\n' "$output" "${*:2}" && return 1 ;;
    esac
}
export -f sanitize

for tool in racecheck memcheck; do
    choices "$1" | sed "s/^/$tool /"
done | xargs -L 1 -P "$(nproc)" bash -c "sanitize \"\$@\"" - "$1"
