#!/bin/sh
# Prints the C file behind harness/base/embedded.h.
# Usage: embed.sh VERSION KERNEL_FLAGS 'KERNEL FILES' FILE...
set -eu

# shellcheck disable=SC2086 # the third argument is a list
kernel_hash=$({ echo "$2" && cat $3; } | sha256sum | cut -c1-16)
echo '#include "harness/base/embedded.h"'
echo "const char embedded_version[] = \"$1\";"
echo "const char embedded_kernel_flags[] = \"$2\";"
echo "const char embedded_kernel_hash[] = \"$kernel_hash\";"
shift 3
for file; do
    echo "const char embedded_$(basename "$file" | tr . _)[] = {"
    od -An -v -td1 "$file" | sed 's/[0-9] /&,/g; s/$/,/'
    echo '0};'
done
