#!/usr/bin/env bash
# Redraws plots/reference, and rewrites the README's generated parts from the H100 run with the oldest driver.
# Usage, from the root of the tree: reference.sh BINARY
set -euo pipefail
rm -rf plots/reference
"$1" plot results/reference --out plots/reference
"$1" history results/reference --out plots/reference/history
find plots/reference \( -name '*.dat' -o -name '*.gp' \) -delete

pages=$(printf '%s\n' plots/reference/NVIDIA-H100*/* | sort -t Z -k 2 -V | head -n 1)
sed -i -E -e "s,plots/reference/NVIDIA-H100[^/]*/[^/]*/,$pages/,g" \
    -e '/<!-- headline -->/,/<!-- end -->/{/<!--/!d}' README.md
sed -i "/<!-- headline -->/r $pages/headline.md" README.md
