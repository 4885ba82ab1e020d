/* What a profile means: repairs, recursion, windows, counters and ranks, on small scripts and with both decoders. */
#include "tests/otf2/reading.h"
#include "tests/support/skip.h"

#include <stdlib.h>
#include <string.h>

TestSuite(calls, .init = start_cti, .fini = end_cti);

typedef struct {
    const char *script;
    uint64_t from, to; /* to is 0 for no window */
    const char *metric;
    const char *records;
    const char *profile; /* or NULL */
    CTI_Faults faults;
} scenario;

static const char *repairs_text(const CTI_Faults *faults)
{
    return text_format("%d skipped, %d stray, %d open, %d backwards, %zu damaged", (int)faults->skipped_leaves,
                       (int)faults->stray_leaves, (int)faults->open_at_end, (int)faults->backward_times,
                       faults->damage_count);
}

static void check(scenario given)
{
    const char *folder = scripted(LIST(given.script));
    for (CTI_Decoder decoder = CTI_DECODER_NATIVE; decoder <= CTI_DECODER_LIBOTF2; decoder++) {
        CTI_Reader reader = open_reader(folder, decoder);
        if (given.to) ok(CTI_Reader_select_window(reader, given.from, given.to));
        if (given.metric) ok(CTI_Reader_select_metric(reader, given.metric));
        assert_same_text(record_text(reader, 0, CTI_READ_CALLS | READ_MESSAGES), given.records);
        if (given.profile) assert_same_text(profile_text(reader, 0), given.profile);
        assert_same_text(repairs_text(faults_of(reader)), repairs_text(&given.faults));
        ok(CTI_Reader_close(&reader));
    }
}

Test(calls, the_longest_call_is_clipped_to_the_window)
{
    CTI_Reader reader = open_reader(scripted(LIST("+1@0 -1@50 +1@60 -1@90 +1@100 -1@110")), CTI_DECODER_NATIVE);
    const CTI_Location_summary *summary = NULL;
    ok(CTI_Reader_read(reader, 0, CTI_READ_PROFILE, NULL, NULL, &summary));
    cr_assert(summary->row_count == 1 && summary->longest[0] == 50);
    ok(CTI_Reader_select_window(reader, 40, 200));
    ok(CTI_Reader_read(reader, 0, CTI_READ_PROFILE, NULL, NULL, &summary));
    cr_assert(summary->row_count == 1 && summary->longest[0] == 30);
    ok(CTI_Reader_close(&reader));
}

Test(calls, recursion_counts_the_outermost_call_only)
{
    check((scenario){"+1@0 +2@10 +1@20 -1@50 -2@60 -1@100",
                     .records = "+f1@0 +f2@10 +f1@20 -f1@50=30 -f2@60=50 -f1@100=100",
                     .profile = "0,\"f1\",2,100,80\n0,\"f2\",1,50,20\n"});
}

Test(calls, two_ids_with_one_name_are_one_region)
{
    check(
        (scenario){"+1@0 -499@5 +499@6 -1@8", .records = "+f1@0 -f1@5=5 +f1@6 -f1@8=2", .profile = "0,\"f1\",2,7,7\n"});
}

Test(calls, an_undefined_id_gets_a_name)
{
    check((scenario){"+4000000000@1 -4000000000@3", .records = "+<region 4000000000>@1 -<region 4000000000>@3=2"});
}

Test(calls, a_leave_closes_the_calls_above_its_own)
{
    check((scenario){"+1@0 +2@1 +3@2 -1@9", .records = "+f1@0 +f2@1 +f3@2 -f3@9=7 -f2@9=8 -f1@9=9",
                     .faults.skipped_leaves = 2});
}

Test(calls, a_stray_leave_is_ignored_but_moves_the_clock)
{
    check((scenario){"-2@1 +1@2 +2@3 -2@4 -2@7 >0@8", .records = "+f1@2 +f2@3 -f2@4=1 >0@8 -f1@7=5",
                     .faults = {.stray_leaves = 2, .open_at_end = 1}});
}

Test(calls, time_that_goes_backwards_is_held)
{
    check((scenario){"+1@10 +2@20 -2@15 +2@12 -2@21 -1@30",
                     .records = "+f1@10 +f2@20 -f2@20=0 +f2@20 -f2@21=1 -f1@30=20", .faults.backward_times = 2});
}

Test(calls, the_whole_range_of_ticks_is_exact)
{
    check((scenario){"+1@0 +1@1 -1@18446744073709551614 -1@18446744073709551615",
                     .records = "+f1@0 +f1@1 -f1@18446744073709551614=18446744073709551613 "
                                "-f1@18446744073709551615=18446744073709551615",
                     .profile = "0,\"f1\",2,18446744073709551615,18446744073709551615\n"});
}

Test(calls, unknown_kinds_and_empty_locations_are_not_faults)
{
    check((scenario){"?@1 +1@2 ?@3 -1@4", .records = "+f1@2 -f1@4=2"});
    check((scenario){"", .records = "", .profile = ""});
}

