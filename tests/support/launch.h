/* Running a program as a job of several processes, on this machine's loopback. */
#ifndef TESTS_SUPPORT_LAUNCH_H
#define TESTS_SUPPORT_LAUNCH_H

#include "tests/support/run.h"

typedef enum {
    LAUNCH_SERIAL,   /* no launcher and no CTI_BACKEND; one rank only */
    LAUNCH_PMIX,     /* pmix under Open MPI's launcher */
    LAUNCH_PMIX_OFI, /* the same, with all traffic over libfabric */
    LAUNCH_OPENMPI,  /* mpi under Open MPI's launcher */
    LAUNCH_MPICH,    /* mpi under MPICH's launcher */
    LAUNCH_LOCAL,    /* local under cti run */
    LAUNCH_KINDS,
} launch_kind;

const char *launch_name(launch_kind kind);

/* Whether its module is built and its launcher installed. */
bool launch_available(launch_kind kind);

/* Settings that keep the sanitizers from reporting on what happens inside MPI, PMIx and libfabric. */
const char *const *launch_sanitizer_settings(void);

/* All three skip the test where the launch is not available. argv may begin with options for the launcher.
 * options.env comes last, so "CTI_BACKEND" there leaves the choice to CTI. */
run_result launch(launch_kind kind, int ranks, const char *const argv[]);
run_result launch_with(launch_kind kind, int ranks, const char *const argv[], run_options options);
run_process launch_start(launch_kind kind, int ranks, const char *const argv[], run_options options);

#endif
