#include "cti/collective.h"
#include "tools/report/contents.h"
#include "tools/report/page.h"
#include "tools/verbs/list.h"
#include "tools/verbs/matching.h"
#include "tools/verbs/waits_common.h"

#include <unistd.h>

static int write_page(const Input *input)
{
    FILE *out = input->command->out;
    (void)fputs((const char *)page_before_data, out);
    Data data;
    CTI_TRY(data_open(out, &data));
    contents_write(&data, input);
    CTI_TRY(data_close(&data));
    (void)fputs((const char *)page_after_data, out);
    return CTI_SUCCESS;
}

static int make_report(Input *input)
{
    CTI_TRY(contents_analyse(input));
    return input->command->rank == 0 ? write_page(input) : CTI_SUCCESS;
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
    .description = "Writes a web page that needs no network. It opens with at most five findings in plain words. Then "
                   "come efficiency, wait states, their causes and the critical path, the run over time, the profile, "
                   "a heat map of regions by location, a flame graph, communication, histograms and clusters.",
    .takes = TAKES_ALL & ~(TAKES_FORMAT | TAKES_TOP),
    .options = (const Option[]){OPTION_NO_ALIGN, OPTION_NO_MATCHING("wait states"), {0}},
    .examples = (const Example[]){{"-o report.html trace/", "Report on the whole run."},
                                  {"--from 2s --to 3s -o second.html trace/", "Report on one second of it."},
                                  {"--kind gpu -o gpu.html trace/", "Report on the GPU streams alone."},
                                  {0}},
    .run = run,
};
