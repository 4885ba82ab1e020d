#include "tools/cli/notice.h"
#include "tools/cli/result.h"
#include "tools/profile_tables/members.h"
#include "tools/profile_tables/options.h"
#include "tools/profile_tables/summary.h"
#include "tools/profile_tables/tables.h"
#include "tools/verbs/list.h"

static CTI_Cluster_options options = {.max_iterations = CTI_DEFAULT_ITERATIONS};

static void list_assignments(Document *document, const Input *input, CTI_Clusters clusters)
{
    static const Column columns[] = {{"location", .meaning = AS_LABEL}, {"cluster", .meaning = AS_ID}, {0}};
    document_table(document, "locations", columns);
    for (size_t location = 0; location < input->about->location_count; location++) {
        const size_t cluster = CTI_Clusters_find(clusters, location);
        if (cluster != SIZE_MAX)
            document_row(document, (Cell[]){cell_text(input_location(input, location)->name), cell_integer(cluster)});
    }
}

static void say_verdict(Document *document, const Input *input, CTI_Clusters clusters)
{
    const size_t found = CTI_Clusters_count(clusters);
    if (found > 1)
        document_say(document, "%s explain %s of the variance between locations.", counted(found, "cluster").text,
                     number_readable(cell_real(CTI_Clusters_explained(clusters)), AS_SHARE, document->scale).text);
    else if (options.k == 0)
        document_say(document, "One cluster: no locations stand clearly apart. -k N splits them all the same.");
    if (found == 1)
        document_say(document, "The most typical location is %s.",
                     member_name(input, CTI_Clusters_get(clusters, 0)->representative).text);
    if (found < options.k)
        document_say(document, "There cannot be %zu clusters, since the locations have only %s.", options.k,
                     counted(found, "distinct profile").text);
}

static int print(const Input *input, CTI_Clusters clusters)
{
    if (!CTI_Clusters_converged(clusters))
        notice_warning("k-means had not settled after %s; --iterations allows more",
                       counted(options.max_iterations, "iteration").text);
    Document document = result_open(input);
    say_verdict(&document, input, clusters);
    document_field(&document, (Column){"explained", .meaning = AS_SHARE}, cell_real(CTI_Clusters_explained(clusters)));
    document_field(&document, (Column){"converged", .meaning = AS_LABEL}, cell_bool(CTI_Clusters_converged(clusters)));
    if (document.format != FORMAT_TABLE) list_assignments(&document, input, clusters);
    int listed = CTI_SUCCESS;
    if (document.format != FORMAT_TABLE || CTI_Clusters_count(clusters) > 1) {
        listed = table_of_clusters(&document, input, clusters, SIZE_MAX);
        table_of_traits(&document, clusters);
    }
    CTI_TRY(result_close(input, &document));
    return listed;
}

static int analyse(const Input *input, CTI_Profile profile, CTI_Statistics statistics)
{
    CTI_Clusters clusters = NULL;
    CTI_TRY(CTI_Clusters_reduce(profile, statistics, &options, CTI_GROUP_WORLD, 0, &clusters));
    const int result = clusters ? print(input, clusters) : CTI_SUCCESS;
    (void)CTI_Clusters_free(&clusters);
    return result;
}

static int run(Command *command)
{
    return summary_with(command, analyse);
}

const Verb verb_cluster = {
    .name = "cluster",
    .operands = "PATH",
    .summary = "groups of locations that behave alike, and what sets them apart",
    .description = "Groups locations by k-means on their regions' exclusive times. Each cluster has its members, the "
                   "most typical of them, and the regions in which it differs most from the rest. Without -k the "
                   "data chooses the number of clusters, which may be one. Every run gives the same answer.",
    .takes = TAKES_ALL & ~TAKES_TOP,
    .options = (const Option[]){OPTION_CLUSTERS(&options.k),
                                {"iterations", 0, "N", "the most iterations of k-means (default 100)", option_count,
                                 &options.max_iterations, .least = 1},
                                {0}},
    .examples = (const Example[]){{"trace/", "Find the kinds of location in a run."},
                                  {"-k 4 --kind cpu trace/", "Split the CPU threads four ways."},
                                  {"--format csv trace/", "List each location's cluster."},
                                  {0}},
    .run = run,
};
