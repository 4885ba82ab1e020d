/* The wrong launcher, provider or interface gives one clear message, and never a hang or several jobs of one. */
#include "site.h"

static void assert_refused(job spec, const char *part)
{
    const char *reports = run_scenario(spec, "describe");
    assert_reports(reports, spec.ranks, "] cannot start");
    assert_reports(reports, spec.ranks, part);
}

static const char *start_alone(const char *const env[])
{
    if (!launch_available(LAUNCH_PMIX)) cr_skip_test("the pmix backend is not built");
    const char *folder = scratch_folder();
    assert_status(run_with(LIST(scenario_program(), "describe", folder), (run_options){.env = env}), 0);
    return file_read(text_format("%s/reports", folder), NULL);
}

Test(refusals, pmix_without_its_launcher)
{
    assert_contains(start_alone(LIST("CTI_BACKEND=pmix")), "no PMIx launcher started this process");
    assert_contains(start_alone(LIST("PMIX_NAMESPACE=long-gone", "PMIX_RANK=0")), "is PMIX_NAMESPACE stale?");
    assert_refused((job){MPICH, 2, .env = LIST("CTI_BACKEND=pmix")}, "no PMIx launcher started this process");
}

Test(refusals, host_under_the_other_launcher)
{
    const char *example = build_path("examples/mpi_host-mpich");
    if (!file_exists(example)) cr_skip_test("the example is not built for MPICH");
    const run_result result = run_job((job){RINGS, 2}, LIST(example));
    cr_assert(result.status != 0 && result.out_size == 0, "%s", result.out);
    assert_contains(result.err, "launcher");
}

Test(refusals, unknown_transport)
{
    assert_refused((job){RINGS, 2, .env = LIST("CTI_TRANSPORT=smoke")}, "'smoke', and must be auto or ofi");
}

Test(refusals, unknown_provider_or_interface)
{
    assert_refused((job){OFI_TCP, 2, .env = LIST("FI_PROVIDER=smoke")}, "FI_PROVIDER=smoke names no");
    assert_refused((job){HOSTS, 2, .env = LIST("FI_TCP_IFACE=smoke")}, "has no interface smoke");
}

Test(refusals, shm_provider_between_nodes)
{
    assert_refused((job){HOSTS, 2, .env = LIST("FI_PROVIDER=shm")}, "messages between nodes");
}

Test(refusals, rxd_provider)
{
    assert_refused((job){HOSTS, 2, .env = LIST("FI_PROVIDER=udp;ofi_rxd")}, "FI_PROVIDER=udp;ofi_rxd is refused");
}

Test(refusals, interface_that_does_not_reach)
{
    assert_refused((job){HOSTS, 4, .env = LIST("FI_TCP_IFACE=lo")}, " on interface lo;");
    assert_refused((job){HOSTS, 2, .env = LIST("FI_TCP_IFACE=deadend")}, " on interface deadend;");
}

/* Rank 1 alone gets another setting, and both must hear of it. */
static void assert_disagreement_is_refused(const char *setting, const char *part)
{
    const char *folder = scratch_folder();
    const char *script = "[ $PMIX_RANK = 0 ] || export $0; exec \"$@\"";
    run_job((job){OFI_TCP, 2}, LIST("sh", "-c", script, setting, scenario_program(), "describe", folder));
    assert_reports(file_read(text_format("%s/reports", folder), NULL), 2, part);
}

Test(refusals, ranks_that_disagree)
{
    assert_disagreement_is_refused("FI_PROVIDER=sockets", "sockets of");
    assert_disagreement_is_refused("CTI_TRANSPORT=auto", "CTI_TRANSPORT differs");
    assert_disagreement_is_refused("CTI_TRANSPORT=smoke", "must be auto or ofi");
}
