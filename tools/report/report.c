#include "cti/collective.h"
#include "tools/report/page.h"
#include "tools/report/write.h"
#include "tools/verbs/list.h"

#include <unistd.h>

static int write_page(const Input *input)
{
    FILE *out = input->command->out;
    (void)fputs((const char *)page_before_data, out);
    Data data;
    CTI_TRY(data_open(out, &data));
    write_tables(&data, input);
    CTI_TRY(data_close(&data));
    (void)fputs((const char *)page_after_data, out);
    return CTI_SUCCESS;
}

/* Each part is bounded, so that the page stays under 5 MB. */
static int make_report(Input *input)
{
    return input_analyse(
        input, 1, write_page,
        "profile findings heatmap timeline cluster classify hist hist.bins=16 hist.keep=0 "
        "tree tree.top=5000 tree.threshold=1e-300 comm comm.top=5 matrix matrix.side=256 matrix.all-ranks=true");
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
