#!/usr/bin/env bash
# Prints a header that includes the given CUDA sources, so that their headers are parsed once. Each file gets a
# namespace of its own, which its headers must stay out of: they are all included first.
# Usage, from the root of the tree: group.sh SOURCE...
set -euo pipefail

for source in "$@"; do
    sed -n "/\.def\"/d; s|^#include \"|&${source%/*}/|p; /^#include </p" "$source"
done
for source in "$@"; do
    printf 'namespace %s\n{\n#include "%s"\n}\n' "${source//[\/.]/_}" "$source"
done
