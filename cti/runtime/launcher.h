/* What started this process. A launcher inherits the variables of any that started it, and the innermost counts. */
#ifndef CTI_RUNTIME_LAUNCHER_H
#define CTI_RUNTIME_LAUNCHER_H

typedef enum {
    CTI_LAUNCHER_NONE,  /* or one that offers nothing to join by, such as a plain srun */
    CTI_LAUNCHER_LOCAL, /* cti run */
    CTI_LAUNCHER_PMIX,
    CTI_LAUNCHER_PMI, /* MPICH's, or srun --mpi=pmi2 */
} cti_launcher_kind;

typedef struct {
    cti_launcher_kind kind;
    int rank, size;          /* as CTI_Launcher_rank and CTI_Launcher_size give them */
    const char *size_source; /* the variable that says so */
} cti_launcher;

cti_launcher cti_launcher_find(void);

/* Fails if a PMI launcher has closed its connection to this rank. MPI_Init would die of SIGPIPE. */
int cti_launcher_check_pmi(void);

#endif
