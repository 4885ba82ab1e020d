#include "tools/report/report.h"

#include "cti/collective.h"
#include "tools/analysis/flat.h"
#include "tools/report/page.h"
#include "tools/verbs/list.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int read_once(Input *input, Report *report)
{
    Flat flat = {.input = input};
    int result = CTI_Profile_create(NULL, &report->profile);
    flat.profile = report->profile;
    const Accumulator accumulators[] = {flat_accumulator(&flat), calltree_accumulator(&report->tree),
                                        traffic_accumulator(&report->traffic), timeline_accumulator(&report->timeline)};
    if (result == CTI_SUCCESS) result = input_pass(input, accumulators, CTI_LENGTH(accumulators));
    flat_free(&flat);
    return input_settle(input, result);
}

static int analyse(Report *report)
{
    const CTI_Group world = CTI_GROUP_WORLD;
    const CTI_Histogram_options histograms = {.bins = 16};
    CTI_TRY(CTI_Agree(world, calltree_merge(&report->tree)));
    CTI_TRY(CTI_Agree(world, traffic_merge(&report->traffic)));
    CTI_TRY(CTI_Agree(world, timeline_merge(&report->timeline)));
    CTI_TRY(CTI_Statistics_reduce(report->profile, world, 0, &report->statistics));
    CTI_TRY(CTI_Histograms_reduce(report->profile, report->statistics, &histograms, world, 0, &report->histograms));
    CTI_TRY(CTI_Clusters_reduce(report->profile, report->statistics, NULL, world, 0, &report->clusters));
    CTI_TRY(CTI_Classes_reduce(report->profile, report->statistics, 0, world, 0, &report->classes));
    return CTI_Profile_gather(report->profile, world, 0, &report->gathered);
}

static int costlier_first(const void *a, const void *b)
{
    const CTI_Region_statistics *left = *(const CTI_Region_statistics *const *)a;
    const CTI_Region_statistics *right = *(const CTI_Region_statistics *const *)b;
    const int order = CTI_Amount_compare(right->exclusive.sum, left->exclusive.sum);
    return order ? order : strcmp(left->name, right->name);
}

static int rank_regions(Report *report)
{
    const size_t count = CTI_Statistics_region_count(report->statistics);
    for (size_t i = 0; i < count; i++)
        CTI_TRY(CTI_ARRAY_PUSH(&report->costliest, CTI_Statistics_region(report->statistics, i, 0)));
    if (count > 0) qsort(report->costliest.items, count, sizeof *report->costliest.items, costlier_first);
    return CTI_SUCCESS;
}

static int write_page(FILE *out, Report *report)
{
    CTI_TRY(rank_regions(report));
    (void)fputs((const char *)page_before_data, out);
    Data data;
    CTI_TRY(data_open(out, &data));
    write_input(&data, report);
    write_regions(&data, report);
    write_balance(&data, report);
    write_heat_map(&data, report);
    write_tree(&data, report);
    write_timeline(&data, report);
    write_communication(&data, report);
    write_histograms(&data, report);
    write_clusters(&data, report);
    CTI_TRY(data_close(&data));
    (void)fputs((const char *)page_after_data, out);
    return CTI_SUCCESS;
}

static void report_free(Report *report)
{
    calltree_free(&report->tree);
    traffic_free(&report->traffic);
    timeline_free(&report->timeline);
    if (report->profile) (void)CTI_Profile_free(&report->profile);
    if (report->gathered) (void)CTI_Profile_free(&report->gathered);
    if (report->histograms) (void)CTI_Histograms_free(&report->histograms);
    if (report->clusters) (void)CTI_Clusters_free(&report->clusters);
    if (report->classes) (void)CTI_Classes_free(&report->classes);
    if (report->statistics) (void)CTI_Statistics_free(&report->statistics);
    free(report->costliest.items);
}

static int make_report(Input *input)
{
    Report report = {.input = input, .tree.input = input, .traffic.input = input, .timeline.input = input};
    int result = read_once(input, &report);
    if (result == CTI_SUCCESS) result = analyse(&report);
    if (result == CTI_SUCCESS && input->command->rank == 0) result = write_page(input->command->out, &report);
    report_free(&report);
    return result;
}

static int run(Command *command)
{
    /* Open MPI's launcher makes standard output a terminal even when the user redirects it, but not standard error. */
    const bool to_screen = command->out && isatty(fileno(command->out)) && isatty(STDERR_FILENO);
    CTI_TRY(CTI_Agree(CTI_GROUP_WORLD, to_screen
                                           ? CTI_FAIL(ERR_USAGE, "the report is a web page: name its file with -o")
                                           : CTI_SUCCESS));
    return input_with(command, make_report);
}

const Verb verb_report = {
    .name = "report",
    .operands = "PATH",
    .summary = "one self-contained HTML page with findings and charts",
    .description = "Reads the input once, and writes a web page that needs no network. It opens with findings in plain "
                   "words. Then come the profile, a heat map of regions by location, a flame graph, time by class over "
                   "the run, the communication matrix, histograms and clusters.",
    .takes = TAKES_ALL & ~(TAKES_FORMAT | TAKES_TOP),
    .examples = (const Example[]){{"-o report.html trace/", "Report on the whole run."},
                                  {"--from 2s --to 3s -o second.html trace/", "Report on one second of it."},
                                  {"--kind gpu -o gpu.html trace/", "Report on the GPU streams alone."},
                                  {0}},
    .run = run,
};
