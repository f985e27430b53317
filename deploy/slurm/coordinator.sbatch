#!/bin/bash
#SBATCH --job-name=sprouts-coordinator
#SBATCH --cpus-per-task=4
#SBATCH --mem=16G
#SBATCH --time=24:00:00
#SBATCH --signal=B:USR1@600
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=logs/coordinator.log
#
# Runs in the run's folder, on shared storage. Its arguments go to `sprouts coordinator`.
set -u
# shellcheck source=deploy/slurm/job.sh
source ./job.sh

# Ends the run. Nothing is left for the workers to wait for.
end_run() {
    echo "$2" >"$1"
    echo "the run has $1: $2" >&2
    [[ -s workers.job ]] && scancel "$(<workers.job)"
}

# RocksDB needs a local disk. A coordinator that returns to the node of the last one finds a
# database newer than the last checkpoint. One that an earlier coordinator left is out of date.
node='' scratch=''
[[ -s scratch.path ]] && read -r node scratch <scratch.path
if [[ $node != "$HOSTNAME" || ! -O $scratch || -L $scratch ]]; then
    if ! scratch=$(mktemp -d "${SPROUTS_SCRATCH:-${SLURM_TMPDIR:-${TMPDIR:-/tmp}}}/sprouts-XXXXXXXX"); then
        end_run failed "there is no folder for the database; set SPROUTS_SCRATCH to a local disk"
        exit 1
    fi
    echo "$HOSTNAME $scratch" >scratch.path
fi

# Port 0 takes any free port, and the address file tells the workers which.
export SPROUTS_LISTEN=${SPROUTS_LISTEN:-0.0.0.0:0}
supervise "$SPROUTS_BIN" coordinator --db "$scratch/db" "${memory_flag[@]}" \
    --address-file address --checkpoint-dir checkpoints \
    --worker-token-file worker.token --operator-token-file operator.token \
    --exit-when-done --export export "$@"
rm -f address

if ((status != 0)) && should_requeue; then
    requeue && exit
fi
if ((status == 0)); then
    end_run finished "every target is done and exported"
    # The coordinator succeeds only once its last checkpoint is written.
    rm -rf "$scratch/db" && rmdir "$scratch"
elif [[ $signal == TERM ]]; then
    echo "preempted or cancelled; the workers wait until they have been idle for long enough" >&2
elif ((status == 3)); then
    end_run stopped "targets are left; submit it again to go on"
else
    end_run failed "exit code $status; see logs/coordinator.log. The database is in $HOSTNAME:$scratch/db"
fi
exit "$status"
