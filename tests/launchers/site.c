#include "site.h"

#include "tests/support/skip.h"

#include <stdlib.h>

enum { UNAVAILABLE = 77 };

static const char *const as_root[] = {"OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1", NULL};

static void require(launch_kind kind)
{
    if (!launch_available(kind)) cr_skip_test("%s is not built, or its launcher is not installed", launch_name(kind));
}

static run_result run_script(job spec, const char *const command[], const char *const env[], const char *const argv[])
{
    env = list_join(list_join(as_root, launch_sanitizer_settings()), env);
    const run_options options = {.env = list_join(env, spec.env), .seconds = spec.seconds};
    const run_result result = run_with(list_join(command, argv), options);
    if (result.status == UNAVAILABLE) skip_on_this_machine("%s cannot run: %s", command[0], result.err);
    return result;
}

run_result run_isolated(const char *const env[], const char *const argv[])
{
    return run_script((job){.seconds = 120}, LIST(source_path("tests/launchers/two-hosts.sh")), env, argv);
}

static const char *host_list(int ranks, int on_second)
{
    return on_second ? text_format("host1:%d,host2:%d", ranks - on_second, on_second) : text_format("host1:%d", ranks);
}

static run_result run_on_hosts(job spec, int second_host, const char *const env[], const char *const argv[])
{
    require(spec.where == OPENMPI_HOSTS ? LAUNCH_OPENMPI : LAUNCH_PMIX);
    const char *script = source_path("tests/launchers/two-hosts.sh");
    const char *hosts = host_list(spec.ranks, second_host);
    const char *const *command = LIST(script, "mpirun.openmpi", "--bind-to", "none", "--host", hosts);
    /* With --enable-recovery on two hosts, Open MPI 4's launcher never exits. So a shell hides the death from it. */
    const char *const *hide = LIST("--mca", "orte_allowed_exit_without_sync", "1", "sh", "-c", "\"$@\"; true", "sh");
    argv = list_join(spec.recover ? hide : NULL, argv);
    const char *const *settings = LIST(
        text_format("OMPI_MCA_plm_rsh_agent=%s", script), text_format("OMPI_MCA_orte_tmpdir_base=%s", scratch_folder()),
        "OMPI_MCA_oob_tcp_if_include=control", "OMPI_MCA_pml=ob1", "OMPI_MCA_btl=self,vader,tcp",
        "OMPI_MCA_btl_tcp_if_include=data", "OMPI_MCA_mpi_yield_when_idle=1", "FI_TCP_IFACE=data");
    const char *const *open_mpi_5_settings = LIST(
        text_format("PRTE_MCA_plm_ssh_agent=%s", script), text_format("PRTE_MCA_prte_tmpdir_base=%s", scratch_folder()),
        "PRTE_MCA_prte_if_include=control", spec.recover ? "PRTE_MCA_prte_allowed_exit_without_sync=1" : NULL);
    return run_script(spec, command, list_join(list_join(settings, open_mpi_5_settings), env), argv);
}

static run_result run_on_this_host(job spec, launch_kind kind, const char *const env[], const char *const argv[])
{
    const char *keep_going = kind == LAUNCH_LOCAL ? "--keep-going" : "--enable-recovery";
    const run_options options = {.env = list_join(env, spec.env), .seconds = spec.seconds};
    return launch_with(kind, spec.ranks, list_join(spec.recover ? LIST(keep_going) : NULL, argv), options);
}

static run_result run_under_slurm(job spec, const char *const argv[])
{
    require(LAUNCH_PMIX);
    const char *const *command =
        LIST(source_path("tests/launchers/one-node-slurm.sh"), "srun",
             spec.where == SLURM ? "--mpi=pmix" : "--mpi=pmi2", "--ntasks", text_format("%d", spec.ranks));
    return run_script(spec, command, NULL, argv);
}

const char *conda_environment(const char *name, const char *package)
{
    const char *prefix = build_path(text_format("tests/launchers/%s", name));
    if (file_exists(text_format("%s/bin", prefix))) return prefix;
    if (!program_installed("micromamba"))
        skip_on_this_machine("%s comes from conda-forge, and needs micromamba", package);
    const char *const *command = LIST("micromamba", "create", "--yes", "--prefix", prefix, "--override-channels",
                                      "--channel", "conda-forge", package);
    assert_status(run_with(command, (run_options){.seconds = 600}), 0);
    return prefix;
}

