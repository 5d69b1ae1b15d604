#!/usr/bin/env bash
# slurm.sh BUILD_FOLDER
# Runs the job array of docs/splitting.md on a real Slurm, with two nodes on this machine. It kills
# one task, submits it again, and compares the store with that of a single run. The nodes' GPUs are
# only names, so the job runs on the CPU.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
PATH=$(realpath "$1"):$PATH:/usr/sbin
work=$(mktemp -d)
daemons=()
trap 'kill "${daemons[@]}" 2>/dev/null; wait; rm -rf "$work"' EXIT
cd "$work"
chmod 755 .

fail() {
    echo "slurm.sh: $*" >&2
    tail -n 20 ./*.log ./*.out >&2
    exit 1
}

wait_until() {
    for _ in {1..3000}; do
        eval "$1" && return
        sleep 0.05
    done
    fail "This never came true: $1"
}

read -r -a ports < <(python3 -c '
import socket
held = [socket.create_server(("127.0.0.1", 0)) for _ in range(3)]
print(*(each.getsockname()[1] for each in held))')
export SLURM_CONF=$work/slurm.conf
cat >slurm.conf <<END
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=${ports[0]}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool-%n
SlurmctldPidFile=$work/controller.pid
SlurmdPidFile=$work/%n.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
GresTypes=gpu
NodeName=one NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 Port=${ports[1]} Gres=gpu:1
NodeName=two NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 Port=${ports[2]} Gres=gpu:1
PartitionName=all Nodes=ALL Default=YES
END
touch gpu0
echo "Name=gpu File=$work/gpu0" >gres.conf
mkdir state spool-one spool-two
mungekey --create --keyfile=munge.key
munged --foreground --force --key-file="$work/munge.key" --socket="$work/munge.socket" \
    --pid-file="$work/munge.pid" --seed-file="$work/munge.seed" &>munge.log &
daemons+=($!)
wait_until '[[ -S munge.socket ]]'
slurmctld -D &>controller.log &
daemons+=($!)
for node in one two; do
    slurmd -D -N $node &>$node.log &
    daemons+=($!)
done
has_idle_nodes() { [[ $(sinfo --noheader --states=idle --format=%D) == 2 ]]; }
has_no_jobs() { [[ -z $(squeue --noheader) ]]; }
wait_until has_idle_nodes

sed -n '/^...sbatch$/,/^[^a-z#]\{3\}$/{/^[^a-z#]\{3\}\(sbatch\)\?$/d;p}' "$root/docs/splitting.md" |
    sed 's/--backend cuda/--backend cpu/' >part.sh
slicewise process sample:noise:1024x1024x160:uint16 -o big.tif
job=$(sbatch --parsable part.sh)

# Task 5 makes slices 100 to 119. It is held once it has written some, since Slurm's kill is slow.
wait_until '[[ -e edges.zarr/0/0/0/101 ]]'
pkill -STOP -f 'slicewise process big.tif -o edges.zarr --part 5/8'
scancel --full --signal=KILL "${job}_5"
wait_until has_no_jobs
! slicewise info edges.zarr 2>info.log || fail "The store opens without one of its parts."
grep -q 'missing 1 of its 8 parts: 5' info.log || fail "The missing part is not named."
for node in one two; do
    grep -q 'Launching batch job' $node.log || fail "Node $node has run nothing."
done

sbatch --wait --array=5 part.sh
sed 's/--part "[^"]*"//; s/edges.zarr/single.zarr/' part.sh | bash
diff --recursive --exclude=.zattrs edges.zarr single.zarr || fail "The stores differ."
slicewise info edges.zarr
echo "The job array has given the bits of a single run."