Test(calls, a_window_clips_calls_and_counts_those_that_begin_in_it)
{
    const char *script = "+1@0 +2@10 >0@19 >0@20 -2@30 +3@35 >0@40 -3@50 +4@60 -4@70 -1@100";
    check((scenario){script, 20, 40, .records = "~+f1@20 ~+f2@20 >0@20 -f2@30=10 +f3@35 ~-f3@40=5 ~-f1@40=20",
                     .profile = "0,\"f1\",0,20,5\n0,\"f2\",0,10,10\n0,\"f3\",1,5,5\n"});
    check((scenario){script, 52, 60, .records = "~+f1@52 ~-f1@60=8", .profile = "0,\"f1\",0,8,8\n"});
    check((scenario){script, 200, 300, .records = "", .profile = ""});
}

Test(calls, calls_that_never_end_stay_out_of_later_windows)
{
    check((scenario){"+1@0 +2@10", 20, 30, .records = "", .profile = "", .faults.open_at_end = 2});
}

Test(calls, a_counter_replaces_time_as_the_cost)
{
    const char *script = "=100@0 +1@0 =150@10 +2@10 =450@20 -2@20 =1100@30 -1@30";
    check((scenario){script, .metric = "CYCLES", .records = "+f1@0 +f2@10 -f2@20=300 -f1@30=1000",
                     .profile = "0,\"f1\",1,1000,700\n0,\"f2\",1,300,300\n"});
    check((scenario){script, 0, 15, "cycles", .records = "+f1@0 +f2@10 ~-f2@15=0 ~-f1@15=50"});
    check((scenario){script, 15, 99, "cycles", .records = "~+f1@15 ~+f2@15 -f2@20=300 -f1@30=950"});
    check(
        (scenario){"=9@0 +1@0 =5@1 -1@1", .metric = "cycles", .records = "+f1@0 -f1@1=0", .faults.backward_times = 1});
}

Test(calls, peers_are_world_ranks)
{
    /* The world, reversed, self, from even to odd ranks, global members, and an undefined communicator. */
    const char *script = ">1/0@1 >1/1@2 >0/2@3 >1/3@4 >1/4@5 >1/9@6";
    CTI_Reader reader = open_reader(scripted(LIST("", "", script, script, "")), CTI_DECODER_AUTO);
    assert_same_text(record_text(reader, 2, CTI_READ_SENDS), ">1@1 >3@2 >2@3 >3@4 >1@5 >1@6");
    assert_same_text(record_text(reader, 3, CTI_READ_SENDS), ">1@1 >3@2 >3@3 >2@4 >1@5 >1@6");
    ok(CTI_Reader_close(&reader));
}

Test(calls, calls_may_nest_very_deep)
{
    enum { DEPTH = 20000 };
    char *script = lasting_memory(DEPTH * 5 + 1);
    for (size_t i = 0; i < DEPTH * 5; i++) script[i] = "+1@5 "[i % 5];
    CTI_Reader reader = open_reader(scripted(LIST(text_format("%s-1@9", script))), CTI_DECODER_AUTO);
    assert_same_text(profile_text(reader, CTI_READ_CALLS), "0,\"f1\",20000,4,4\n");
    cr_assert_eq(faults_of(reader)->open_at_end, DEPTH - 1);
    ok(CTI_Reader_close(&reader));
}

/* Enters of region 0, in chunks of 1 MiB. */
static const char *nested(size_t depth)
{
    enum { CHUNK = 1 << 20, HEADER = 18, PER_CHUNK = (CHUNK - HEADER) / 2 - 2 };
    const char *folder = scripted(LIST(""));
    const size_t chunks = depth / PER_CHUNK + 1;
    unsigned char *bytes = calloc(chunks, CHUNK);
    unsigned char *next = NULL;
    cr_assert_not_null(bytes);
    for (size_t i = 0; i < depth; i++, next += 2) {
        if (i % PER_CHUNK == 0) next = (unsigned char *)memcpy(bytes + i / PER_CHUNK * CHUNK, "\3\x42\1", 4) + HEADER;
        *next = 12;
    }
    *next = 2;
    file_write(text_format("%s/traces/0.evt", folder), bytes, (size_t)(next - bytes) + 1);
    free(bytes);
    return folder;
}

Test(calls, the_depth_limit_is_the_stated_one)
{
    if (SANITIZED) skip_on_this_machine("the stack takes 400 MB, and a sanitizer needs several times that");
    CTI_Reader reader = open_reader(nested(16777216), CTI_DECODER_AUTO);
    assert_fails(CTI_Reader_read(reader, 0, CTI_READ_PROFILE, NULL, NULL, NULL), CTI_ERR_LIMIT,
                 "more than 16777215 deep");
    ok(CTI_Reader_close(&reader));
}
