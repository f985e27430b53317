#!/bin/bash
#SBATCH --job-name=sprouts-worker
#SBATCH --cpus-per-task=8
#SBATCH --mem=16G
#SBATCH --time=4:00:00
#SBATCH --signal=B:USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=logs/worker-%a.log
#
# Runs in the run's folder, on shared storage.
set -u
# shellcheck source=deploy/slurm/job.sh
source ./job.sh
has_ended() { [[ -e finished || -e stopped || -e failed ]]; }
has_ended && exit

program=("$SPROUTS_BIN" worker)
[[ -n ${SPROUTS_WORKER_BIN:-} ]] && program=("$SPROUTS_WORKER_BIN")
export SPROUTS_EXIT_WHEN_IDLE=${SPROUTS_EXIT_WHEN_IDLE:-30m}
supervise "${program[@]}" --threads "$cpus" "${memory_flag[@]}" \
    --name "slurm-${SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID}-${SLURM_ARRAY_TASK_ID:-0}" \
    --address-file address --worker-token-file worker.token

# A worker that gave up waiting frees its node, but comes back if the coordinator is only queued.
coordinator_is_queued() {
    [[ -z $signal && $status == 0 && -s coordinator.job ]] &&
        [[ -n $(squeue --noheader --states PENDING --jobs "$(<coordinator.job)" 2>/dev/null) ]]
}
if ! has_ended && { should_requeue || coordinator_is_queued; }; then
    requeue && exit
fi
exit "$status"
