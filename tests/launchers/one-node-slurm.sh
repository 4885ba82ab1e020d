#!/bin/bash
# one-node-slurm.sh COMMAND...: starts a Slurm of one node, runs COMMAND, and stops it. Needs root.
# Slurm's daemons listen on every address, so they get a network that has only loopback. They end with their process
# namespace. Exits with 77 where that cannot be made.
set -eu
PATH=$PATH:/usr/sbin:/sbin

if [[ -z ${INSIDE_SLURM_NAMESPACE-} ]]; then
    isolate=(setpriv --pdeathsig KILL unshare --net --mount --uts --pid --fork --kill-child --mount-proc)
    ((EUID == 0)) && command -v slurmd munged >/dev/null && "${isolate[@]}" true || exit 77
    INSIDE_SLURM_NAMESPACE=1 exec "${isolate[@]}" "$0" "$@"
fi

mount -t tmpfs -o mode=755 none /run
mkdir /run/{munge,slurm,slurm/state,slurm/spool}
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # without a second address, getaddrinfo takes IPv4 to be unconfigured

export SLURM_CONF=/run/slurm/slurm.conf
echo CgroupPlugin=cgroup/v1 >/run/slurm/cgroup.conf
cat >$SLURM_CONF <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SlurmdParameters=config_overrides
ReturnToService=2
StateSaveLocation=/run/slurm/state
SlurmdSpoolDir=/run/slurm/spool
TmpFS=/run/slurm
SlurmctldLogFile=/run/slurm/slurmctld.log
SlurmdLogFile=/run/slurm/slurmd.log
NodeName=localhost NodeAddr=127.0.0.1 CPUs=32
PartitionName=all Nodes=localhost Default=YES State=UP
END

mungekey --create --keyfile /run/munge/key
munged --force --key-file /run/munge/key --log-file /run/munge/log --seed-file /run/munge/seed
slurmctld
slurmd
until [[ $(sinfo --noheader --format %t) == idle ]]; do
    ((SECONDS < 30)) || { tail /run/slurm/*.log >&2 && exit 1; }
    sleep 0.1
done
"$@"
