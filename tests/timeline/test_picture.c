/* What `cti timeline` draws. The tests run in the C locale, and so get ASCII. */
#include "tests/waits/traces.h"

#include <string.h>

/* A rank that works in one of four steps, or in none, and waits in the others. */
static const char *working_in(size_t busy_step)
{
    const char *script = "";
    for (size_t step = 0; step < 4; step++)
        script = text_format("%s%s%zu-%zu %s", script, step ? "; " : "", 100 * step, 100 * (step + 1),
                             step == busy_step ? "work" : "MPI_Wait");
    return script;
}

Test(picture, shows_a_hot_spot_move)
{
    const char *trace = RUN(working_in(0), working_in(1), working_in(2));
    assert_contains(OUTPUT("timeline", "--bins=4", trace), "rank 0    ####____________\n"
                                                           "rank 1    ____####________\n"
                                                           "rank 2    ________####____\n"
                                                           "Mostly    PPPPPPPPPPPPPPPP\n"
                                                           "Time      |0          |300 ns\n");
    assert_contains(cti_with(LIST("timeline", "--bins=4", trace), LIST("LC_ALL=C.UTF-8")).out,
                    "rank 1    ▁▁▁▁████▁▁▁▁▁▁▁▁\n");
}

Test(picture, shows_one_hot_rank_among_many)
{
    enum { RANKS = 1000 };
    const char **scripts = lasting_memory((RANKS + 1) * sizeof *scripts);
    for (size_t rank = 0; rank < RANKS; rank++) scripts[rank] = working_in(rank == 777 ? 2 : SIZE_MAX);
    const char *text = OUTPUT("timeline", "--bins=4", scripted_run(1, scripts));
    assert_contains(text, "rank 714-755 ________________\nrank 756-797 ________####____\n");
    assert_contains(text, "rank 777");
    cr_assert_lt(text_count(text, "\n"), 40);
}

Test(picture, shows_one_slow_iteration_among_many_on_a_narrow_screen)
{
    const char *script = "0-10 step";
    for (int step = 1; step < 200; step++)
        script = text_format("%s; %d-%d step", script, 100 * step, 100 * step + (step == 123 ? 80 : 10));
    const char *text = cti_with(LIST("timeline", "--iterations=step", RUN(script)), LIST("COLUMNS=40")).out;
    assert_contains(text, "Length    ............#.......\nrank 0    ............#.......\n");
    assert_contains(text, "123");
    for (const char *line = text; *line; line = strchr(line, '\n') + 1) cr_assert_leq(strcspn(line, "\n"), 40);
}

Test(picture, keeps_threads_with_their_rank_and_gpus_apart)
{
    const char *trace = written_trace(LIST("0 cpu +a@0 -a@8", "1 cpu +a@0 -a@8", "0 cpu +a@0 -a@4", "1 gpu +k@4 -k@8"));
    const char *text = OUTPUT("timeline", "--bins=2", trace);
    assert_contains(text, "rank 0 thread 0 ########\nrank 0 thread 1 ####\nrank 1          ########\n");
    assert_contains(text, "rank 1 GPU 0        ####\n");
    assert_contains(OUTPUT("timeline", "--bins=2", "--rows=2", trace), "rank 0 thread 0-1 ########\n");
}

Test(picture, says_why_a_host_that_waits_for_a_device_looks_busy)
{
    assert_contains(cti_with(LIST("timeline", RUN("0-100 cudaDeviceSynchronize")), LIST("COLUMNS=200")).out,
                    "D device-wait, which counts as work.");
}

Test(picture, that_start_up_fills_says_how_to_see_the_rest)
{
    const char *trace = RUN("0-900 MPI_Init; 900-950 work; 950-999 MPI_Wait");
    assert_contains(OUTPUT("timeline", trace), "--no-startup");
    assert_contains(OUTPUT("timeline", "--no-startup", "--bins=2", trace), "rank 0    ####____\n");
}

Test(picture, of_a_real_run_has_the_hot_spot_on_each_rank_in_turn)
{
    const char *text =
        OUTPUT("timeline", "--iterations=MPI_Allreduce", "--with-gaps", shared_path("data/eztrace/moving-hot-spot"));
    assert_contains(text, "rank 0    ####............####............");
    assert_contains(text, "rank 3    ............####............####");
}
