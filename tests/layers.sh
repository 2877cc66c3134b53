#!/usr/bin/env bash
# Fails if a folder includes a header that it may not: docs/contributing.md has the order. Run it from the tree's root.
set -u
status=0
# forbid FOLDER 'OTHER|OTHER'
forbid() {
    if grep -rnE "#include \"(\.\./)*(harness/)?($2)/" "$1"; then
        echo "layers: $1 must not use $2" >&2
        status=1
    fi
}

above=bench
for folder in report analysis measure results workload keys device base; do
    forbid "harness/$folder" "$above"
    above+="|$folder"
done
forbid harness/report 'measure|device'
forbid harness/analysis 'measure|device'
forbid lib "$above"
forbid kernels "$above|lib"
forbid harness lib
forbid bench/planning 'bench/commands|commands'
exit "$status"
