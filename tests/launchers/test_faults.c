/* Real ranks are killed, and real links cut. No survivor may hang, get wrong data or blame the wrong rank. */
#include "site.h"

enum { RANKS = 4 };

static void assert_survivors_blame(const char *reports, int survivors, const char *cause)
{
    assert_reports(reports, survivors, "] promptly CTI_ERR_PEER");
    assert_reports(reports, survivors, cause);
    assert_reports(reports, 0, "WRONG");
}

static void assert_death_is_reported(site where, const char *scenario)
{
    const char *reports = run_scenario((job){where, RANKS, .recover = true}, scenario);
    assert_survivors_blame(reports, RANKS - 1, "rank 2 has died");
    assert_reports(reports, RANKS - 1, "] finalised");
}

static void assert_early_end_is_reported(site where)
{
    const char *reports = run_scenario((job){where, RANKS}, "finalise_early");
    assert_survivors_blame(reports, RANKS - 1, "rank 2 finalised");
    assert_reports(reports, RANKS, "] finalised");
}

static void assert_survivors_carry_on(site where)
{
    assert_reports(run_scenario((job){where, RANKS, .recover = true}, "carry_on"), RANKS - 1, "] done");
}

#define DEATH(suite, where, scenario)               \
    Test(suite, scenario)                           \
    {                                               \
        assert_death_is_reported(where, #scenario); \
    }

#define FAULTS(suite, where)                      \
    DEATH(suite, where, die_before)               \
    DEATH(suite, where, die_inside)               \
    DEATH(suite, where, die_after)                \
    DEATH(suite, where, die_at_random)            \
    DEATH(suite, where, die_sending)              \
    DEATH(suite, where, die_receiving)            \
    DEATH(suite, where, die_under_fire)           \
    DEATH(suite, where, die_among_bystanders)     \
    Test(suite, finalise_early)                   \
    {                                             \
        assert_early_end_is_reported(where);      \
    }                                             \
    Test(suite, survivors_carry_on_in_a_subgroup) \
    {                                             \
        assert_survivors_carry_on(where);         \
    }

FAULTS(local, LOCAL)
FAULTS(rings, RINGS)
FAULTS(ofi, OFI_TCP)
FAULTS(hosts, HOSTS)
DEATH(ofi_shm, OFI_SHM, die_before)
DEATH(ofi_shm, OFI_SHM, die_after)
DEATH(mpi, OPENMPI, die_after)

Test(mpi, finalise_early)
{
    assert_early_end_is_reported(OPENMPI);
    assert_early_end_is_reported(MPICH);
    assert_early_end_is_reported(OPENMPI_HOSTS);
}

Test(hosts, lone_rank_dies_or_finalises)
{
    /* With a rank on each host, no neighbour on the node can tell. */
    assert_survivors_blame(run_scenario((job){HOSTS, 2, .recover = true}, "die_before"), 1, "rank 0 has died");
    assert_survivors_blame(run_scenario((job){HOSTS, 2}, "write_to_departed"), 1, "rank 0 finalised");
    assert_survivors_blame(run_scenario((job){HOSTS, 2}, "finalise_early"), 1, "rank 0 finalised");
}

static void assert_cut_times_out(const char *scenario)
{
    const char *reports = run_scenario((job){HOSTS, RANKS, .env = LIST("CTI_TIMEOUT=1")}, scenario);
    assert_reports(reports, RANKS, "] promptly CTI_ERR_TIMEOUT");
    assert_reports(reports, RANKS, "] finalised");
}

Test(hosts, cut_link)
{
    assert_cut_times_out("cut_link");
}

Test(hosts, cut_link_during_a_transfer)
{
    assert_cut_times_out("cut_transfer");
}

Test(launcher, lost)
{
    const char *reports = run_scenario((job){RINGS, RANKS}, "lose_launcher");
    assert_reports(reports, RANKS, "] promptly CTI_ERR_");
    assert_contains(reports, "the connection to the launcher is lost");
    assert_reports(reports, RANKS, "] finalised");
}

Test(launcher, abort_ends_the_job_with_its_code)
{
    static const site sites[] = {RINGS, OPENMPI, MPICH};
    for (size_t i = 0; i < sizeof sites / sizeof *sites; i++)
        assert_contains(run_scenario((job){sites[i], 3}, "abort_job"), "status 42\n");
}

Test(launcher, timeout_bounds_joining)
{
    assert_contains(run_scenario((job){RINGS, 2, .env = LIST("CTI_TIMEOUT=0.5")}, "stall_unjoined"),
                    "cannot start, CTI_ERR_TIMEOUT: CTI_Init: rank 0 gave up after CTI_TIMEOUT, waiting for rank 1\n");
}
