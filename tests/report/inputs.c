#include "tests/report/inputs.h"

#include "cti/base/checked.h"
#include "tests/tau/samples.h"

#include <stdio.h>

const char *write_skewed_trace(void)
{
    enum { MAIN = 1, SOLVE, BARRIER, SEND, INIT, START = 1000000007 };
    const char *folder = scratch_folder();
    for (unsigned rank = 0; rank < 8; rank++) {
        const uint64_t solved = START + (rank == 5 ? 60000 : 20000);
        const int64_t message = (int64_t)((rank + 1) % 8) << 24 | 1000;
        const tau_record records[] = {
            {INIT, 3, START, rank, 0},
            {MAIN, 1, START, rank, 0},
            {SOLVE, 1, START, rank, 0},
            {SOLVE, -1, solved, rank, 0},
            {SEND, message, solved, rank, 0},
            {BARRIER, 1, solved, rank, 0},
            {BARRIER, -1, START + 80000, rank, 0},
            {MAIN, -1, START + 100000, rank, 0},
        };
        unsigned char bytes[CTI_LENGTH(records) * LARGEST_RECORD];
        file_write(text_format("%s/tautrace.%u.0.0.trc", folder, rank), bytes,
                   encode_records(records, CTI_LENGTH(records), layouts[0], bytes));
        file_write_text(text_format("%s/events.%u.edf", folder, rank),
                        "5 dynamic_trace_events\n1 A 0 \"main\" EntryExit\n2 A 0 \"solve\" EntryExit\n"
                        "3 MPI 0 \"MPI_Barrier()\" EntryExit\n4 A -7 \"MESSAGE_SEND\" par\n5 A 0 \"EV_INIT\" none\n");
    }
    return folder;
}

const char *write_profile_of(const char *const names[])
{
    const char *rows = "";
    int count = 0;
    for (; names[count]; count++) rows = text_format("%s\"%s\" 1 0 %d 100 0\n", rows, names[count], 100 - count);
    const char *folder = scratch_folder();
    file_write_text(text_format("%s/profile.0.0.0", folder),
                    text_format("%d templated_functions\n# Name\n%s0 aggregates\n", count, rows));
    return folder;
}

enum { COMMON_REGIONS = 25, RARE_REGIONS = 6000, PEERS_OF_RANK = 6 };

static void write_huge_rank(FILE *file, int rank, int ranks, rng *random)
{
    fprintf(file, "<thread id=\"%d\" node=\"%d\" context=\"0\" thread=\"0\"></thread>", rank, rank);
    fprintf(file, "<profile thread=\"%d\"><interval_data metrics=\"0\">\n", rank);
    for (int i = 0; i < COMMON_REGIONS + 2; i++) {
        const int region = i < COMMON_REGIONS ? i : COMMON_REGIONS + (2 * rank + i) % RARE_REGIONS;
        const double value = 1e11 * (1 + rng_fraction(random));
        fprintf(file, "%d 123456789 0 %.0f %.0f\n", region, value, value);
    }
    fprintf(file, "</interval_data><atomic_data>\n");
    for (int i = 0; i < PEERS_OF_RANK; i++)
        fprintf(file, "%d 123456 1 1 1234567 1\n", (int)rng_below(random, (uint64_t)ranks));
    fprintf(file, "</atomic_data></profile>\n");
}

const char *write_huge_profile(int ranks)
{
    const char *folder = scratch_folder();
    FILE *file = fopen(text_format("%s/tauprofile.xml", folder), "w");
    cr_assert(file);
    fprintf(file, "<profile_xml><definitions thread=\"*\"><metric id=\"0\"><name>TIME</name></metric>\n");
    const char *markup = "";
    for (int i = 0; i < 100; i++) markup = text_format("%s<a>", markup);
    for (int i = 0; i < COMMON_REGIONS + RARE_REGIONS; i++)
        fprintf(file, "<event id=\"%d\"><name><![CDATA[f%d%s]]></name></event>\n", i, i, markup);
    for (int i = 0; i < ranks; i++)
        fprintf(file, "<userevent id=\"%d\"><name>Message size sent to node %d</name></userevent>\n", i, i);
    fprintf(file, "</definitions>\n");
    rng random = {1};
    for (int rank = 0; rank < ranks; rank++) write_huge_rank(file, rank, ranks, &random);
    fprintf(file, "</profile_xml>\n");
    cr_assert(fclose(file) == 0);
    return folder;
}

const char *make_report(const char *input, const char *const options[], int status)
{
    const char *page = text_format("%s/report.html", scratch_folder());
    assert_status(run(list_join(LIST(build_path("tools/cti"), "report", input, "-o", page), options)), status);
    return page;
}
