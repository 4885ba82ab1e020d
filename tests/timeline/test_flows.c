/* The messages and clocks of `cti export`, which come from the analysis of waiting. */
#include "tests/waits/traces.h"

#include <string.h>

/* Sorted lines of "tid ts > tid ts". Each end must come right after the mark of its own record. */
static const char *flows_of(const char *text)
{
    yajl_val events = json_at(json_parse(text), "traceEvents");
    const size_t count = events->u.array.len;
    const char **ends = lasting_memory(2 * count * sizeof *ends); /* of each id, its start and its finish */
    for (size_t i = 0; i < count; i++) {
        yajl_val event = events->u.array.values[i];
        const char phase = *json_text_at(event, "ph");
        if (phase != 's' && phase != 'f') continue;
        yajl_val mark = events->u.array.values[i - 1];
        assert_same_text(json_text_at(mark, "name"), phase == 's' ? "send" : "receive");
        assert_same_text(json_text_at(mark, "ts"), json_text_at(event, "ts"));
        const size_t end = 2 * json_count(event, "id") + (phase == 'f');
        cr_assert(end < 2 * count && !ends[end]);
        ends[end] = text_format("%s %s", json_text_at(event, "tid"), json_text_at(event, "ts"));
    }
    const char *list = "";
    for (size_t id = 0; id < count; id++) {
        cr_assert(!ends[2 * id] == !ends[2 * id + 1], "flow %zu has one end", id);
        if (ends[2 * id]) list = text_format("%s%s > %s\n", list, ends[2 * id], ends[2 * id + 1]);
    }
    return sorted_lines(list);
}

#define FLOWS(...) flows_of(OUTPUT("export", __VA_ARGS__))

static const char *crossing_messages(void)
{
    return RUN("10-11 MPI_Send tag 1 send 1; 20-21 MPI_Send tag 2 send 1; 30-31 MPI_Send tag 3 send 1",
               "0-40 MPI_Recv tag 2 recv 0; 41-50 MPI_Recv tag 1 recv 0");
}

Test(flows, join_matched_records_only)
{
    assert_same_text(FLOWS(crossing_messages()), "1 0.010 > 2 0.050\n1 0.020 > 2 0.040\n");
}

Test(flows, need_both_ends_in_the_selection)
{
    assert_same_text(FLOWS("--from=15ns", crossing_messages()), "1 0.020 > 2 0.040\n");
    assert_same_text(FLOWS("--locations=1", crossing_messages()), "");
}

Test(flows, stop_at_their_limit_and_the_events_do_not)
{
    const run_result limited = assert_status(CTI("export", "--flows=1", crossing_messages()), 0);
    assert_same_text(flows_of(limited.out), "1 0.010 > 2 0.050\n");
    cr_assert_eq(text_count(limited.out, "\"name\":\"send\""), 3);
    assert_contains(limited.err, "arrows are left out for the last 1 message;");
}

Test(flows, and_alignment_can_be_declined)
{
    const run_result plain =
        assert_status(CTI("export", "--no-matching", RUN("5000-5001 MPI_Send send 1", "0-100 MPI_Recv recv 0")), 0);
    assert_same_text(flows_of(plain.out), "");
    assert_contains(plain.out, "\"tid\":2,\"ts\":0.100,\"ph\":\"i\"");
    assert_same_text(plain.err, "");
}

Test(flows, of_the_same_instant_stay_apart)
{
    assert_same_text(FLOWS(RUN("0-1 MPI_Send send 1 send 1", "0-9 MPI_Waitall recv 0 recv 0")),
                     "1 0.000 > 2 0.009\n1 0.000 > 2 0.009\n");
}

Test(flows, point_forwards_unless_clocks_stay_as_recorded)
{
    const char *trace = RUN("5000-5001 MPI_Send send 1", "0-100 MPI_Recv recv 0");
    const run_result aligned = assert_status(CTI("export", trace), 0);
    assert_same_text(flows_of(aligned.out), "1 5.000 > 2 5.000\n");
    assert_contains(aligned.err, "aligned");
    assert_same_text(FLOWS("--no-align", trace), "1 5.000 > 2 0.100\n");
}

Test(flows, are_the_same_on_any_number_of_ranks)
{
    const char *trace = simulated((simulation){.ranks = 5, .steps = 6, .seed = 1, .skew = 1000000}).folder;
    const char *alone = OUTPUT("export", "-j1", trace);
    cr_assert_eq(text_count(flows_of(alone), " > "), text_count(alone, "\"name\":\"receive\""));
    cr_assert(strcmp(alone, OUTPUT("export", "-j3", trace)) == 0);
    cr_assert(strcmp(alone, OUTPUT("export", "-j7", trace)) == 0);
}

Test(flows, threads_are_named_as_people_know_them)
{
    assert_contains(OUTPUT("export", scripted_run(2, LIST("0-9 work", "0-9 work"))), "\"rank 0 thread 1 (location 1");
}
