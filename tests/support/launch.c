#include "tests/support/launch.h"

#include "tests/support/files.h"
#include "tests/support/text.h"

#include <criterion/criterion.h>

static const char *const openmpi[] = {"mpirun.openmpi", "--oversubscribe", "--bind-to", "none", NULL};
static const char *const mpich[] = {"mpiexec.mpich", "-hosts", "127.0.0.1", "-iface", "lo", NULL};

static const struct {
    const char *name;
    const char *module;
    const char *const *launcher;
    const char *env[3];
} launches[LAUNCH_KINDS] = {
    [LAUNCH_SERIAL] = {"serial", NULL, NULL, {NULL}},
    [LAUNCH_PMIX] = {"pmix", "pmix", openmpi, {"CTI_BACKEND=pmix"}},
    [LAUNCH_PMIX_OFI] = {"pmix-ofi", "pmix", openmpi, {"CTI_BACKEND=pmix", "CTI_TRANSPORT=ofi"}},
    /* Telling CTI's leaks from Open MPI's makes a start six times as costly, so only sanitized/open_mpi does. */
    [LAUNCH_OPENMPI] = {"openmpi", "mpi-openmpi", openmpi, {"CTI_BACKEND=mpi", "ASAN_OPTIONS=detect_leaks=0"}},
    [LAUNCH_MPICH] = {"mpich", "mpi-mpich", mpich, {"CTI_BACKEND=mpi"}},
    [LAUNCH_LOCAL] = {"local", NULL, NULL, {"CTI_BACKEND"}},
};

static const char *const local_job[] = {
    "OMPI_ALLOW_RUN_AS_ROOT=1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
    "OMPI_MCA_plm_rsh_agent=false", /* Open MPI wants one even on a single host, and ssh may be absent */
    "PRTE_MCA_plm_ssh_agent=false", /* the same for Open MPI 5 */
    "OMPI_MCA_oob_tcp_if_include=lo",
    "OMPI_MCA_pml=ob1", /* with the next, spares every start a search for network hardware */
    "OMPI_MCA_btl=self,vader",
    "FI_TCP_IFACE=lo",
    "FI_NET_IFACE=lo",
    "FI_SOCKETS_IFACE=lo",
    "UCX_TLS=self,sm",
    NULL,
};

const char *launch_name(launch_kind kind)
{
    return launches[kind].name;
}

bool launch_available(launch_kind kind)
{
    if (kind == LAUNCH_SERIAL) return true;
    if (kind == LAUNCH_LOCAL) return file_exists(build_path("tools/cti"));
    const char *module = build_path(text_format("backends/*/cti-%s.so", launches[kind].module));
    return paths_matching(module)[0] && program_installed(launches[kind].launcher[0]);
}

const char *const *launch_sanitizer_settings(void)
{
    const char *leaks = source_path("tests/support/leaks.supp");
    return list_join(LIST(text_format("LSAN_OPTIONS=print_suppressions=0:suppressions='%s'", leaks)),
                     LIST("TSAN_OPTIONS=ignore_noninstrumented_modules=1"));
}

run_process launch_start(launch_kind kind, int ranks, const char *const argv[], run_options options)
{
    if (!launch_available(kind)) cr_skip_test("%s is not built, or its launcher is not installed", launch_name(kind));
    if (kind == LAUNCH_SERIAL) {
        cr_assert(ranks == 1, "serial has one rank, not %d", ranks);
        return run_start(argv, options);
    }
    /* Open MPI's launchers race to make and remove a shared session folder, so each job gets its own. */
    const char *const *session = LIST(text_format("OMPI_MCA_orte_tmpdir_base=%s", scratch_folder()));
    const char *const *common = list_join(list_join(local_job, session), launch_sanitizer_settings());
    options.env = list_join(common, list_join(launches[kind].env, options.env));
    const char *const *launcher = kind == LAUNCH_LOCAL ? LIST(build_path("tools/cti"), "run") : launches[kind].launcher;
    return run_start(list_join(list_join(launcher, LIST("-n", text_format("%d", ranks))), argv), options);
}

run_result launch_with(launch_kind kind, int ranks, const char *const argv[], run_options options)
{
    return run_wait(launch_start(kind, ranks, argv, options));
}

run_result launch(launch_kind kind, int ranks, const char *const argv[])
{
    return launch_with(kind, ranks, argv, (run_options){0});
}
