/* Classes from the names that well-known libraries and tools give their regions. */
#include "cti/base/checked.h"
#include "cti/classify.h"

#include <string.h>

enum { LONGEST_STEM = 127, MOST_WORDS = 20 };

/* Matches a stem that starts with the prefix and then holds any of the words. No words match anything. */
typedef struct {
    const char *prefix;
    CTI_Class time_class;
    const char *words[MOST_WORDS];
} rule;

/* The first match holds. */
static const rule rules[] = {
    {"shmem_",
     CTI_CLASS_COLLECTIVE,
     {"barrier", "sync", "broadcast", "collect", "reduce", "_all", "alltoall", "fence", "quiet", "lock"}},
    {"shmem_", CTI_CLASS_POINT_TO_POINT, {"put", "get", "atomic", "wait", "swap"}},
    {"shmem_", CTI_CLASS_OTHER, {0}},
    {"nccl", CTI_CLASS_POINT_TO_POINT, {"send", "recv"}},
    {"nccl", CTI_CLASS_COLLECTIVE, {"reduce", "broadcast", "bcast", "gather", "alltoall"}},
    {"nccl", CTI_CLASS_OTHER, {0}},
    {"!$omp", CTI_CLASS_COLLECTIVE, {"barrier", "wait", "critical", "atomic", "flush", "ordered", "lock"}},
    {"!$omp", CTI_CLASS_IDLE, {"idle"}},
    {"!$omp", CTI_CLASS_OTHER, {"overhead", "targetmap", "create task"}},
    {"omp_", CTI_CLASS_COLLECTIVE, {"set_lock", "set_nest_lock", "barrier"}},
    {"openmp", CTI_CLASS_COLLECTIVE, {"barrier", "wait", "sync_region", "critical", "lock"}},
    {"openmp", CTI_CLASS_IDLE, {"idle"}},
    {"gomp_", CTI_CLASS_COLLECTIVE, {"barrier", "wait", "critical"}},
    {"pthread_", CTI_CLASS_COLLECTIVE, {"barrier", "lock", "wait", "join"}},
    {"pthread_", CTI_CLASS_OTHER, {0}},
    {"acc_", CTI_CLASS_DEVICE_WAIT, {"wait"}},
    {"hsa_signal_", CTI_CLASS_DEVICE_WAIT, {"wait"}},
    {"acc_", CTI_CLASS_OTHER, {"data", "init", "update", "upload", "download", "shutdown"}},
    {"h5", CTI_CLASS_IO, {0}},
    {"adios", CTI_CLASS_IO, {0}},
    {"ncmpi_", CTI_CLASS_IO, {0}},
    {"nc_", CTI_CLASS_IO, {"open", "create", "close", "put_", "get_", "sync"}},
    {"trace buffer flush", CTI_CLASS_OTHER, {0}},
    {"measurement off", CTI_CLASS_OTHER, {0}},
    {"", CTI_CLASS_COLLECTIVE, {"barrier enter/exit"}},
};

/* Whole names, with spaces between them. */
static const char io_calls[] =
    "open open64 openat creat close read write pread pwrite pread64 readv writev lseek pwrite64 lseek64 fsync fopen "
    "fopen64 fclose fread fwrite fseek fprintf fscanf fflush fgets fputs printf stat fdatasync";
static const char idle_calls[] = "sleep usleep nanosleep clock_nanosleep sched_yield";

/* MPI's calls, without the I before the non-blocking ones and the _init after the persistent ones. */
static const char mpi_point_to_point[] =
    "send bsend rsend ssend psend recv mrecv precv sendrecv sendrecv_replace probe mprobe start startall pready "
    "pready_list pready_range parrived cancel wait waitall waitany waitsome test testall testany testsome "
    "request_get_status request_get_status_all request_get_status_any request_get_status_some put rput get rget "
    "accumulate raccumulate get_accumulate rget_accumulate fetch_and_op compare_and_swap";
static const char mpi_collectives[] =
    "barrier bcast gather gatherv scatter scatterv allgather allgatherv alltoall alltoallv alltoallw reduce allreduce "
    "reduce_scatter reduce_scatter_block scan exscan neighbor_allgather neighbor_allgatherv neighbor_alltoall "
    "neighbor_alltoallv neighbor_alltoallw win_fence win_lock win_lock_all win_unlock win_unlock_all win_flush "
    "win_flush_all win_flush_local win_flush_local_all win_sync win_post win_start win_complete win_wait win_test";

/* What the profiling interface and extensions put before a call's name, and what Fortran, large counts and persistent
 * calls put after it, last first. */
static const char *const mpi_prefixes[] = {"mpi_", "pmpi_", "mpix_", "pmpix_"};
static const char *const mpi_suffixes[] = {"_", "_", "_f08ts", "_f08", "_fts", "_c", "_init"};

/* Followed by a capital letter, these start the calls of the GPU runtimes. */
static const char *const gpu_prefixes[] = {"cuda", "cu", "hip", "cl", "ze"};

const char *CTI_Class_name(CTI_Class time_class)
{
    static const char *const names[] = {"computation", "point-to-point",          "collective", "io",
                                        "other",       [CTI_CLASS_IDLE] = "idle", "device-wait"};
    return time_class >= 0 && (size_t)time_class < CTI_LENGTH(names) ? names[time_class] : NULL;
}

