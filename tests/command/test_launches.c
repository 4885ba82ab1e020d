/* The same bytes however the command is run, one message from a whole job, and bounds on memory and descriptors. */
#include "tests/command/command.h"

#include <string.h>
#include <unistd.h>

static const char *uneven_trace(void)
{
    return generated((trace_shape){.locations = 5,
                                   .events = 1500,
                                   .seed = 11,
                                   .irregular = true,
                                   .mapped = true,
                                   .faulty = true,
                                   .with_gpus = true});
}

enum { VIEW_COUNT = 8 };

static const char *const *view(size_t index, const char *trace)
{
    const char *const *const views[VIEW_COUNT] = {
        LIST("profile", "--format=json"),
        LIST("profile", "--per-location"),
        LIST("tree", "--format=csv"),
        LIST("export"),
        LIST("comm", "--format=json"),
        LIST("profile"),
        LIST("info"),
        LIST("diff", small_trace()),
    };
    return list_join(views[index], LIST(trace));
}

static void assert_same_run(run_result result, run_result wanted)
{
    assert_status(result, 0);
    cr_assert(strcmp(result.out, wanted.out) == 0, "%s differs from %s", result.command, wanted.command);
    assert_same_text(result.err, wanted.err);
}

Test(launches, threads_agree)
{
    const char *trace = uneven_trace();
    for (size_t i = 0; i < VIEW_COUNT; i++) {
        const char *const *arguments = view(i, trace);
        const run_result alone = cti_with(list_join(arguments, LIST("-j1")), NULL);
        for (const char *const *jobs = LIST("-j2", "-j5", "-j9"); *jobs; jobs++)
            assert_same_run(cti_with(list_join(arguments, LIST(*jobs)), NULL), alone);
    }
}

static run_result launched(launch_kind kind, int ranks, const char *const arguments[])
{
    return launch_with(kind, ranks, list_join(LIST(cti_path()), arguments),
                       (run_options){.env = LIST("LC_ALL=C", "COLUMNS")});
}

static void assert_launch_agrees(launch_kind kind, int ranks, const char *jobs, const char *const arguments[])
{
    assert_same_run(launched(kind, ranks, list_join(arguments, LIST(jobs))),
                    cti_with(list_join(arguments, LIST("-j1")), NULL));
}

/* A launch is slow, so the profile runs at every size, and the other views take turns. */
static void assert_backend_agrees(launch_kind kind, size_t first_view, size_t end_view)
{
    const char *trace = uneven_trace();
    assert_launch_agrees(kind, 1, "-j1", view(0, trace));
    assert_launch_agrees(kind, 3, "-j1", view(0, trace));
    assert_launch_agrees(kind, 8, "-j1", view(0, trace));
    for (size_t i = first_view; i < end_view; i++)
        assert_launch_agrees(kind, i % 2 ? 2 : 3, i % 2 ? "-j2" : "-j1", view(i, trace));
}

Test(launches, pmix_agrees)
{
    assert_backend_agrees(LAUNCH_PMIX, 1, VIEW_COUNT);
}

Test(launches, open_mpi_agrees)
{
    assert_backend_agrees(LAUNCH_OPENMPI, 1, 3);
}

Test(launches, mpich_agrees)
{
    assert_launch_agrees(LAUNCH_MPICH, 3, "-j1", view(3, uneven_trace()));
}

Test(launches, a_pmix_run_loads_no_mpi)
{
    const char *log = scratch_path("loaded");
    const char *const *argv = LIST("env", "-u", "CTI_BACKEND", "LD_DEBUG=files", text_format("LD_DEBUG_OUTPUT=%s", log),
                                   cti_path(), "profile", small_trace());
    assert_status(launch(LAUNCH_PMIX, 2, argv), 0);
    const char *const *logs = paths_matching(text_format("%s.*", log));
    cr_assert(logs[0] && logs[1]);
    for (size_t i = 0; logs[i]; i++) {
        const char *loaded = file_read(logs[i], NULL);
        assert_contains(loaded, "libpmix.so");
        cr_assert_null(strstr(loaded, "libmpi"), "%s", strstr(loaded, "libmpi"));
    }
}

Test(launches, the_wrong_launcher_is_one_message)
{
    assert_refused(launched(LAUNCH_MPICH, 3, LIST("profile", "--backend=threads", small_trace())), 1, "3 ranks");
}

Test(launches, a_job_fails_with_one_message)
{
    const char *trace = small_trace();
    assert_refused(launched(LAUNCH_PMIX, 3, LIST("profile", scratch_path("absent"))), 1, "No such file");
    assert_refused(launched(LAUNCH_PMIX, 3, LIST("profile", "--frobnicate", trace)), 2, "unknown option");
    assert_refused(launched(LAUNCH_PMIX, 3, LIST("profile", "--backend=carrier-pigeon", trace)), 1, "carrier-pigeon");

    cr_assert_eq(unlink(text_format("%s/traces/1.evt", trace)), 0);
    const run_result partial = assert_status(launched(LAUNCH_PMIX, 3, LIST("profile", trace)), 3);
    cr_assert_eq(text_count(partial.err, "1.evt"), 1, "%s", partial.err);
    assert_same_text(partial.out, CTI("profile", trace).out);
}

static long peak_mib(const char *arguments, const char *trace)
{
    return assert_status(shell(text_format("ulimit -n 64; exec $CTI %s -o /dev/null $1", arguments), trace), 0)
               .peak_kib /
           1024;
}

Test(bounds, thousands_of_locations_need_little_memory_and_few_descriptors)
{
    const char *trace = generated((trace_shape){.locations = 4096, .events = 200, .small_chunks = true});
    for (const char *const *arguments = LIST("profile -j2", "profile -j1 --per-location --format=csv", "tree -j2");
         *arguments; arguments++)
        cr_assert_lt(peak_mib(*arguments, trace), 64, "%s", *arguments);
}

Test(bounds, an_export_is_streamed)
{
    /* It makes about 120 MB. */
    cr_assert_lt(peak_mib("export -j2", generated((trace_shape){.locations = 2, .events = 1000000})), 64);
}
