/* examples/halo_exchange.c on every backend. */
#include "tests/support/support.h"

/* A glider moves one cell down and one to the right in four generations, and so crosses from strip to strip. */
static void check_example(launch_kind kind, int processes, const char *threads, const char *ranks)
{
    const run_result result = launch(kind, processes, LIST(build_path("examples/halo_exchange"), threads));
    cr_assert_str_eq(assert_status(result, 0).out,
                     text_format("%s ranks: 5 cells live, around row 41.4 and column 41.2\n", ranks));
}

Test(halo_exchange, serial)
{
    check_example(LAUNCH_SERIAL, 1, NULL, "serial, 1");
}

Test(halo_exchange, threads)
{
    check_example(LAUNCH_SERIAL, 1, "5", "threads, 5");
}

Test(halo_exchange, pmix)
{
    check_example(LAUNCH_PMIX, 3, NULL, "pmix, 3");
}

Test(halo_exchange, mpi)
{
    check_example(LAUNCH_OPENMPI, 2, NULL, "mpi, 2");
}
