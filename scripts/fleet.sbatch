#!/usr/bin/env bash
#SBATCH --job-name=countbench
#SBATCH --exclusive
#
# Runs the suite on every GPU of the allocation, one GPU at a time on each node, and then names the odd ones out.
#
#   sbatch --nodes=16 --gpus-per-node=8 scripts/fleet.sbatch /shared/results [OPTIONS FOR countbench run]
#
# The folder and the binary must be on a file system that the nodes share. The binary is $COUNTBENCH, or else
# build/countbench where the job was submitted, or else on the PATH. A node without a working GPU fails the job;
# only --device cpu measures CPUs.
set -uo pipefail

if [ $# = 0 ] || [[ $1 == -* ]]; then
    echo "usage: sbatch [SLURM OPTIONS] fleet.sbatch RESULTS_FOLDER [OPTIONS FOR countbench run]" >&2
    exit 2
fi
results=$1
shift
[ -n "${COUNTBENCH:-}" ] || COUNTBENCH=$(PATH=$SLURM_SUBMIT_DIR/build:$PATH command -v countbench) || {
    echo "fleet.sbatch: countbench is not built here and not on the PATH; set COUNTBENCH" >&2
    exit 2
}

# shellcheck disable=SC2317 # srun calls it
measure_node() {
    local gpus=${SLURM_GPUS_ON_NODE:-$(nvidia-smi -L 2>/dev/null | grep -c '^GPU')} status=0
    [[ $gpus -gt 0 && " $* " != *" --device"* ]] || gpus=1
    for ((gpu = 0; gpu < gpus; gpu++)); do
        "$COUNTBENCH" run --device "$gpu" "$@" >/dev/null || status=$?
    done
    [ "$status" = 0 ] || echo "$SLURMD_NODENAME: exit status $status" >&2
    return "$status"
}
export COUNTBENCH
export -f measure_node

srun --label --export=ALL --kill-on-bad-exit=0 --ntasks="$SLURM_JOB_NUM_NODES" --ntasks-per-node=1 \
    bash -c 'measure_node "$@"' bash "$@" --out "$results"
measured=$?
"$COUNTBENCH" fleet "$results"
judged=$?
exit $((measured && judged != 1 ? measured : judged))
