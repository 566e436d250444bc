# `bimlc run --profile slurm`. For your cluster's account or partition, copy this folder, add
#   default-resources: {slurm_account: NAME, slurm_partition: NAME}
# and pass your folder instead.
executor: slurm
jobs: 256
retries: 2  # each with twice the memory and time
latency-wait: 60
slurm-status-command: squeue  # sacct sees nothing on a cluster without accounting