static run_result run_under_prterun(job spec, const char *const argv[])
{
    require(LAUNCH_PMIX);
    const char *prefix = conda_environment("openmpi5", "openmpi>=5"),
               *script = source_path("tests/launchers/two-hosts.sh");
    const bool spread = spec.where == PRTERUN_HOSTS;
    const char *const *command = LIST(
        script, text_format("%s/bin/prterun", prefix), "--allow-run-as-root", "--bind-to", "none", "--tmpdir",
        scratch_folder(), "--prtemca", "plm_ssh_agent", script, "--prtemca", "prte_if_include", "control", "--host",
        host_list(spec.ranks, spread ? spec.ranks / 2 : 0), spec.recover ? "--runtime-options" : NULL, "recoverable");
    /* prterun puts its own libraries first on other hosts, and ranks must agree. So these runs test libfabric 2. */
    const char *const *env = LIST("FI_TCP_IFACE=data", text_format("LD_LIBRARY_PATH=%s/lib", prefix));
    return run_script(spec, command, spread ? env : NULL, argv);
}

run_result run_job(job spec, const char *const argv[])
{
    /* Where the launcher is reason enough for a backend, CTI_BACKEND is unset so that the choice is tested too. */
    switch (spec.where) {
    case LOCAL: return run_on_this_host(spec, LAUNCH_LOCAL, NULL, argv);
    case RINGS: return run_on_this_host(spec, LAUNCH_PMIX, LIST("CTI_BACKEND"), argv);
    case OFI_TCP: return run_on_this_host(spec, LAUNCH_PMIX_OFI, LIST("FI_TCP_IFACE", "FI_NET_IFACE"), argv);
    case OFI_SHM: return run_on_hosts(spec, 0, LIST("CTI_TRANSPORT=ofi", "FI_PROVIDER=shm"), argv);
    case HOSTS: return run_on_hosts(spec, spec.ranks / 2, NULL, argv);
    case OPENMPI: return run_on_this_host(spec, LAUNCH_OPENMPI, NULL, argv);
    case OPENMPI_OVER_OFI:
        return run_on_this_host(
            spec, LAUNCH_OPENMPI,
            LIST("OMPI_MCA_pml=cm", "OMPI_MCA_mtl=ofi", "OMPI_MCA_mtl_ofi_provider_include=tcp;ofi_rxm"), argv);
    case OPENMPI_HOSTS: return run_on_hosts(spec, spec.ranks / 2, LIST("CTI_BACKEND=mpi"), argv);
    case MPICH: return run_on_this_host(spec, LAUNCH_MPICH, LIST("CTI_BACKEND"), argv);
    case SLURM:
    case SLURM_PMI: return run_under_slurm(spec, argv);
    case PRTERUN:
    case PRTERUN_HOSTS: return run_under_prterun(spec, argv);
    }
    abort();
}

const char *scenario_program(void)
{
    return build_path("tests/launchers/scenario");
}

const char *run_scenario(job spec, const char *name)
{
    const char *folder = scratch_folder(), *path = text_format("%s/reports", folder);
    file_write_text(path, "");
    if (!spec.seconds) spec.seconds = 30;
    const run_result result = run_job(spec, LIST(scenario_program(), name, folder));
    cr_assert(text_count(result.err, "left in /dev/shm") == 0, "%s", result.err);

    /* Ranks hold a shared lock on the file, and may outlive their launcher. */
    assert_status(run_with(LIST("flock", path, "true"), (run_options){.seconds = 20}), 0);
    return text_format("%s: status %d\n%s%s", name, result.status, file_read(path, NULL),
                       text_count(result.err, "\n") ? text_format("-- %.1500s", result.err) : "");
}

void assert_reports(const char *reports, int count, const char *part)
{
    cr_assert(text_count(reports, part) == (size_t)count, "expected '%s' %d times in %s", part, count, reports);
}

void assert_conforms(job spec, const char *backend)
{
    spec.env = list_join(LIST("CTI_TIMEOUT=30"), spec.env);
    spec.seconds = 120;
    const run_result result = assert_status(run_job(spec, LIST(build_path("tests/conformance/cti-conformance"))), 0);
    assert_contains(result.out, text_format("backend %s, ranks %d: ", backend, spec.ranks));
    assert_contains(result.out, " passed, 0 failed, 0 skipped\n");
}

void assert_profiles_as_alone(job spec)
{
    const char *command = build_path("tools/cti"), *writer = build_path("examples/demo_trace");
    if (!file_exists(command) || !file_exists(writer)) cr_skip_test("the command or its demonstration is not built");
    const char *trace = text_format("%s/trace", scratch_folder());
    assert_status(run(LIST(writer, trace)), 0);
    const char *const *argv = LIST(command, "profile", "--format", "csv", trace);
    const char *alone = assert_status(run(argv), 0).out;
    cr_assert(text_count(alone, "\n") > 2, "%s", alone);
    cr_assert_str_eq(assert_status(run_job(spec, argv), 0).out, alone);
}
