#!/usr/bin/env bash
# Builds for the oldest card with the oldest toolkit, which it installs from conda-forge under build/. Needs micromamba.
set -euo pipefail
cd "$(dirname "$0")/.."
toolkit=$PWD/build/oldest/toolkit

if [ ! -x "$toolkit/bin/nvcc" ]; then
    command -v micromamba >/dev/null || {
        echo "oldest_toolkit.sh: CUDA 12.0 comes from conda-forge, so install micromamba first." >&2
        exit 1
    }
    micromamba create --quiet --yes --prefix "$toolkit" --override-channels --channel conda-forge \
        cuda-version=12.0 cuda-nvcc cuda-cudart-static cuda-cccl
fi
# The system's compiler may be too new for this nvcc. One that suits it comes with it.
compiler=$(echo "$toolkit"/bin/*-conda-linux-gnu-g++)
NVCC_PREPEND_FLAGS="-ccbin $compiler" make bench NVCC="$toolkit/bin/nvcc" BUILD=build/oldest CUDA_ARCH=75 CFLAGS=-O0
build/oldest/countbench list >/dev/null
