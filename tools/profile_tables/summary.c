#include "tools/profile_tables/summary.h"

#include "tools/analysis/flat.h"

int summary_with(Command *command, SummaryBody *body)
{
    Input input;
    CTI_Profile profile = NULL;
    CTI_Statistics statistics = NULL;
    int result = input_open(command, command->operands[0], &input);
    if (result == CTI_SUCCESS) result = flat_read(&input, false, &profile);
    if (result == CTI_SUCCESS) result = CTI_Statistics_reduce(profile, CTI_GROUP_WORLD, 0, &statistics);
    if (result == CTI_SUCCESS) result = body(&input, profile, statistics);
    (void)CTI_Statistics_free(&statistics);
    (void)CTI_Profile_free(&profile);
    input_close(&input);
    return result;
}
