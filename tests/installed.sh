#!/usr/bin/env bash
# Builds the examples in the current folder from an installed copy alone, as its users would.
# Usage: installed.sh PREFIX     NVCC names the compiler
set -euo pipefail
prefix=$(readlink -f "$1")
nvcc=$(command -v "${NVCC:-nvcc}")
examples=$prefix/share/countbench/examples
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig
read -ra plugin_flags < <(pkg-config --cflags countbench-plugin)
read -ra library_flags < <(pkg-config --cflags --libs countbench)
read -ra static_flags < <(pkg-config --static --cflags --libs countbench)

"$nvcc" -std=c++20 -O3 -arch=native -shared -Xcompiler -fPIC "${plugin_flags[@]}" "$examples/bank_copies.cu" \
    -o bank_copies.so &
"$nvcc" "$examples/library/count.c" "${library_flags[@]}" -Xlinker -rpath="$prefix/lib" -o count
"$nvcc" "$examples/library/count.c" "${static_flags[@]}" -o count_static
cmake -S "$examples/library" -B cmake -DCMAKE_PREFIX_PATH="$prefix" -DCUDAToolkit_ROOT="${nvcc%/bin/*}" >/dev/null
cmake --build cmake >/dev/null
wait $!
