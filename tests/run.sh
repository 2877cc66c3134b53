#!/usr/bin/env bash
# Runs test programs, each in an empty folder of its own. Usage: run.sh BUILD_FOLDER PROGRAM...
set -u
root=$(dirname "$(dirname "$(readlink -f "$0")")")
build=$(readlink -f "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export ROOT=$root BUILD=$build PATH=$build/sanitized:$PATH
# A sanitizer's report must not pass for one of the program's own exit statuses.
export ASAN_OPTIONS=exitcode=99:handle_segv=0:allocator_may_return_null=1 UBSAN_OPTIONS=exitcode=99
unset MAKEFLAGS MAKELEVEL

failed=()
for program in "${@:2}"; do
    program=$(readlink -f "$program")
    (cd "$(mktemp -d -p "$scratch")" && "$program") || failed+=("${program##*/}")
done
[ ${#failed[@]} = 0 ] || echo "FAILED: ${failed[*]}"
[ ${#failed[@]} = 0 ]
