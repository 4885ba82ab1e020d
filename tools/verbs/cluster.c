#include "tools/cli/notice.h"
#include "tools/cli/result.h"
#include "tools/verbs/groups.h"
#include "tools/verbs/list.h"

static CTI_Cluster_options options = {.max_iterations = CTI_DEFAULT_ITERATIONS};

/* Of the kind in one row of the table of kinds. */
static void say_verdict(Document *document, CTI_Table kinds, size_t row)
{
    char where[32] = "";
    if (CTI_Table_row_count(kinds) > 1) (void)snprintf(where, sizeof where, "%s ", table_cell(kinds, row, "kind").text);
    const size_t found = table_size(kinds, row, "clusters");
    if (found > 1)
        document_say(document, "%s explain %s of the variance between %slocations.", counted(found, "cluster").text,
                     number_readable(table_cell(kinds, row, "explained"), AS_SHARE, document->scale).text, where);
    else if (options.k == 0)
        document_say(document, "One cluster: no %slocations stand clearly apart.%s", where,
                     table_size(kinds, row, "locations") > 1 ? " -k N splits them all the same." : "");
    if (found < options.k)
        document_say(document, "There cannot be %zu clusters, since the %slocations have only %s.", options.k, where,
                     counted(found, "distinct profile").text);
}

static void say_verdicts(Document *document, CTI_Table clusters, CTI_Table kinds)
{
    for (size_t row = 0; row < CTI_Table_row_count(kinds); row++) say_verdict(document, kinds, row);
    if (CTI_Table_row_count(clusters) == 0)
        document_say(document, "There is nothing to cluster: only metric locations are selected.");
    if (CTI_Table_row_count(clusters) == 1)
        document_say(document, "The most typical location is %s.",
                     table_cell(clusters, 0, "representative_label").text);
}

static int print(const Input *input)
{
    CTI_Table clusters = input_table(input, "cluster.clusters");
    CTI_Table summary = input_table(input, "cluster.summary");
    if (!table_size(summary, 0, "converged"))
        notice_warning("k-means had not settled after %s; --iterations allows more",
                       counted(options.max_iterations, "iteration").text);
    Document document = result_open(input);
    say_verdicts(&document, clusters, input_table(input, "cluster.kinds"));
    result_field(&document, summary, "explained");
    result_field(&document, summary, "converged");
    print_table(&document, input_table(input, "cluster"), (Layout){.key = "locations"}, SIZE_MAX);
    if (document.format != FORMAT_TABLE || CTI_Table_row_count(clusters) > 1) {
        print_clusters(&document, input->analysis, SIZE_MAX);
        print_traits(&document, input->analysis);
    }
    print_table(&document, input_table(input, "cluster.kinds"), (Layout){.key = "kinds"}, SIZE_MAX);
    return result_close(input, &document);
}

static int analyse(Input *input)
{
    return input_analyse(input, 1, print, "cluster cluster.clusters=%zu cluster.iterations=%zu", options.k,
                         options.max_iterations);
}

static int run(Command *command)
{
    return input_with(command, analyse);
}

const Verb verb_cluster = {
    .name = "cluster",
    .operands = "PATH",
    .question = QUESTION_WHO,
    .summary = "groups that behave alike",
    .description =
        "Groups locations by k-means on their regions' exclusive times. Waiting counts as one, whichever call it is "
        "in, and CPUs and GPUs are grouped apart. Each cluster has its members, the most typical of them, and the "
        "regions in which it differs most from the rest of its kind. Without -k the data chooses the number of "
        "clusters, which may be one. Every run gives the same answer.",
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
