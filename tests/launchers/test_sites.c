/* Jobs that must work, on each launcher and transport. */
#include "site.h"

static void assert_all_finish(job spec, const char *scenario)
{
    const char *reports = run_scenario(spec, scenario);
    assert_contains(reports, "status 0\n");
    assert_reports(reports, spec.ranks, "] done");
}

static void assert_works(job spec, const char *backend)
{
    assert_conforms(spec, backend);
    assert_profiles_as_alone(spec);
}

Test(sites, two_hosts)
{
    assert_reports(run_scenario((job){HOSTS, 4}, "describe"), 4, "pmix, 2 on the node, libfabric 1, MPI 0, handlers 0");
    assert_works((job){HOSTS, 4}, "pmix");
}

Test(sites, two_hosts_over_rxm)
{
    assert_conforms((job){HOSTS, 3, .env = LIST("FI_PROVIDER=tcp")}, "pmix");
}

Test(sites, shm_provider)
{
    assert_reports(run_scenario((job){OFI_SHM, 2}, "describe"), 2, "libfabric 1, MPI 0, handlers 0");
    assert_conforms((job){OFI_SHM, 3}, "pmix");
}

Test(sites, mpich_launcher)
{
    assert_works((job){MPICH, 2}, "mpi");
}

Test(sites, open_mpi_over_libfabric)
{
    assert_works((job){OPENMPI_OVER_OFI, 2}, "mpi");
}

Test(sites, open_mpi_on_two_hosts)
{
    assert_reports(run_scenario((job){OPENMPI_HOSTS, 4}, "describe"), 4, "mpi, 2 on the node");
}

Test(sites, one_node_loads_neither_mpi_nor_libfabric)
{
    assert_reports(run_scenario((job){RINGS, 3}, "describe"), 3, "pmix, 3 on the node, libfabric 0, MPI 0, handlers 0");
}

Test(promises, finalised_strangers_are_not_dead)
{
    assert_all_finish((job){HOSTS, 6}, "strangers_finalise");
}

Test(promises, eager_messages_need_one_side_at_a_time)
{
    assert_all_finish((job){HOSTS, 4}, "absent_peers");
    assert_all_finish((job){OPENMPI, 2}, "absent_peers");
    assert_all_finish((job){MPICH, 2}, "absent_peers");
}

Test(promises, a_flood_arrives_in_order)
{
    assert_all_finish((job){OFI_TCP, 3}, "flood");
    assert_all_finish((job){OPENMPI, 3}, "flood");
}

Test(promises, a_router_keeps_nothing_for_a_thread_that_has_ended)
{
    assert_all_finish((job){LOCAL, 2}, "flood_across");
}

Test(promises, idle_ranks_sleep)
{
    assert_all_finish((job){OFI_TCP, 2}, "rest");
    assert_all_finish((job){HOSTS, 4, .env = LIST("FI_PROVIDER=tcp")}, "rest");
}

Test(promises, init_after_finalize)
{
    assert_all_finish((job){RINGS, 3}, "rejoin");
    assert_all_finish((job){OPENMPI, 3}, "rejoin");
    assert_all_finish((job){HOSTS, 4}, "rejoin");
}

Test(promises, joining_costs_the_launcher_little_and_joining_again_nothing)
{
    const char *reports = run_scenario((job){RINGS, 6}, "count_pmix_calls");
    assert_reports(reports, 1, "2 puts and 0 gets, and then 0 and 0");
    assert_reports(reports, 5, "2 puts and 1 gets, and then 0 and 0");
}

Test(promises, each_node_fetches_a_remote_rank_once)
{
    /* Joining takes two exchanges. Each rank fetches one of the other node's three for each, and the table's key. */
    const char *reports = run_scenario((job){HOSTS, 6}, "count_pmix_calls");
    assert_reports(reports, 2, "3 puts and 2 gets, and then 4 and 4");
    assert_reports(reports, 4, "3 puts and 3 gets, and then 4 and 4");
}

/* The suites below take minutes, or need root and a download, so only `./dev test launchers` runs them. */

static void assert_launcher_works(site where)
{
    assert_works((job){where, 4}, "pmix");
    assert_conforms((job){where, 3, .env = LIST("CTI_TRANSPORT=ofi")}, "pmix");
    assert_all_finish((job){where, 3}, "rejoin");
    assert_all_finish((job){where, 2}, "wake");
    assert_reports(run_scenario((job){where, 4}, "finalise_early"), 3, "rank 2 finalised");
}

Test(slow_launchers, slurm)
{
    assert_launcher_works(SLURM);
    assert_reports(run_scenario((job){SLURM, 3}, "abort_job"), 0, "status 0\n");
}

static void assert_prterun_works(site where)
{
    assert_launcher_works(where);
    assert_contains(run_scenario((job){where, 3}, "abort_job"), "status 42\n");
    assert_reports(run_scenario((job){where, 4, .recover = true}, "die_at_random"), 3, "rank 2 has died");
    assert_reports(run_scenario((job){where, 4, .recover = true}, "die_receiving"), 3, "rank 2 has died");
}

Test(slow_launchers, prterun)
{
    assert_prterun_works(PRTERUN);
}

Test(slow_launchers, prterun_on_two_hosts)
{
    assert_prterun_works(PRTERUN_HOSTS);
}

static void assert_memory_is_steady(site where)
{
    assert_reports(run_scenario((job){where, 16, .seconds = 180}, "soak"), 16, "] steady");
}

Test(slow_soak, one_node)
{
    assert_memory_is_steady(RINGS);
}

Test(slow_soak, two_hosts)
{
    assert_memory_is_steady(HOSTS);
}
