#include "tests/report/inputs.h"

#include <stdio.h>

const char *write_skewed_trace(void)
{
    const char *scripts[8 + 1] = {0};
    for (int rank = 0; rank < 8; rank++) {
        const int solved = rank == 5 ? 60000 : 20000;
        scripts[rank] = text_format(
            "1000000 +main; 1000000-10%d solve; 10%d-1080000 MPI_Barrier barrier; 1100000 -main", solved, solved);
    }
    return scripted_run(1, scripts);
}

const char *write_chain_of_calls(int depth)
{
    const char *script = "";
    for (int level = depth; level > 0; level--)
        script = text_format("%d +level%d;%s%d -level%d;", level, level, script, 100000 - level, level);
    return RUN(script);
}

/* A merged TAU profile, up to its definitions of regions. */
static FILE *begin_merged_profile(const char *folder)
{
    FILE *file = fopen(text_format("%s/tauprofile.xml", folder), "w");
    cr_assert(file);
    fprintf(file, "<profile_xml><definitions thread=\"*\"><metric id=\"0\"><name>TIME</name></metric>\n");
    return file;
}

static void begin_rank(FILE *file, int rank)
{
    fprintf(file, "<thread id=\"%d\" node=\"%d\" context=\"0\" thread=\"0\"></thread>", rank, rank);
    fprintf(file, "<profile thread=\"%d\"><interval_data metrics=\"0\">\n", rank);
}

static void end_merged_profile(FILE *file)
{
    fprintf(file, "</profile_xml>\n");
    cr_assert(fclose(file) == 0);
}

const char *write_profile_by_rank(int ranks, int usual, int odd_rank, int odd)
{
    const char *folder = scratch_folder();
    FILE *file = begin_merged_profile(folder);
    fprintf(file, "<event id=\"0\"><name>work</name></event></definitions>\n");
    for (int rank = 0; rank < ranks; rank++) {
        const int time = rank == odd_rank ? odd : usual + rank % 2;
        begin_rank(file, rank);
        fprintf(file, "0 1 0 %d %d\n</interval_data></profile>\n", time, time);
    }
    end_merged_profile(file);
    return folder;
}

const char *write_profile_of(const char *const names[])
{
    const char *rows = "";
    for (int i = 0; names[i]; i++) rows = text_format("%s\"%s\" 1 0 %d 100 0\n", rows, names[i], 100 - i);
    return tau_profiles(LIST(rows));
}

enum { COMMON_REGIONS = 25, RARE_REGIONS = 6000, PEERS_OF_RANK = 6 };

static void write_huge_rank(FILE *file, int rank, int ranks, rng *random)
{
    begin_rank(file, rank);
    for (int i = 0; i < COMMON_REGIONS + 2; i++) {
        const int region = i < COMMON_REGIONS ? i : COMMON_REGIONS + (2 * rank + i) % RARE_REGIONS;
        const double value = 1e11 * (1 + rng_fraction(random));
        fprintf(file, "%d 123456789 0 %.17g %.17g\n", region, value, value);
    }
    fprintf(file, "</interval_data><atomic_data>\n");
    for (int i = 0; i < PEERS_OF_RANK; i++)
        fprintf(file, "%d 123456 1 1 1234567 1\n", (int)rng_below(random, (uint64_t)ranks));
    fprintf(file, "</atomic_data></profile>\n");
}

const char *write_huge_profile(int ranks)
{
    const char *folder = scratch_folder();
    FILE *file = begin_merged_profile(folder);
    const char *markup = "";
    for (int i = 0; i < 100; i++) markup = text_format("%s<a>", markup);
    for (int i = 0; i < COMMON_REGIONS + RARE_REGIONS; i++)
        fprintf(file, "<event id=\"%d\"><name><![CDATA[f%d%s]]></name></event>\n", i, i, markup);
    for (int i = 0; i < ranks; i++)
        fprintf(file, "<userevent id=\"%d\"><name>Message size sent to node %d</name></userevent>\n", i, i);
    fprintf(file, "</definitions>\n");
    rng random = {1};
    for (int rank = 0; rank < ranks; rank++) write_huge_rank(file, rank, ranks, &random);
    end_merged_profile(file);
    return folder;
}

const char *make_report(const char *input, const char *const options[], int status)
{
    const char *page = text_format("%s/report.html", scratch_folder());
    assert_status(run(list_join(LIST(cti_path(), "report", input, "-o", page), options)), status);
    return page;
}
