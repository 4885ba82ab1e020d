#!/bin/bash
# record-hpcc.sh FOLDER: leaves there the trace that EZTrace records of the HPC Challenge benchmarks, as Debian sets
# them up, on four ranks.
set -euo pipefail
cd "$1"
cp /usr/share/doc/hpcc/examples/_hpccinf.txt hpccinf.txt

# The job stays on this machine, which may have no ssh and no user but root.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_plm_rsh_agent=false PRTE_MCA_plm_ssh_agent=false
export OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_orte_tmpdir_base=$PWD
export OPENBLAS_NUM_THREADS=1
if ! timeout 300 mpirun.openmpi --oversubscribe --bind-to none -n 4 eztrace -t openmpi hpcc >log 2>&1; then
    cat log >&2
    exit 1
fi
mv hpcc_trace/* .
