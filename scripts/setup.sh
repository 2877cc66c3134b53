#!/usr/bin/env bash
# Installs what building, plotting and testing need, if it is missing. The CUDA Toolkit is left to you.
# Usage: setup.sh [--ci]     --ci adds the linters and the other tools of .ci/run
set -euo pipefail

missing=()
# need PACKAGE COMMAND...: the package is missing unless the command succeeds.
need() {
    "${@:2}" >/dev/null 2>&1 || missing+=("$1")
}
has_header() {
    cc -E -include "$1" - </dev/null
}

need build-essential hash cc c++
need make command -v make
need gnuplot-nox command -v gnuplot
need libcmocka-dev has_header cmocka.h
need python3 command -v python3
case ${1:-} in
"") ;;
--ci)
    need clang-format command -v clang-format
    need clang-tidy command -v clang-tidy
    need shellcheck command -v shellcheck
    need python3-venv python3 -m ensurepip --version
    need python3-dev python3 -c 'import os, sysconfig; os.stat(sysconfig.get_path("include") + "/Python.h")'
    need cmake command -v cmake
    need chromium command -v chromium
    need pkgconf command -v pkg-config
    need munge command -v munge
    need slurm-client command -v sbatch
    need slurmctld test -x /usr/sbin/slurmctld
    need slurmd test -x /usr/sbin/slurmd
    ;;
*)
    echo "setup.sh: unknown option '$1'; the only one is --ci" >&2
    exit 2
    ;;
esac

if ! command -v nvcc >/dev/null && [ ! -x "${CUDA_HOME:-/usr/local/cuda}/bin/nvcc" ]; then
    echo "setup.sh: no CUDA Toolkit found. To measure a GPU, install 12.0 or newer and set CUDA_HOME."
fi
if [ ${#missing[@]} = 0 ]; then
    echo "setup.sh: nothing to install."
    exit 0
fi

as_root=()
[ "$(id -u)" = 0 ] || as_root=(sudo)
if command -v apt-get >/dev/null; then
    echo "setup.sh: installing with apt: ${missing[*]}"
    # A stale or broken source need not stop the packages from installing.
    "${as_root[@]}" apt-get update -qq || true
    if "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"; then
        exit 0
    fi
fi

# GPU nodes are often offline, or give no root. Measuring needs only the compilers and make.
echo "setup.sh: cannot use apt here. Install these (Debian's names) yourself: ${missing[*]}"
[[ -z ${1:-} && " ${missing[*]} " != *" build-essential "* && " ${missing[*]} " != *" make "* ]]
echo "setup.sh: measuring works without them; gnuplot is for the plots, and cmocka and python3 for the tests."
