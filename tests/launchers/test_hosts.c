/* CTI as a guest in a program that uses MPI. */
#include "site.h"

static const char *built(const char *name)
{
    const char *path = build_path(name);
    if (!file_exists(path)) cr_skip_test("%s is not built", name);
    return path;
}

static void assert_serves_host(site where, const char *flavour)
{
    const job spec = {where, 2, .env = LIST("CTI_BACKEND")};
    const char *example = built(text_format("examples/mpi_host-%s", flavour));
    cr_assert_str_eq(assert_status(run_job(spec, LIST(example)), 0).out,
                     "mpi backend: ranks sum to 1, 1 are even, and MPI's own message came from 1\n");

    const char *out = assert_status(run_job(spec, LIST(built(text_format("tests/launchers/host-%s", flavour)))), 0).out;
    assert_contains(out, "after MPI_Init");
    assert_contains(out, "\nnull communicator: CTI_ERR_ARGUMENT\nnew groups: fresh\ndeparted peer: CTI_ERR_PEER\n"
                         "seen by the host: nothing\nbarrier after MPI_Finalize: CTI_ERR_BACKEND\n"
                         "CTI_Finalize after it: CTI_SUCCESS\n");
}

Test(host, open_mpi)
{
    assert_serves_host(OPENMPI, "openmpi");
}

Test(host, mpich)
{
    assert_serves_host(MPICH, "mpich");
}

static void assert_guest_prints(job spec, const char *const argv[], const char *expected)
{
    spec.seconds = 30;
    cr_assert_str_eq(assert_status(run_job(spec, argv), 0).out, expected);
}

static const char *const *loaded_privately(const char *library)
{
    return list_join(LIST(build_path("tests/launchers/interpreter"), library), NULL);
}

Test(host, its_messages_move_while_pmix_waits)
{
    const char *const *argv = loaded_privately(built("tests/launchers/guest-openmpi.so"));
    assert_guest_prints((job){RINGS, 2, .env = LIST("CTI_BACKEND=pmix")}, argv, "pmix, 2 ranks\n");
}

Test(host, an_mpi_that_was_loaded_privately_is_used)
{
    assert_guest_prints((job){MPICH, 2}, loaded_privately(built("tests/launchers/guest-mpich.so")), "mpi, 2 ranks\n");
}

Test(host, the_module_of_another_mpi_is_refused)
{
    const job spec = {MPICH, 2, .env = LIST("CTI_BACKEND=mpi-openmpi")};
    assert_contains(run_job(spec, loaded_privately(built("tests/launchers/guest-mpich.so"))).err,
                    "needs cti-mpi-mpich.so");
}

Test(host, the_mpi_layer_is_not_taken_for_one)
{
    const char *const *argv = LIST(built("tests/launchers/guest-layer"));
    assert_guest_prints((job){LOCAL, 2}, argv, "local, 2 ranks\n");
    assert_guest_prints((job){RINGS, 2}, argv, "pmix, 2 ranks\n");
    assert_contains(run_with(argv, (run_options){.env = LIST("CTI_BACKEND=mpi")}).err, "needs a real MPI");
}

/* The suite below downloads other MPIs, so only `./dev test launchers` runs it. */

static const char *compile(const char *source, const char *prefix, const char *const options[])
{
    const char *path = text_format("%s/made", scratch_folder());
    const char *const *command =
        LIST("cc", source_path(source), "-o", path, "-I", source_path("include"), "-L", build_path("."), "-lcti",
             text_format("-I%s/include", prefix), text_format("-L%s/lib", prefix),
             text_format("-Wl,-rpath,%s:%s/lib", build_path("."), prefix));
    assert_status(run(list_join(command, options)), 0);
    return path;
}

static run_result run_under(const char *prefix, const char *const env[], const char *const argv[])
{
    const char *const *launcher = LIST(text_format("%s/bin/mpiexec", prefix), "-n", "2");
    return run_isolated(list_join(LIST("UCX_TLS=self,sm"), env), list_join(launcher, argv));
}

Test(slow_hosts, standard_abi)
{
    const char *prefix = conda_environment("mpich5", "mpich>=5");
    const char *const *options = LIST("-DMPI_ABI", "-lmpi_abi");
    const char *guest = compile("tests/launchers/guest.c", prefix, options);
    cr_assert_str_eq(assert_status(run_under(prefix, NULL, LIST(guest)), 0).out, "mpi, 2 ranks\n");
    const char *host = compile("tests/launchers/host.c", prefix, options);
    assert_contains(assert_status(run_under(prefix, NULL, LIST(host)), 0).out, "new groups: fresh\n");

    const char *const *conformance = LIST("env", text_format("LD_PRELOAD=%s/lib/libmpi_abi.so", prefix),
                                          "CTI_BACKEND=mpi", build_path("tests/conformance/cti-conformance"));
    const run_result result = assert_status(run_under(prefix, LIST("CTI_LOG=debug"), conformance), 0);
    assert_contains(result.err, "cti-mpi-abi.so");
    assert_contains(result.out, " passed, 0 failed, 0 skipped\n");
}

/* The module was linked with libmpich.so.12, and this MPICH is libmpi.so.12. */
Test(slow_hosts, private_mpi_under_another_name)
{
    const char *prefix = conda_environment("mpich5", "mpich>=5");
    const char *guest = compile("tests/launchers/guest.c", prefix, LIST("-shared", "-fPIC", "-lmpi"));
    cr_assert_str_eq(assert_status(run_under(prefix, NULL, loaded_privately(guest)), 0).out, "mpi, 2 ranks\n");
}

Test(slow_hosts, mvapich_gets_a_module)
{
    const char *prefix = conda_environment("mvapich", "mvapich"), *build = scratch_folder();
    const run_options only_mvapich = {.env = LIST(text_format("PKG_CONFIG_LIBDIR=%s/lib/pkgconfig", prefix))};
    assert_status(run_with(LIST("meson", "setup", build, source_path("."), "--auto-features=disabled", "-Dmpi=enabled",
                                "-Dexamples=false"),
                           only_mvapich),
                  0);
    assert_status(run(LIST("ninja", "-C", build, "backends/mpi/cti-mpi-mpich.so")), 0);
    const char *const *env = LIST(text_format("CTI_BACKEND_PATH=%s/backends/mpi", build));
    assert_contains(assert_status(run_under(prefix, env, LIST(build_path("tools/cti"), "backends")), 0).out, "MVAPICH");
    assert_contains(assert_status(run_under(prefix, env, LIST(build_path("tests/conformance/cti-conformance"))), 0).out,
                    "backend mpi, ranks 2: ");
}
