#!/usr/bin/env bash
# Builds and tests with the oldest toolkit, which it installs from conda-forge under build/. Needs micromamba.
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
export NVCC_PREPEND_FLAGS
NVCC_PREPEND_FLAGS="-ccbin $(echo "$toolkit"/bin/*-conda-linux-gnu-g++)"

# sm_90's code uses all that a toolkit may lack; the ordinary build compiles sm_75's. No kernel of this build is run, so
# none is optimised, which halves the time. Each file is compiled on its own, as a user would.
tests=(build/oldest/tests/cuda/test_{driver,gpu_cases,plans})
make bench "${tests[@]}" NVCC="$toolkit/bin/nvcc" BUILD=build/oldest CUDA_ARCH=90 CFLAGS=-O0 \
    CU_GROUPS= NVCCFLAGS='-O0 -Xcicc -O0 -Xptxas -O0'
tests/run.sh build/oldest "${tests[@]}"
