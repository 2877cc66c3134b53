#!/usr/bin/env bash
# Starts a Slurm of three nodes on loopback and runs scripts/fleet.sbatch on it, with the CPU as the device.
# Usage, as root: slurm.sh BINARY
set -euo pipefail
COUNTBENCH=$(readlink -f "$1")
job=$(readlink -f "$(dirname "$0")/../scripts/fleet.sbatch")
home=$(mktemp -d)
export COUNTBENCH SLURM_CONF=$home/slurm.conf PATH=$PATH:/usr/sbin
daemons=()
clean_up() {
    kill "${daemons[@]}" 2>/dev/null || true
    wait
    rm -rf "$home"
}
trap clean_up EXIT
cd "$home"
chmod 755 .

start() {
    "$@" >>daemons.log 2>&1 &
    daemons+=($!)
}

fail() {
    echo "FAILED: $1"
    tail -n 20 ./*.log ./*.out
    exit 1
}

# submit STATUS NAME OPTION...: the job must end with that status.
submit() {
    local status=0
    timeout 120 sbatch --quiet --wait --nodes=3 --output="$2.out" "$job" "$home/$2" --strategy cpu_private --counters 64 \
        --distribution uniform --source memory --events 5000 --processes 3 "${@:3}" || status=$?
    [[ $status =~ ^($1)$ ]] || fail "the job $2 ended with $status, not $1"
}

port=$((20000 + $$ % 10000))
cat >slurm.conf <<CONF
ClusterName=countbench
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=$port
SlurmUser=root
AuthInfo=socket=$home/munge.socket
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
StateSaveLocation=$home/state
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd-%n.pid
SlurmdSpoolDir=$home/spool-%n
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SlurmdParameters=config_overrides
NodeName=node[1-3] NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 Port=[$((port + 1))-$((port + 3))] CPUs=1
PartitionName=all Nodes=ALL Default=YES
CONF
mungekey --create --keyfile=munge.key
start munged --foreground --force --key-file=munge.key --socket="$home/munge.socket" --pid-file=munged.pid --seed-file=munged.seed
timeout 10 sh -c 'until [ -S munge.socket ]; do sleep 0.1; done' || fail "munge did not start"
start slurmctld -D
for node in node1 node2 node3; do
    start slurmd -D -N "$node"
done
# shellcheck disable=SC2016 # the inner shell expands it
timeout 60 sh -c 'until [ "$(sinfo -h -t idle -o %D 2>/dev/null)" = 3 ]; do sleep 0.5; done' || fail "the nodes did not come up"

# Three nodes on the same few cores may or may not look alike, so any verdict will do, but not a failure.
submit '0|1|3' before --device cpu
[ "$(grep -h '^host,' before/*/*/environment.csv | sort | xargs)" = "host,node1 host,node2 host,node3" ] || fail "not one run a node"
[ "$(cat before/*/*/environment.csv | grep -c '^complete,true')" = 3 ] || fail "a run is incomplete"
grep -q '^Verdict:' before.out || fail "the job gave no verdict"

cp -r before after
rm -r "$(dirname "$(grep -l '^host,node2' after/*/*/environment.csv)")"
status=0
"$COUNTBENCH" compare before after --threshold 1000 >compare.out 2>&1 || status=$?
[ "$status" = 3 ] || fail "a lost node gave status $status"
grep -B1 'on node2' compare.out | grep -q 'missing from the new results' || fail "the lost node is not named"

if ! nvidia-smi -L >/dev/null 2>&1; then
    submit 4 unasked
    [ ! -e unasked ] || fail "it fell back to the CPU"
fi

# With stand-ins for nvidia-smi and the benchmark: every GPU of every node gets its turn.
mkdir mock
printf '#!/bin/sh\necho "GPU 0: a"; echo "GPU 1: b"\n' >mock/nvidia-smi
# shellcheck disable=SC2016 # the stand-in expands them
printf '#!/bin/sh\n[ "$1" != run ] || echo "$SLURMD_NODENAME:$3" >>%s/turns\n' "$home" >mock/countbench
chmod +x mock/*
PATH=$home/mock:$PATH COUNTBENCH=$home/mock/countbench submit 0 mocked
[ "$(sort turns | xargs)" = "node1:0 node1:1 node2:0 node2:1 node3:0 node3:1" ] || fail "not one run a GPU"
echo "slurm: every check passed"
