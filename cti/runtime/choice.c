#include "cti/runtime/choice.h"

#include "backends/serial/serial.h"
#include "backends/threads/threads.h"
#include "cti/base/settings.h"
#include "cti/base/status.h"
#include "cti/runtime.h"
#include "cti/runtime/launcher.h"
#include "cti/runtime/modules.h"
#include "cti/runtime/mpi_module.h"

#include <string.h>

static int choose_name(const char **name, const char **reason)
{
    *name = cti_setting_get(CTI_SETTING_BACKEND);
    *reason = "it was asked for by name";
    if (*name) return CTI_SUCCESS;

    const cti_loaded_mpi mpi = cti_host_mpi_find();
    const cti_launcher launcher = cti_launcher_find();
    if (mpi.initialised && !mpi.finalised) {
        *name = "mpi", *reason = "the program has initialised MPI";
    } else if (launcher.kind == CTI_LAUNCHER_LOCAL) {
        *name = "local", *reason = "cti run started the process";
    } else if (launcher.size == 1) {
        *name = "serial", *reason = "the launcher started one rank";
    } else if (mpi.abi != CTI_MPI_NONE && mpi.abi != CTI_MPI_LAYER && !mpi.initialised && launcher.size != 0) {
        /* PMIx_Init before the host's MPI_Init crashes Open MPI. */
        return CTI_FAIL(CTI_ERR_STATE,
                        "MPI is loaded but not initialised: call CTI_Init after MPI_Init, or set CTI_BACKEND");
    } else if (launcher.kind == CTI_LAUNCHER_PMIX) {
        *name = "pmix", *reason = "a PMIx launcher started the process";
    } else if (launcher.kind == CTI_LAUNCHER_PMI) {
        *name = "mpi", *reason = "MPICH's launcher, or another that speaks PMI, started the process";
    } else {
        *name = "serial", *reason = "no launcher offers PMIx or PMI";
    }
    return CTI_SUCCESS;
}

bool cti_backend_starts_mpi(const CTI_Backend *backend)
{
    return strcmp(backend->name, "mpi") == 0 && !cti_loaded_mpi_find().initialised;
}

int cti_backend_choose(const CTI_Backend **backend, const char **reason)
{
    const char *name = NULL;
    CTI_TRY(choose_name(&name, reason));
    CTI_TRY(cti_backend_load(name, backend));
    if (cti_backend_starts_mpi(*backend)) return cti_launcher_check_pmi();
    const bool is_alone = *backend == &cti_serial_backend || *backend == &cti_threads_backend;
    return is_alone ? cti_check_job_size(*backend, 1) : CTI_SUCCESS;
}

int cti_check_job_size(const CTI_Backend *backend, int size)
{
    static const char *const advice[] = {
        [CTI_LAUNCHER_NONE] = "with srun, add --mpi=pmix; to run this process alone, set CTI_BACKEND=serial",
        [CTI_LAUNCHER_LOCAL] = "cti run needs backend local, and a program on a real MPI needs that MPI's launcher",
        [CTI_LAUNCHER_PMIX] = "this launcher needs backend pmix, or an MPI that speaks PMIx",
        [CTI_LAUNCHER_PMI] = "this launcher needs backend mpi with MPICH",
    };
    const cti_launcher launcher = cti_launcher_find();
    const bool asked_to_be_alone = backend == &cti_serial_backend && cti_setting_get(CTI_SETTING_BACKEND);
    if (launcher.size <= 0 || launcher.size == size || asked_to_be_alone) return CTI_SUCCESS;
    return CTI_FAIL(CTI_ERR_BACKEND, "the launcher started %d ranks (%s), but backend %s finds %d: %s", launcher.size,
                    launcher.size_source, backend->name, size, advice[launcher.kind]);
}

int CTI_Backend_choice(const char **name, const char **reason)
{
    if (!name || !reason) return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: an output's address is null", __func__);
    const CTI_Backend *backend = NULL;
    const char *why = NULL;
    CTI_TRY(cti_backend_choose(&backend, &why));
    *name = backend->name;
    *reason = why;
    return CTI_SUCCESS;
}
