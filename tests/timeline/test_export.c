#include "tests/command/command.h"

#include <string.h>

/* Each event as "tid ph name ts", without the metadata. */
static const char *events_of(const char *text)
{
    yajl_val events = json_at(json_parse(text), "traceEvents");
    const char *list = "";
    for (size_t i = 0; i < events->u.array.len; i++) {
        yajl_val event = events->u.array.values[i];
        if (strcmp(json_text_at(event, "ph"), "M") != 0)
            list = text_format("%s%s %s %s %s\n", list, json_text_at(event, "tid"), json_text_at(event, "ph"),
                               json_text_at(event, "name"), json_text_at(event, "ts"));
    }
    return list;
}

Test(export, calls_and_messages_are_in_microseconds)
{
    const char *text = OUTPUT("export", "--locations=0", small_trace());
    assert_same_text(events_of(text), "1 B f0 0.000\n1 B f1 0.010\n1 i send 0.015\n1 E f1 0.030\n1 E f0 0.100\n");
    yajl_val json = json_parse(text);
    assert_same_text(json_text_at(json, "format_version"), "1");
    assert_same_text(json_text_at(json, "traceEvents/2/args/bytes"), "64");
    assert_same_text(json_text_at(json, "traceEvents/5/args/name"), "Rank 0");
}

Test(export, selections_and_filters_apply)
{
    assert_same_text(events_of(OUTPUT("export", "--from=25ns", "--to=50ns", "--exclude=f0", small_trace())),
                     "1 B f1 0.025\n1 E f1 0.030\n2 B f1 0.025\n2 B f2 0.025\n2 E f2 0.040\n2 E f1 0.050\n");
    yajl_val json = json_parse(OUTPUT("export", "--metric=cycles", scripted(LIST("=100@0 +0@0 =5100@10 -0@10"))));
    assert_same_text(json_text_at(json, "traceEvents/1/args/cycles"), "5000");
}

Test(export, can_keep_the_calls_within_a_region)
{
    assert_same_text(events_of(OUTPUT("export", "--within=f2", small_trace())),
                     "2 B f2 0.020\n2 E f2 0.040\n2 B f2 0.080\n2 E f2 0.090\n");
}

Test(export, a_profile_is_refused)
{
    assert_refused(CTI("export", tau_profiles(LIST("\"main\" 1 0 1 1 0\n"))), 1, "needs a trace");
}

/* With 32 ranks, each may hold 1 MiB, which is less than these locations make. */
Test(export, ranks_wait_their_turn_and_stop_on_a_write_error)
{
    const char *folder = generated((trace_shape){.locations = 3, .events = 50000, .irregular = true});
    const run_result alone = assert_status(CTI("export", "-j1", folder), 0);
    cr_assert_gt(alone.out_size, 7 << 20);
    cr_assert(strcmp(OUTPUT("export", "-j32", folder), alone.out) == 0);
    assert_contains(assert_status(CTI("export", "-j32", "-o/dev/full", folder), 1).err, "No space left");
}
