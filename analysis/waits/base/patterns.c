#include "analysis/waits/base/patterns.h"

#include "cti/base/checked.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_FUNCTION = 31 };

static const struct {
    const char *name, *phrase;
    const char *operations[7];
} patterns[PATTERN_COUNT] = {
    [LATE_SENDER] = {"late_sender", "late sender", {0}},
    [LATE_RECEIVER] = {"late_receiver", "late receiver", {0}},
    [WAIT_AT_BARRIER] = {"wait_at_barrier", "wait at barrier", {"barrier"}},
    [WAIT_AT_NXN] = {"wait_at_nxn",
                     "wait at N x N",
                     {"allreduce", "allgather", "allgatherv", "alltoall", "reduce_scatter", "reduce_scatter_block"}},
    [LATE_BROADCAST] = {"late_broadcast", "late broadcast", {"bcast", "scatter", "scatterv"}},
    [EARLY_REDUCE] = {"early_reduce", "early reduce", {"reduce", "gather", "gatherv"}},
    [WAIT_AT_OMP_BARRIER] = {"wait_at_omp_barrier", "wait at OpenMP barrier", {0}},
};

static const char *const functions[CALL_COLLECTIVE][5] = {
    [CALL_SEND] = {"send", "ssend"},
    [CALL_RECV] = {"recv"},
    [CALL_IRECV] = {"irecv", "imrecv", "recv_init"},
    [CALL_SENDRECV] = {"sendrecv", "sendrecv_replace"},
    [CALL_WAIT] = {"wait", "waitany", "waitall", "waitsome"},
    [CALL_TEST] = {"test", "testany", "testall", "testsome"},
    [CALL_PROBE] = {"probe", "mprobe"},
    [CALL_INIT] = {"init", "init_thread"},
    [CALL_FINALIZE] = {"finalize"},
    [CALL_ONE_SIDED] = {"put", "get", "accumulate", "get_accumulate"},
};

/* How their names start. The last three are from producers that write no thread teams. */
static const char *const omp_barriers[] = {"!$omp barrier",  "!$omp implicit barrier",  "!$omp ibarrier",
                                           "openmp barrier", "openmp implicit barrier", "openmp_barrier"};

const char *pattern_name(Pattern pattern)
{
    return patterns[pattern].name;
}

const char *pattern_phrase(Pattern pattern)
{
    return patterns[pattern].phrase;
}

static bool is_listed(const char *word, const char *const list[])
{
    while (*list && strcmp(word, *list) != 0) list++;
    return *list;
}

Pattern pattern_of_operation(const char *operation)
{
    Pattern pattern = 0;
    while (pattern < PATTERN_COUNT && !is_listed(operation, patterns[pattern].operations)) pattern++;
    return pattern;
}

static bool starts_with(const char *text, const char *start)
{
    return strncasecmp(text, start, strlen(start)) == 0;
}

/* Skips the return type of a name such as "int MPI_Send(void *) C". */
static const char *function_in(const char *name)
{
    const char *start = strchr(name, '(');
    if (!start) return name;
    while (start > name && start[-1] != ' ') start--;
    return start;
}

/* What follows "MPI_" or "PMPI_" in the function's name, or NULL. */
static const char *after_mpi_prefix(const char *name)
{
    const char *start = function_in(name);
    start += starts_with(start, "pmpi_");
    return starts_with(start, "mpi_") ? start + strlen("mpi_") : NULL;
}

bool is_mpi_call(const CTI_Region *region)
{
    return after_mpi_prefix(region->name) || strcasecmp(region->paradigm, "mpi") == 0;
}

/* In lower case, without Fortran's underscores or the "_c" of the forms for large counts. */
static void copy_function(const char *name, char function[LONGEST_FUNCTION + 1])
{
    size_t length = 0;
    for (; length < LONGEST_FUNCTION && (isalnum((unsigned char)name[length]) || name[length] == '_'); length++)
        function[length] = (char)tolower((unsigned char)name[length]);
    while (length > 0 && function[length - 1] == '_') length--;
    if (length > 2 && strncmp(function + length - 2, "_c", 2) == 0) length -= 2;
    function[length] = '\0';
}

static CallKind kind_of_function(const char *name)
{
    char function[LONGEST_FUNCTION + 1];
    copy_function(name, function);
    for (CallKind kind = 0; kind < CALL_COLLECTIVE; kind++)
        if (is_listed(function, functions[kind])) return kind;
    const Pattern pattern = pattern_of_operation(function);
    if (pattern != NO_PATTERN) return (CallKind)(CALL_COLLECTIVE + (int)pattern);
    return starts_with(function, "file_") ? CALL_FILE : CALL_OTHER;
}

CallKind call_kind_of(const CTI_Region *region)
{
    const char *function = after_mpi_prefix(region->name);
    if (function) return kind_of_function(function);
    if (starts_with(function_in(region->name), "shmem_")) return CALL_ONE_SIDED;
    for (size_t i = 0; i < CTI_LENGTH(omp_barriers); i++)
        if (starts_with(region->name, omp_barriers[i])) return CALL_OMP_BARRIER;
    const bool communicates = region->role == CTI_ROLE_POINT_TO_POINT || region->role == CTI_ROLE_COLLECTIVE;
    return communicates || is_mpi_call(region) ? CALL_OTHER : CALL_USER;
}
