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
for folder in report analysis measure results verify workload keys device base; do
    forbid "harness/$folder" "$above"
    above+="|$folder"
done
forbid harness/report 'measure|device'
forbid harness/report/formats 'report/(advice|verdicts|pages)'
forbid harness/report/advice 'report/(verdicts|pages)'
forbid harness/report/verdicts 'report/(advice|pages)'
forbid harness/analysis 'measure|device'
forbid lib "$above"
forbid kernels "$above|lib"
forbid harness lib
forbid bench/planning 'bench/commands|commands'

# In kernels/, where includes are relative. The strategies, at the top and in folders of their own, may use anything.
above='weights|rows|ranks|families|cpu|hazards|primitives'
for folder in dispatch routes; do
    forbid "kernels/$folder" "$above"
    above+="|$folder"
done
for header in kernels/*.h kernels/*.cuh; do
    forbid "$header" "$above"
done
forbid kernels/input "$above"
if grep -nE '#include "\.\./[a-z_]+\.' kernels/input/* || grep -nE '#include *"[^"]*/' kernels/countbench/*; then
    echo "layers: kernels/input may use only kernels/countbench, and that only itself" >&2
    status=1
fi
exit "$status"
