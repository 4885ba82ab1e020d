#include "tools/verbs/matching.h"

#include "cti/collective.h"
#include "tools/cli/notice.h"
#include "tools/verbs/waits_common.h"

bool matching_declined;

int matching_analyse(Input *input, const char *needs_matching, const char *always)
{
    if (!matching_declined) {
        const int result = CTI_Agree(
            CTI_GROUP_WORLD, input_analyse(input, 1, NULL, "%s %s %s", needs_matching, always, clocks_option()));
        if (result != CTI_ERR_MEMORY) return result;
        (void)CTI_Analysis_free(&input->analysis);
        if (input->command->rank == 0) notice_warning("out of memory, so going on as with --no-matching");
    }
    input->stream = NULL;
    /* "clocks" takes back any shifts that the first attempt left in the reader. */
    return CTI_Agree(CTI_GROUP_WORLD, input_analyse(input, 1, NULL, "clocks clocks.align=false %s", always));
}
