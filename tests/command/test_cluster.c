#include "tests/command/command.h"

static const char *working(int work, const char *call)
{
    return text_format("\"work\" 1 0 %d %d 0\n\"%s\" 1 0 %d %d 0\n", work, work, call, 1000 - work, 1000 - work);
}

static const char *memberships(const char *csv)
{
    return sheet_lines(sheet_parse(csv), LIST("location", "cluster"));
}

/* By their calls, ranks 0 and 1 would be nearest to each other. */
Test(cluster, groups_by_load_and_not_by_the_call_that_waits)
{
    const char *input = tau_profiles(LIST(working(0, "MPI_Recv()"), working(300, "MPI_Recv()"),
                                          working(300, "MPI_Barrier()"), working(300, "MPI_Barrier()")));
    for (const char *const *jobs = LIST("-j1", "-j3"); *jobs; jobs++)
        assert_same_text(memberships(CSV("cluster", *jobs, input)), "0.0.0,0\n1.0.0,1\n2.0.0,1\n3.0.0,1\n");
    yajl_val json = json_parse(OUTPUT("cluster", "--format=json", "--unit=ticks", input));
    assert_same_text(json_text_at(json, "traits/1/region"), "(waiting)");
    assert_same_text(json_text_at(json, "traits/1/mean"), "1000");
    assert_same_text(json_text_at(json, "traits/1/others_mean"), "700");
}

Test(cluster, waiting_in_several_calls_adds_up)
{
    const char *split = "\"MPI_Recv()\" 1 0 200 200 0\n\"MPI_Barrier()\" 1 0 300 300 0\n";
    const char *input = tau_profiles(LIST(split, "\"MPI_Bcast()\" 1 0 500 500 0\n"));
    assert_contains(OUTPUT("cluster", "-k2", input), "only 1 distinct profile");
}

Test(cluster, waiting_for_a_device_is_work)
{
    const char *input = tau_profiles(LIST(working(0, "MPI_Recv()"), working(0, "cudaDeviceSynchronize")));
    assert_same_text(memberships(CSV("cluster", input)), "0.0.0,0\n1.0.0,1\n");
}

Test(cluster, kinds_stay_apart)
{
    const char *input = written_trace(LIST("0 cpu +f@0 -f@100", "0 gpu +f@0 -f@100", "1 cpu +f@0 -f@100",
                                           "1 gpu +f@0 -f@100", "2 cpu +f@0 -f@100", "2 gpu +f@0 -f@10"));
    assert_same_text(memberships(CSV("cluster", input)), "0,0\n1,1\n2,0\n3,1\n4,0\n5,2\n");
    yajl_val json = json_parse(OUTPUT("cluster", "--format=json", "--unit=ticks", input));
    assert_same_text(json_text_at(json, "clusters/2/kind"), "gpu");
    assert_same_text(json_text_at(json, "traits/0/others_mean"), "10");
    assert_same_text(json_text_at(json, "kinds/1/explained"), "1");
    const char *text = OUTPUT("cluster", input);
    assert_contains(text, "One cluster: no cpu locations stand clearly apart.");
    assert_contains(text, "2 clusters explain 100.0% of the variance between gpu locations.");
}
