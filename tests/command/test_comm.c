#include "tests/command/command.h"

#include <stdio.h>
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

/* This and the totals are modulo 2^64. */
static unsigned long long number_of(const char *digits)
{
    unsigned long long value = 0;
    for (; *digits; digits++) value = 10 * value + (unsigned)(*digits - '0');
    return value;
}

static unsigned long long total_of(const char *csv, const char *column)
{
    const sheet table = sheet_parse(csv);
    unsigned long long total = 0;
    for (size_t row = 0; row < table.rows; row++) total += number_of(sheet_at(table, row, column));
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

Test(comm, many_pairs_add_up_whatever_their_order)
{
    /* Each thread has more peers than are held unpacked, and those of one rank overlap. */
    enum { THREADS = 6, PEERS = 5000 };
    const char *rows[THREADS + 1] = {NULL};
    for (size_t thread = 0; thread < THREADS; thread++) {
        char *events = NULL;
        FILE *out = open_memstream(&events, &(size_t){0});
        for (size_t peer = PEERS; peer-- > 0;)
            (void)fprintf(out, "\"Message size sent to node %zu\" 2 0 0 %zu 0\n", peer + thread % 3, peer);
        cr_assert_eq(fclose(out), 0);
        rows[thread] = text_format("\"main\" 1 0 1 1 0\n0 aggregates\n%d userevents\n# eventname\n%s", PEERS, events);
        free(events);
    }
    const char *folder = tau_threads(3, rows);
    const char *pairs = CSV("comm", "-j1", folder);
    cr_assert_eq(text_count(pairs, "\n"), 1 + 2 * (PEERS + 2));
    assert_contains(pairs, "\n0,5000,4,19994\n0,5001,2,9998\n1,0,2,0\n1,1,4,2\n1,2,6,6\n");
    assert_same_text(CSV("comm", "-j4", folder), pairs);
    assert_same_text(CSV("comm", "--top=3", folder),
                     "sender,receiver,messages,bytes\n0,4999,6,29988\n1,4999,6,29988\n0,4998,6,29982\n");
}

#define CALLS_HEADER "call_path,traffic,messages,bytes,time,calls,bytes_received,share,region,kind\n"

Test(comm, calls_tell_callers_apart_and_have_the_time_of_the_tree)
{
    const char *folder = scripted(LIST(">1/0@0 +0@1 +3@2 +5@3 >1/0@4 -5@7 -3@8 +5@10 >1/0@11 >1/0@12 -5@20 -0@30",
                                       "+0@0 +5@1 >0/0@2 -5@3 +4@4 RmaPut(0,0,10,0)@5 RmaGet(0,0,20,0)@6 -4@9 +2@10 "
                                       "MpiCollectiveEnd(b11,0,0,8,16)@11 -2@15 +5@16 -5@17 -0@30"));
    assert_same_text(CSV("comm", "--show=calls", folder),
                     CALLS_HEADER "f0 > f5,point-to-point,3,192,13,3,,0.6,f5,cpu\n"
                                  "(outside regions),point-to-point,1,64,,,,0.2,(outside regions),cpu\n"
                                  "f0 > f3 > f5,point-to-point,1,64,4,1,,0.2,f5,cpu\n"
                                  "f0 > f4,one-sided,2,30,5,1,,1,f4,cpu\n"
                                  "f0 > f2,collective,1,8,5,1,16,1,f2,cpu\n");
    assert_contains(OUTPUT("comm", "--show=calls", folder), " f3 < f0 ");
    assert_contains(OUTPUT("comm", "--show=calls", "--top=2", folder), "2 of 5 rows");
}

static unsigned long long traffic_of(const char *calls, const char *traffic, const char *column)
{
    const sheet table = sheet_parse(calls);
    unsigned long long total = 0;
    for (size_t row = 0; row < table.rows; row++)
        if (strcmp(sheet_at(table, row, "traffic"), traffic) == 0) total += number_of(sheet_at(table, row, column));
    return total;
}

static void assert_calls_add_up(const char *input, const char *selection)
{
    static const struct {
        const char *traffic, *part, *messages, *bytes;
    } parts[] = {{"point-to-point", "--show=pairs", "messages", "bytes"},
                 {"collective", "--show=collectives", "calls", "bytes_sent"},
                 {"one-sided", "--show=rma", "messages", "bytes"},
                 {"copy", "--show=copies", "copies", "bytes"}};
    const char *calls = CSV("comm", "--show=calls", "-j1", selection, input);
    cr_assert(sheet_parse(calls).rows, "%s", input);
    assert_same_text(CSV("comm", "--show=calls", "-j3", selection, input), calls);
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        const char *part = CSV("comm", parts[i].part, selection, input);
        cr_assert_eq(traffic_of(calls, parts[i].traffic, "messages"), total_of(part, parts[i].messages), "%s", input);
        cr_assert_eq(traffic_of(calls, parts[i].traffic, "bytes"), total_of(part, parts[i].bytes), "%s", input);
    }
}

Test(comm, calls_add_up_to_the_other_tables)
{
    const char *folder = generated(
        (trace_shape){.locations = 6, .events = 2000, .seed = 5, .irregular = true, .faulty = true, .with_gpus = true});
    assert_calls_add_up(folder, "--locations=0-");
    assert_calls_add_up(folder, "--from=9000");
}

Test(comm, calls_of_real_traces_add_up_too)
{
    for (const char *const *name = LIST("public/tau-trace/hecatoncheir", "public/otf2/casita-cuda-simple",
                                        "records/rma-mpi", "records/one-sided", "records/cancelled-isend");
         *name; name++)
        assert_calls_add_up(shared_path(text_format("data/%s", *name)), "--locations=0-");
}

Test(comm, calls_of_a_tau_profile_come_from_its_context_events)
{
    const char *folder =
        tau_profiles(LIST("\"f\" 2 0 1 8 0\n\"MPI_Send()\" 6 0 9 9 0\n"
                          "\"f => MPI_Send()\" 3 0 7 7 0\n\".TAU application => MPI_Send()\" 1 0 2 2 0\n"
                          "0 aggregates\n6 userevents\n# eventname numevents max min mean sumsqr\n"
                          "\"Message size sent to node 1\" 4 0 0 20 0\n"
                          "\"Message size sent to node 2\" 2 0 0 10 0\n"
                          "\"Message size sent to node 1 : f => MPI_Send()  \" 2 0 0 25 0\n"
                          "\"Message size sent to node 2 : f => MPI_Send()  \" 1 0 0 10 0\n"
                          "\"Message size sent to node 1 : MPI_Send()  \" 1 0 0 25 0\n"
                          "\"[GROUP=MAX_MARKER] Message size sent to node 1 : f\" 1 0 0 25 0\n"));
    assert_same_text(CSV("comm", "--show=calls", folder),
                     CALLS_HEADER "f > MPI_Send(),point-to-point,3,60,7,3,,0.6,MPI_Send(),cpu\n"
                                  "MPI_Send(),point-to-point,1,25,2,1,,0.25,MPI_Send(),cpu\n"
                                  "...,point-to-point,2,15,,,,0.15,...,cpu\n");
}
