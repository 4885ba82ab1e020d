#include "cti.h"
#include "tests/support/support.h"

#include <stdlib.h>

static void assert_refused(int status, int code, const char *text)
{
    cr_assert_eq(status, code, "%s: %s", CTI_Error_name(status), CTI_Error_message());
    assert_contains(CTI_Error_message(), text);
}

Test(runtime, the_world_exists_between_the_first_init_and_the_last_finalize)
{
    assert_refused(CTI_Barrier(CTI_GROUP_WORLD), CTI_ERR_STATE,
                   "CTI_Barrier: there is no CTI_GROUP_WORLD before CTI_Init");
    assert_refused(CTI_Finalize(), CTI_ERR_STATE, "no CTI_Init");
    for (int round = 0; round < 2; round++) {
        cr_assert(CTI_Init(NULL, NULL) == CTI_SUCCESS && CTI_Init(NULL, NULL) == CTI_SUCCESS);
        cr_assert(CTI_Finalize() == CTI_SUCCESS && CTI_Barrier(CTI_GROUP_WORLD) == CTI_SUCCESS);
        cr_assert_str_eq(CTI_Backend_name(CTI_GROUP_WORLD), "serial");
        cr_assert_eq(CTI_Finalize(), CTI_SUCCESS);
        cr_assert_null(CTI_Backend_name(CTI_GROUP_WORLD));
    }
}

Test(runtime, finalize_frees_what_the_caller_left)
{
    CTI_Group copy = CTI_GROUP_NULL;
    CTI_Type gaps = CTI_TYPE_NULL;
    CTI_Request request = CTI_REQUEST_NULL;
    int values[4] = {0};
    cr_assert(!CTI_Init(NULL, NULL) && !CTI_Group_dup(CTI_GROUP_WORLD, &copy) &&
              !CTI_Type_vector(2, 1, 2, CTI_INT, &gaps));
    cr_assert(!CTI_Irecv(copy, values, 1, gaps, 0, 1, &request) && !CTI_Send(copy, values, 4, CTI_INT, 0, 2));
    cr_assert(!CTI_Type_free(&gaps) && !CTI_Finalize()); /* the leak checker does the rest */
}

Test(runtime, a_backend_that_was_asked_for_never_falls_back)
{
    setenv("CTI_BACKEND", "carrier-pigeon", 1);
    assert_refused(CTI_Init(NULL, NULL), CTI_ERR_BACKEND, "unknown backend 'carrier-pigeon'");
    file_write_text(scratch_path("odd [name]/cti-carrier-pigeon.so"), "not a library");
    setenv("CTI_BACKEND_PATH", text_format(":/nowhere:%s", scratch_path("odd [name]")), 1);
    assert_refused(CTI_Init(NULL, NULL), CTI_ERR_BACKEND, "cti-carrier-pigeon.so cannot be loaded");
}

Test(runtime, a_launcher_that_no_backend_follows_is_an_error_and_not_many_copies)
{
    setenv("SLURM_STEP_NUM_TASKS", "4", 1);
    cr_assert_eq(CTI_Launcher_size(), 4);
    assert_refused(CTI_Init(NULL, NULL), CTI_ERR_BACKEND, "started 4 ranks");
    assert_contains(CTI_Error_message(), "--mpi=pmix");
}

Test(runtime, serial_is_obeyed_if_it_was_asked_for)
{
    setenv("SLURM_STEP_NUM_TASKS", "4", 1);
    setenv("CTI_BACKEND", "serial", 1);
    cr_assert(CTI_Init(NULL, NULL) == CTI_SUCCESS && CTI_Finalize() == CTI_SUCCESS);
}

Test(runtime, abort_ends_the_process_after_a_failed_init, .exit_code = 7)
{
    setenv("CTI_BACKEND", "carrier-pigeon", 1);
    cr_assert_neq(CTI_Init(NULL, NULL), CTI_SUCCESS);
    cr_assert_eq(CTI_Abort(CTI_GROUP_NULL, 8), CTI_ERR_ARGUMENT);
    (void)CTI_Abort(CTI_GROUP_WORLD, 7);
}

Test(runtime, a_malformed_timeout_is_refused)
{
    setenv("CTI_TIMEOUT", "5 minutes", 1);
    assert_refused(CTI_Init(NULL, NULL), CTI_ERR_ARGUMENT, "CTI_TIMEOUT is '5 minutes'");
}

static int world_size(void)
{
    int size = 0;
    return CTI_Group_size(CTI_GROUP_WORLD, &size) == CTI_SUCCESS ? size : -1;
}

static int inner_team(void *count)
{
    __atomic_fetch_add((int *)count, world_size(), __ATOMIC_RELAXED);
    return CTI_Barrier(CTI_GROUP_WORLD);
}

static int outer_team(void *count)
{
    if (CTI_Init(NULL, NULL) || CTI_Run(2, inner_team, count) || CTI_Finalize()) return -1;
    return world_size() == 3 ? CTI_Barrier(CTI_GROUP_WORLD) : -2;
}

Test(runtime, teams_nest)
{
    int count = 0;
    cr_assert_eq(CTI_Run(3, outer_team, &count), CTI_SUCCESS, "%s", CTI_Error_message());
    cr_assert_eq(count, 3 * 2 * 2);
    cr_assert_eq(world_size(), -1);
}

Test(runtime, a_team_has_limits)
{
    assert_refused(CTI_Run(0, inner_team, NULL), CTI_ERR_ARGUMENT, "too few");
    assert_refused(CTI_Run(CTI_MAX_THREAD_RANKS + 1, inner_team, NULL), CTI_ERR_LIMIT, "limit");
    assert_refused(CTI_Run(1, NULL, NULL), CTI_ERR_ARGUMENT, "null");
}

static int abort_on_one_rank(void *unused)
{
    (void)unused;
    int rank = 0;
    return CTI_Group_rank(CTI_GROUP_WORLD, &rank) ||
           (rank == 1 ? CTI_Abort(CTI_GROUP_WORLD, 7) : CTI_Barrier(CTI_GROUP_WORLD));
}

Test(runtime, abort_ends_the_process_with_its_code, .exit_code = 7)
{
    (void)CTI_Run(2, abort_on_one_rank, NULL);
}
