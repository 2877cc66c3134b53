#!/usr/bin/env bash
# Disassembles a binary and holds every kernel, for every architecture, to the rules. Usage: audit.sh BINARY RULES
set -euo pipefail
command -v cuobjdump >/dev/null || {
    echo "audit: cuobjdump and nvdisasm, from the CUDA Toolkit, must be on the PATH" >&2
    exit 2
}

cuobjdump -sass "$1" | grep -E 'Function :|code for sm_|/\*[0-9a-f]{4,}\*/' | c++filt | awk -v rules="$2" '
    function finish_kernel(r) {
        for (r in applies) {
            checked[r]++
            if (wanted[r] == "0" ? seen[r] > 0 : seen[r] < wanted[r] + 0) {
                printf "FAILED %s %s: %s: %d of %s, where %s are wanted\n", arch, kernel, proves[r], seen[r], which[r], wanted[r]
                failed[r] = 1
            }
        }
        split("", applies)
        split("", seen)
    }
    BEGIN {
        while ((getline line < rules) > 0)
            if (line !~ /^#/ && split(line, field, " ; ") == 4) {
                kernels[++count] = field[1]; wanted[count] = field[2]; which[count] = field[3]; proves[count] = field[4]
            }
    }
    /code for sm_/ { finish_kernel(); arch = $3; next }
    /Function :/ {
        finish_kernel()
        kernel = $0
        sub(/.*Function : (void )?(kernels_[a-z_]+_cu::)?/, "", kernel) # less the namespace of scripts/group.sh
        for (r = 1; r <= count; r++)
            if (kernel ~ kernels[r])
                applies[r] = 1
        next
    }
    { for (r in applies) seen[r] += $0 ~ which[r] }
    END {
        finish_kernel()
        for (r = 1; r <= count; r++) {
            if (!checked[r])
                printf "FAILED no kernel matches %s\n", kernels[r]
            bad += !checked[r] || failed[r]
        }
        printf "audit: %d passed, %d failed\n", count - bad, bad
        exit bad > 0 || !count
    }'
