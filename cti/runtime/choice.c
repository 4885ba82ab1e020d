#include "cti/runtime/choice.h"

#include "backends/serial/serial.h"
#include "backends/threads/threads.h"
#include "cti/base/settings.h"
#include "cti/base/status.h"
#include "cti/runtime.h"
#include "cti/runtime/environment.h"
#include "cti/runtime/modules.h"

static int choose_name(const char **name, const char **reason)
{
    *name = cti_setting_get(CTI_SETTING_BACKEND);
    *reason = "it was asked for by name";
    if (*name) return CTI_SUCCESS;

    const cti_loaded_mpi mpi = cti_loaded_mpi_find();
    const cti_launcher launcher = cti_launcher_find();
    if (mpi.initialised && !mpi.finalised) {
        *name = "mpi", *reason = "the program has initialised MPI";
    } else if (mpi.family != CTI_MPI_NONE && !mpi.initialised && cti_host_loaded_mpi() && launcher.size != 0) {
        /* PMIx_Init before the host's MPI_Init crashes Open MPI. */
        return CTI_FAIL(CTI_ERR_STATE,
                        "MPI is loaded but not initialised: call CTI_Init after MPI_Init, or set CTI_BACKEND");
    } else if (launcher.speaks_pmix) {
        *name = "pmix", *reason = "a PMIx launcher started the process";
    } else if (launcher.speaks_pmi) {
        *name = "mpi", *reason = "MPICH's launcher, or another that speaks PMI, started the process";
    } else {
        *name = "serial", *reason = "no launcher offers PMIx or PMI";
    }
    return CTI_SUCCESS;
}

int cti_backend_choose(const CTI_Backend **backend, const char **reason)
{
    const char *name = NULL;
    CTI_TRY(choose_name(&name, reason));
    CTI_TRY(cti_backend_load(name, backend));
    const bool is_alone = *backend == &cti_serial_backend || *backend == &cti_threads_backend;
    return is_alone ? cti_check_job_size(*backend, 1) : CTI_SUCCESS;
}

int cti_check_job_size(const CTI_Backend *backend, int size)
{
    const cti_launcher launcher = cti_launcher_find();
    if (launcher.size <= 0 || launcher.size == size) return CTI_SUCCESS;
    const char *advice = launcher.speaks_pmix  ? "this launcher needs backend pmix, or an MPI that speaks PMIx"
                         : launcher.speaks_pmi ? "this launcher needs backend mpi with MPICH"
                                               : "with srun, add --mpi=pmix";
    return CTI_FAIL(CTI_ERR_BACKEND, "the launcher started %d ranks (%s), but backend %s finds %d: %s", launcher.size,
                    launcher.size_source, backend->name, size, advice);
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
