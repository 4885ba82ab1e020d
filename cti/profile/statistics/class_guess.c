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
    {"mpi_file_", CTI_CLASS_IO, {0}},
    {"mpi_", CTI_CLASS_OTHER, {"_local", "cancelled", "get_", "errhandler", "keyval", "buffer_", "type_", "op_"}},
    {"mpi_",
     CTI_CLASS_COLLECTIVE,
     {"barrier", "bcast", "reduce", "gather", "scatter", "alltoall", "scan", "win_fence", "lock", "win_flush",
      "win_sync", "win_post", "win_start", "win_complete", "win_wait", "win_test"}},
    {"mpi_",
     CTI_CLASS_POINT_TO_POINT,
     {"send", "recv", "probe", "wait", "test", "start", "put", "get", "accumulate", "fetch", "swap", "cancel", "pready",
      "parrived"}},
    {"mpi_", CTI_CLASS_OTHER, {0}},
    {"shmem_",
     CTI_CLASS_COLLECTIVE,
     {"barrier", "sync", "broadcast", "collect", "reduce", "_all", "alltoall", "fence", "quiet", "lock"}},
    {"shmem_", CTI_CLASS_POINT_TO_POINT, {"put", "get", "atomic", "wait", "swap"}},
    {"shmem_", CTI_CLASS_OTHER, {0}},
    {"nccl", CTI_CLASS_POINT_TO_POINT, {"send", "recv"}},
    {"nccl", CTI_CLASS_COLLECTIVE, {"reduce", "broadcast", "bcast", "gather", "alltoall"}},
    {"nccl", CTI_CLASS_OTHER, {0}},
    {"!$omp", CTI_CLASS_COLLECTIVE, {"barrier", "wait", "critical", "atomic", "flush", "ordered", "lock"}},
    {"!$omp", CTI_CLASS_OTHER, {"overhead", "idle", "targetmap", "create task"}},
    {"omp_", CTI_CLASS_COLLECTIVE, {"set_lock", "set_nest_lock", "barrier"}},
    {"openmp", CTI_CLASS_COLLECTIVE, {"barrier", "wait", "sync_region", "critical", "lock"}},
    {"gomp_", CTI_CLASS_COLLECTIVE, {"barrier", "wait", "critical"}},
    {"pthread_", CTI_CLASS_COLLECTIVE, {"barrier", "lock", "wait", "join"}},
    {"pthread_", CTI_CLASS_OTHER, {0}},
    {"acc_", CTI_CLASS_COLLECTIVE, {"wait"}},
    {"acc_", CTI_CLASS_OTHER, {"data", "init", "update", "upload", "download", "shutdown"}},
    {"h5", CTI_CLASS_IO, {0}},
    {"adios", CTI_CLASS_IO, {0}},
    {"ncmpi_", CTI_CLASS_IO, {0}},
    {"nc_", CTI_CLASS_IO, {"open", "create", "close", "put_", "get_", "sync"}},
    {"trace buffer flush", CTI_CLASS_OTHER, {0}},
    {"measurement off", CTI_CLASS_OTHER, {0}},
    {"", CTI_CLASS_COLLECTIVE, {"barrier enter/exit"}},
};

/* Whole names. */
static const char *const io_calls[] = {
    "open",   "open64", "openat",  "creat",    "close",   "read",  "write", "pread",   "pwrite", "pread64",
    "readv",  "writev", "lseek",   "pwrite64", "lseek64", "fsync", "fopen", "fopen64", "fclose", "fread",
    "fwrite", "fseek",  "fprintf", "fscanf",   "fflush",  "fgets", "fputs", "printf",  "stat",   "fdatasync"};
static const char *const idle_calls[] = {"sleep", "usleep", "nanosleep", "sched_yield"};

/* Followed by a capital letter, these start the calls of the GPU runtimes. */
static const char *const gpu_prefixes[] = {"cuda", "cu", "hip", "cl", "ze"};

const char *CTI_Class_name(CTI_Class time_class)
{
    static const char *const names[] = {"computation", "point-to-point", "collective", "io", "other"};
    return time_class >= 0 && time_class < CTI_CLASS_COUNT ? names[time_class] : NULL;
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

static bool matches(const rule *candidate, const char *stem)
{
    const size_t length = strlen(candidate->prefix);
    if (strncmp(stem, candidate->prefix, length) != 0) return false;
    for (const char *const *word = candidate->words; *word; word++)
        if (strstr(stem + length, *word)) return true;
    return !candidate->words[0];
}

static bool is_among(const char *stem, const char *const names[], size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(stem, names[i]) == 0) return true;
    return false;
}

static bool is_gpu_call(const char *name)
{
    for (size_t i = 0; i < CTI_LENGTH(gpu_prefixes); i++) {
        const size_t length = strlen(gpu_prefixes[i]);
        if (strncmp(name, gpu_prefixes[i], length) == 0 && is_capital(name[length])) return true;
    }
    return false;
}

CTI_Class CTI_Class_guess(const char *region)
{
    if (!region) return CTI_CLASS_OTHER;
    size_t length = 0;
    const char *name = find_stem(region, &length);
    char stem[LONGEST_STEM + 1] = {0};
    for (size_t i = 0; i < length && i < LONGEST_STEM; i++)
        stem[i] = (char)(is_capital(name[i]) ? name[i] - 'A' + 'a' : name[i]);

    if (is_gpu_call(name))
        return strstr(stem, "synchronize") || strstr(stem, "wait") || strstr(stem, "finish") ? CTI_CLASS_COLLECTIVE
                                                                                             : CTI_CLASS_OTHER;
    for (size_t i = 0; i < CTI_LENGTH(rules); i++)
        if (matches(&rules[i], stem)) return rules[i].time_class;
    if (is_among(stem, io_calls, CTI_LENGTH(io_calls))) return CTI_CLASS_IO;
    return is_among(stem, idle_calls, CTI_LENGTH(idle_calls)) ? CTI_CLASS_OTHER : CTI_CLASS_COMPUTATION;
}