CTI_Class CTI_Class_next(CTI_Class time_class)
{
    return time_class == CTI_CLASS_OTHER ? CTI_CLASS_IDLE : time_class + 1;
}

CTI_Class CTI_Class_basic(CTI_Class time_class)
{
    if (time_class == CTI_CLASS_IDLE) return CTI_CLASS_OTHER;
    return time_class == CTI_CLASS_DEVICE_WAIT ? CTI_CLASS_COLLECTIVE : time_class;
}

/* Finds the name proper: without a return type, arguments or a place in the source. */
static const char *find_stem(const char *name, size_t *length)
{
    const char *end = name + strcspn(name, "([@");
    if (*end == '(' && end > name && end[-1] != ' ') {
        for (const char *c = name; c < end; c++)
            if (*c == ' ' || *c == '*') name = c + 1;
    } else {
        end = name + strcspn(name, "[@");
    }
    while (end > name && end[-1] == ' ') end--;
    *length = (size_t)(end - name);
    return name;
}

static bool is_capital(char c)
{
    return c >= 'A' && c <= 'Z';
}

static bool starts_with(const char *text, const char *prefix)
{
    while (*prefix && *text == *prefix) text++, prefix++;
    return !*prefix;
}

static bool matches(const rule *candidate, const char *stem)
{
    if (!starts_with(stem, candidate->prefix)) return false;
    for (const char *const *word = candidate->words; *word; word++)
        if (strstr(stem + strlen(candidate->prefix), *word)) return true;
    return !candidate->words[0];
}

static bool is_among(const char *stem, const char *names)
{
    const size_t length = strlen(stem);
    if (length == 0 || strchr(stem, ' ')) return false;
    for (const char *found = strstr(names, stem); found; found = strstr(found + 1, stem))
        if ((found == names || found[-1] == ' ') && (found[length] == ' ' || !found[length])) return true;
    return false;
}

static bool is_gpu_call(const char *name)
{
    for (size_t i = 0; i < CTI_LENGTH(gpu_prefixes); i++)
        if (starts_with(name, gpu_prefixes[i]) && is_capital(name[strlen(gpu_prefixes[i])])) return true;
    return false;
}

/* cudaStreamWaitEvent and its kin make the device wait, and return at once on the host. */
static CTI_Class class_of_gpu_call(const char *stem)
{
    const bool waits =
        strstr(stem, "synchronize") || strcmp(stem, "clfinish") == 0 || strcmp(stem, "clwaitforevents") == 0;
    return waits ? CTI_CLASS_DEVICE_WAIT : CTI_CLASS_OTHER;
}

/* Takes the name without its prefix, and shortens it in place. */
static CTI_Class class_of_mpi_call(char *call)
{
    if (starts_with(call, "file_")) return CTI_CLASS_IO;
    size_t length = strspn(call, "abcdefghijklmnopqrstuvwxyz0123456789_"); /* a tool may add a remark */
    call[length] = '\0';
    for (size_t i = 0; i < CTI_LENGTH(mpi_suffixes); i++) {
        const size_t suffix = strlen(mpi_suffixes[i]);
        if (length > suffix && strcmp(call + length - suffix, mpi_suffixes[i]) == 0) call[length -= suffix] = '\0';
    }
    if (call[0] == 'i') call++;
    if (is_among(call, mpi_point_to_point)) return CTI_CLASS_POINT_TO_POINT;
    return is_among(call, mpi_collectives) ? CTI_CLASS_COLLECTIVE : CTI_CLASS_OTHER;
}

static CTI_Class class_of_other_name(const char *stem)
{
    for (size_t i = 0; i < CTI_LENGTH(rules); i++)
        if (matches(&rules[i], stem)) return rules[i].time_class;
    if (is_among(stem, io_calls)) return CTI_CLASS_IO;
    return is_among(stem, idle_calls) ? CTI_CLASS_IDLE : CTI_CLASS_COMPUTATION;
}

CTI_Class CTI_Class_of_region(const char *region, CTI_Class given)
{
    if (!region) return CTI_CLASS_OTHER;
    if (given == CTI_CLASS_COMPUTATION) return given; /* the program's own function, whatever it is called */
    size_t length = 0;
    const char *name = find_stem(region, &length);
    char stem[LONGEST_STEM + 1] = {0};
    for (size_t i = 0; i < length && i < LONGEST_STEM; i++)
        stem[i] = (char)(is_capital(name[i]) ? name[i] - 'A' + 'a' : name[i]);

    for (size_t i = 0; i < CTI_LENGTH(mpi_prefixes); i++)
        if (starts_with(stem, mpi_prefixes[i])) return class_of_mpi_call(stem + strlen(mpi_prefixes[i]));
    const CTI_Class named = is_gpu_call(name) ? class_of_gpu_call(stem) : class_of_other_name(stem);
    return given == CTI_CLASS_BY_NAME || named != CTI_Class_basic(named) ? named : given;
}

CTI_Class CTI_Class_guess(const char *region)
{
    return CTI_Class_basic(CTI_Class_of_region(region, CTI_CLASS_BY_NAME));
}
