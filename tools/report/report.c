#include "cti/collective.h"
#include "tools/report/contents.h"
#include "tools/report/page.h"
#include "tools/verbs/list.h"
#include "tools/verbs/matching.h"
#include "tools/verbs/several.h"
#include "tools/verbs/waits_common.h"

#include <unistd.h>

static ScalingOptions scaling;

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

static int make_report(Input inputs[], size_t count)
{
    CTI_TRY(count > 1 ? contents_analyse_several(inputs, count, &scaling) : contents_analyse(inputs));
    return inputs->command->rank == 0 ? write_page(inputs) : CTI_SUCCESS;
}

static int run(Command *command)
{
    if ((scaling.weak || scaling.size) && !command->operands[1])
        return CTI_FAIL(ERR_USAGE, "--weak and --size are for a report on several runs");
    /* Open MPI's launcher makes standard output a terminal even when the user redirects it, but not standard error. */
    const bool to_screen = command->out && isatty(fileno(command->out)) && isatty(STDERR_FILENO);
    CTI_TRY(CTI_Agree(CTI_GROUP_WORLD, to_screen
                                           ? CTI_FAIL(ERR_USAGE, "the report is a web page: name its file with -o")
                                           : CTI_SUCCESS));
    return several_with(command, make_report);
}

const Verb verb_report = {
    .name = "report",
    .operands = "PATH...",
    .question = QUESTION_WHERE,
    .summary = "all of it, as a web page",
    .description = "Writes a web page that needs no network. It opens with at most five findings in plain words. Then "
                   "come efficiency, wait states, their causes and the critical path, the run over time, the profile, "
                   "a heat map of regions by location, a flame graph, communication, histograms and clusters. "
                   "On several runs it plots how they scale, with the POP efficiency factors and the regions that stop "
                   "scaling first.",
    .takes = TAKES_ALL & ~(TAKES_FORMAT | TAKES_TOP),
    .options = (const Option[]){OPTION_NO_ALIGN,
                                OPTION_NO_MATCHING("wait states"),
                                OPTION_WEAK(&scaling.weak),
                                OPTION_SIZE(&scaling.size),
                                {0}},
    .examples = (const Example[]){{"-o report.html trace/", "Report on the whole run."},
                                  {"--from 2s --to 3s -o second.html trace/", "Report on one second of it."},
                                  {"--kind gpu -o gpu.html trace/", "Report on the GPU streams alone."},
                                  {"-o scaling.html 16-ranks/ 64-ranks/ 256-ranks/", "Plot how a code scales."},
                                  {0}},
    .run = run,
};
