#!/usr/bin/env bash
# Prints the C file behind embedded_code (harness/base/embedded.h), in two steps.
# Usage: code_hashes.sh summary OBJECT, for each object; then code_hashes.sh table SUMMARY...
set -euo pipefail
export LC_ALL=C

# The object's instructions and constants, for the GPU and for the host, which holds the launch shapes; then its symbols.
# Strings, names and debugging data are left out, since comments and paths reach those.
summary() {
    local sections
    mapfile -t sections < <(objdump -h "$1" | awk '$2 ~ /^\.(nv_fatbin|text.*|rodata|rodata\.cst.*)$/ { print "-j" $2 }')
    objdump -s "${sections[@]}" "$1" | grep '^ ' | sha256sum | sed 's/^/code /'
    nm -gP "$1"
}

# Each strategy, set of probes or list of JIT copies, with the hashes of its own object and of those that it calls.
reach() {
    awk 'FNR == 1 { code[FILENAME] = $2; next }
         $2 == "U" { needs[FILENAME] = needs[FILENAME] " " $1 }
         $2 ~ /^[TDRB]$/ { home[$1] = FILENAME }
         function visit(file, root,    count, names, i, hashes) {
             if (seen[root, file]++) return ""
             count = split(needs[file], names)
             for (i = 1; i <= count; i++) if (names[i] in home) hashes = hashes visit(home[names[i]], root)
             return code[file] hashes
         }
         END { for (name in home) if (name ~ /^(strategy_|probes_|registry_jit$)/) print name, visit(home[name], name) }' "$@" | sort
}

table() {
    local name hashes rows=
    echo '#include "harness/base/embedded.h"'
    while read -r name hashes; do
        echo "extern const char ${name}[];"
        rows+="{\"$name\", $name, \"sha256:$(sha256sum <<<"$hashes" | cut -c1-12)\"},"$'\n'
    done < <(reach "$@")
    echo "const struct embedded_code embedded_code[] = {$rows{0}};"
}

case $1 in
summary) summary "$2" ;;
table) table "${@:2}" ;;
*) exit 2 ;;
esac
