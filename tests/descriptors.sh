#!/usr/bin/env bash
# nvcc 12.0 silently drops whatever follows a skipped member in a designated initialiser, so a strategy's descriptor must
# name its members without a gap. Usage: descriptors.sh CUDA_SOURCE...
set -euo pipefail

members=$(sed -En '/^struct strategy \{/,/^};/s/^    [a-z][^(;]*[ *](\(\*)?([a-z_]+)[;)].*/\2/p' "$(dirname "$0")/../kernels/strategy.h")
awk -v members="$members" '
    BEGIN { for (i = split(members, names); i; i--) place[("." names[i])] = i }
    $2 == "=" && $1 in place {
        if (place[$1] > named + 1) {
            printf "%s:%d: name .%s before %s, or nvcc 12.0 drops the rest\n", FILENAME, FNR, names[named + 1], $1
            failed = 1
        }
        named = place[$1]
    }
    END { exit failed }' "$@"
