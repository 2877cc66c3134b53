#!/usr/bin/env bash
# Checks that `make dist` packs every file in git, and the Python sdist all but the recorded results.
# Needs scikit-build-core.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Prints the files named on standard input that the archive in this folder lacks.
lacking() {
    tar -tf "$1"/*.tar.gz | cut -d/ -f2- | sort >"$scratch/packed"
    sort | comm -23 - "$scratch/packed" | sed "s/^/${1##*/} lacks /"
}

make -s dist BUILD="$scratch/dist"
python3 -c 'import sys, scikit_build_core.build as b; b.build_sdist(sys.argv[1])' "$scratch/sdist"
git ls-files | lacking "$scratch/dist" >"$scratch/faults"
git ls-files ':!results' | lacking "$scratch/sdist" >>"$scratch/faults"
cat "$scratch/faults"
[ ! -s "$scratch/faults" ]
