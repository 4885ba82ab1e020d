#include "tests/command/command.h"

#include <stdlib.h>
#include <string.h>

static const char *three_senders(void)
{
    return scripted(LIST(">2/0@1 >1/0@2", ">0/0@3 >0/0@4 >0/0@5", ">0/1@6 >1/0@7 >1/0@8"));
}

Test(comm, pairs_are_world_ranks_in_order_or_the_heaviest)
{
    const char *folder = three_senders();
    assert_same_text(CSV("comm", folder),
                     "sender,receiver,messages,bytes\n0,1,1,64\n0,2,1,64\n1,0,3,192\n2,1,2,128\n2,2,1,64\n");
    assert_same_text(CSV("comm", "--top=2", folder), "sender,receiver,messages,bytes\n1,0,3,192\n2,1,2,128\n");
    assert_same_text(CSV("comm", "--show=sizes", folder), "low,high,messages,bytes\n64,127,8,512\n");
}

Test(comm, the_matrix_has_labelled_axes)
{
    assert_contains(OUTPUT("comm", three_senders()), "            Receiver\n"
                                                     "     Sender 0 1 2\n"
                                                     "          0  .++++\n"
                                                     "          1 ## . .\n"
                                                     "          2  .**++\n");
}

/* Modulo 2^64. */
static unsigned long long total_of(const char *csv, const char *column)
{
    const sheet table = sheet_parse(csv);
    unsigned long long total = 0;
    for (size_t row = 0; row < table.rows; row++) {
        unsigned long long value = 0;
        for (const char *digit = sheet_at(table, row, column); *digit; digit++)
            value = 10 * value + (unsigned)(*digit - '0');
        total += value;
    }
    return total;
}

Test(comm, sizes_windows_and_collectives_agree_with_the_events)
{
    const char *folder = generated((trace_shape){.locations = 6, .events = 2000, .seed = 3, .irregular = true});
    const char *pairs = CSV("comm", folder);
    const char *const *parts = LIST(CSV("comm", "--to=9000", folder), CSV("comm", "--from=9000", folder));
    assert_same_text(sums_by(parts, LIST("sender", "receiver"), "bytes"),
                     sums_by(LIST(pairs), LIST("sender", "receiver"), "bytes"));
    cr_assert_eq(total_of(CSV("comm", "--show=sizes", folder), "bytes"), total_of(pairs, "bytes"));
    const sheet facts = sheet_parse(CSV("info", folder));
    unsigned long long completed = 0;
    for (size_t row = 0; row < facts.rows; row++)
        if (strstr(sheet_at(facts, row, "property"), "Collective"))
            completed += strtoull(sheet_at(facts, row, "value"), NULL, 10);
    cr_assert_eq(total_of(CSV("comm", "--show=collectives", folder), "calls"), completed);
}

Test(comm, a_profile_has_pairs_only)
{
    const char *folder = tau_profiles(LIST("\"main\" 1 0 1 1 0\n0 aggregates\n1 userevents\n"
                                           "# eventname numevents max min mean sumsqr\n"
                                           "\"Message size sent to node 3\" 4 30 10 20 2000\n"));
    assert_same_text(CSV("comm", folder), "sender,receiver,messages,bytes\n0,3,4,80\n");
    assert_refused(CTI("comm", "--show=sizes", folder), 1, "needs a trace");
}
