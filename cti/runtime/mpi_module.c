#include "cti/runtime/mpi_module.h"

#include "cti/base/status.h"
#include "cti/runtime/launcher.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>

static const char *const stems[CTI_MPI_UNKNOWN + 1] = {
    [CTI_MPI_OPEN_MPI] = "mpi-openmpi", [CTI_MPI_MPICH] = "mpi-mpich", [CTI_MPI_STANDARD] = "mpi-abi"};

/* By ABI: the MPI that its module calls. That is settled when the module is first loaded. */
static _Atomic(const void *) bound_to[CTI_MPI_UNKNOWN + 1];
static atomic_bool module_loaded_mpi;

cti_loaded_mpi cti_host_mpi_find(void)
{
    const cti_loaded_mpi mpi = cti_loaded_mpi_find();
    return mpi.initialised || !module_loaded_mpi ? mpi : (cti_loaded_mpi){.abi = CTI_MPI_NONE};
}

const char *cti_mpi_module_wanted(void)
{
    const cti_mpi_abi abi = cti_host_mpi_find().abi;
    return stems[abi == CTI_MPI_NONE && cti_launcher_find().kind == CTI_LAUNCHER_PMI ? CTI_MPI_MPICH : abi];
}

static int bind_to_host(const cti_loaded_mpi *host, cti_mpi_abi abi)
{
    const char *library = *host->path ? host->path : "the program";
    if (host->abi == CTI_MPI_LAYER)
        return CTI_FAIL(CTI_ERR_BACKEND, "backend mpi needs a real MPI, and this program's runs on CTI: start it with "
                                         "cti run or a PMIx launcher");
    if (host->abi == CTI_MPI_UNKNOWN)
        return CTI_FAIL(CTI_ERR_BACKEND, "no module fits the ABI of the MPI in %s: try CTI_BACKEND=pmix", library);
    if (host->abi != abi) return CTI_FAIL(CTI_ERR_BACKEND, "the MPI in %s needs cti-%s.so", library, stems[host->abi]);
    /* A module that links an MPI by another name still loads that one, but then never calls it. */
    if (bound_to[abi] ? bound_to[abi] == host->identity : cti_loaded_mpi_make_global(host)) return CTI_SUCCESS;
    return CTI_FAIL(CTI_ERR_BACKEND, "the host uses the MPI in %s, but another MPI was loaded before it", library);
}

static int open_file(const char *file, void **module)
{
    *module = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    return *module ? CTI_SUCCESS : CTI_FAIL(CTI_ERR_BACKEND, "%s cannot be loaded: %s", file, dlerror());
}

int cti_module_open(const char *file, const char *stem, void **module)
{
    cti_mpi_abi abi = CTI_MPI_OPEN_MPI;
    while (stems[abi] && strcmp(stems[abi], stem) != 0) abi++;
    if (!stems[abi]) return open_file(file, module);

    const cti_loaded_mpi host = cti_host_mpi_find();
    if (host.abi != CTI_MPI_NONE)
        CTI_TRY(bind_to_host(&host, abi));
    else if (abi == CTI_MPI_STANDARD) /* this module links no MPI */
        return CTI_FAIL(CTI_ERR_BACKEND, "cti-%s.so serves only a program that uses the standard ABI of MPI 5", stem);
    else
        module_loaded_mpi = true;
    CTI_TRY(open_file(file, module));
    bound_to[abi] = host.identity ? host.identity : cti_mpi_identity(*module);
    return CTI_SUCCESS;
}
