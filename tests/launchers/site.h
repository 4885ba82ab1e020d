/* The places where these tests run a job: a launcher, a backend and its transport, on one host or two. */
#ifndef TESTS_LAUNCHERS_SITE_H
#define TESTS_LAUNCHERS_SITE_H

#include "tests/support/support.h"

typedef enum {
    LOCAL,            /* cti run */
    RINGS,            /* pmix on one node */
    OFI_TCP,          /* the same with CTI_TRANSPORT=ofi */
    OFI_SHM,          /* and FI_PROVIDER=shm, on a host of its own whose /dev/shm must be left empty */
    HOSTS,            /* pmix on two hosts, the lower half of the ranks on the first */
    OPENMPI,          /* mpi */
    OPENMPI_OVER_OFI, /* mpi, with Open MPI itself on libfabric */
    OPENMPI_HOSTS,
    MPICH,
    SLURM,
    SLURM_PMI, /* srun --mpi=pmi2 */
    PRTERUN,
    PRTERUN_HOSTS, /* with the PMIx and libfabric that come with it */
} site;

typedef struct {
    site where;
    int ranks;
    bool recover; /* the launcher lets the other ranks live when one dies */
    const char *const *env;
    int seconds;
} job;

/* Skips the test where the site cannot be had. */
run_result run_job(job spec, const char *const argv[]);

/* Runs a command on a host of its own, whose network and mounts are private. */
run_result run_isolated(const char *const env[], const char *const argv[]);

/* The folder in which a package from conda-forge is installed, on first use. */
const char *conda_environment(const char *name, const char *package);

/* Runs a scenario of the program of that name, waits for all ranks to end, and returns the lines they reported. */
const char *run_scenario(job spec, const char *name);
const char *scenario_program(void);

/* Fails unless `count` of a scenario's lines hold this part. */
void assert_reports(const char *reports, int count, const char *part);

void assert_conforms(job spec, const char *backend);
void assert_profiles_as_alone(job spec);

#endif
