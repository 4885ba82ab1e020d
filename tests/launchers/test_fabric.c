/* Providers and interfaces of libfabric. */
#include "site.h"

static const char *log_of(site where, int ranks, const char *const env[])
{
    const job spec = {where, ranks, .env = list_join(LIST("CTI_LOG=debug"), env)};
    return assert_status(run_job(spec, LIST(scenario_program(), "describe", scratch_folder())), 0).err;
}

Test(fabric, the_log_explains_the_provider)
{
    const char *log = log_of(OFI_TCP, 2, NULL);
    assert_contains(log, "since CTI_TRANSPORT=ofi");
    assert_contains(log, " on interface lo, since");
}

Test(fabric, libfabric_is_told_the_size_of_the_job)
{
    assert_contains(log_of(OFI_TCP, 3, LIST("FI_LOG_LEVEL=info", "FI_LOG_SUBSYS=core")), "universe_size=3\n");
    assert_contains(log_of(OFI_TCP, 1, LIST("CTI_BACKEND=pmix", "FI_LOG_LEVEL=info", "FI_UNIVERSE_SIZE=77")),
                    "universe_size=77\n");
}

Test(fabric, ranks_are_spread_over_the_interfaces_of_one_subnet)
{
    const char *log = log_of(HOSTS, 4, LIST("FI_TCP_IFACE", "TWO_HOSTS_ONE_SUBNET=1"));
    assert_reports(log, 2, "on interface control,");
    assert_reports(log, 2, "on interface data,");
}

Test(fabric, but_not_over_different_subnets)
{
    const char *log = log_of(HOSTS, 4, LIST("FI_TCP_IFACE"));
    const size_t on_control = text_count(log, "on interface control,"), on_data = text_count(log, "on interface data,");
    cr_assert(on_control == 4 || on_data == 4 || text_count(log, "on interface deadend,") == 4, "%s", log);
}

static const char *list_with_a_device(const char *provider)
{
    if (!launch_available(LAUNCH_PMIX)) cr_skip_test("the pmix backend is not built");
    const char *script = "mount -t tmpfs none /sys/class && mkdir -p /sys/class/infiniband/mlx5_0 && exec \"$@\"";
    const char *const *argv = LIST("sh", "-c", script, "sh", build_path("tools/cti"), "backends", "--format", "csv");
    return assert_status(run_isolated(LIST(provider), argv), 0).out;
}

Test(fabric, an_unused_rdma_device_is_pointed_out)
{
    assert_contains(list_with_a_device("FI_PROVIDER"), "RDMA device mlx5_0 is unused");
    assert_reports(list_with_a_device("FI_PROVIDER=verbs"), 0, "RDMA");
}

/* Debian's libfabric has no psm3. Intel MPI's has, and it runs over TCP where there is no such hardware. */
Test(slow_fabric, psm3)
{
    const char *prefix = conda_environment("impi", "impi_rt");
    const job spec = {HOSTS, 2,
                      .env = LIST(text_format("LD_LIBRARY_PATH=%s/lib", prefix),
                                  text_format("FI_PROVIDER_PATH=%s/lib", prefix), "FI_PROVIDER=psm3", "PSM3_NIC=data")};
    assert_reports(run_scenario(spec, "wake"), 2, "] done");
    const char *reports = run_scenario(spec, "write_to_departed");
    assert_contains(reports, "status 0\n");
    assert_contains(reports, "] promptly CTI_ERR_PEER");
    assert_conforms(spec, "pmix");
}
