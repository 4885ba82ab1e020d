/* Starting and ending ranks, and finding out which backend carries them. */
#ifndef CTI_RUNTIME_H
#define CTI_RUNTIME_H

#include "group.h"

CTI_BEGIN_DECLS

enum { CTI_MAX_THREAD_RANKS = 16384 };

/* Joins the job, on the backend that CTI_BACKEND names or else the one that fits the launcher. Both arguments may be
 * NULL. Calls nest, also inside CTI_Run, and the last CTI_Finalize frees the groups and requests that remain. */
CTI_API int CTI_Init(int *argc, char ***argv);
CTI_API int CTI_Finalize(void);

/* Runs body on `ranks` threads, of which the caller is rank 0. Inside, CTI_GROUP_WORLD is that team. Needs no
 * CTI_Init. Returns the first non-zero result, with that thread's error text. */
CTI_API int CTI_Run(int ranks, int (*body)(void *arg), void *arg);

/* CTI_Run on every member of group at once, collectively and with one value of `ranks`. Inside, CTI_GROUP_WORLD holds
 * the threads of all members, in member order. The calling thread only carries their traffic. */
CTI_API int CTI_Run_across(CTI_Group group, int ranks, int (*body)(void *arg), void *arg);

/* Ends the whole job with an exit code. Before there is a world, it ends this process. Returns only for
 * CTI_GROUP_NULL. */
CTI_API int CTI_Abort(CTI_Group group, int code);

/* Opens a group on a backend of its own, apart from CTI_GROUP_WORLD and without CTI_Init. What `origin` points to is
 * the backend's business: cti/mpi.h passes a communicator. Collective over the ranks that it describes. */
CTI_API int CTI_Group_open(const char *backend, const void *origin, CTI_Group *group);

/* "serial", "threads", "local", "pmix", "mpi" or a third party's name. NULL for an invalid group. */
CTI_API const char *CTI_Backend_name(CTI_Group group);

typedef struct {
    const char *name;   /* what CTI_BACKEND takes */
    const char *module; /* its file, or NULL if it is built in */
    const char *detail; /* what it runs on, or why it is not available */
    bool available;
} CTI_Backend_info;

/* Calls visit for each backend, built in or found as a module. The strings last until visit returns. */
CTI_API int CTI_Backend_list(void (*visit)(const CTI_Backend_info *info, void *arg), void *arg);

/* The backend that CTI_Init would choose and why, or the error that it would give. The strings last until this
 * thread calls again. */
CTI_API int CTI_Backend_choice(const char **name, const char **reason);

/* The number of ranks that the launcher says it started: 0 with no launcher, -1 if it does not say. */
CTI_API int CTI_Launcher_size(void);

/* The rank that the launcher gave this process, or -1 if there is none that CTI could join a job by. */
CTI_API int CTI_Launcher_rank(void);

/* Nanoseconds on this node's monotonic clock. */
CTI_API uint64_t CTI_Time(void);

/* The library's version, as "major.minor.patch". */
CTI_API const char *CTI_Version(void);

CTI_END_DECLS
#endif
