#include "tools/profile_tables/options.h"

int option_share(const Option *option, const char *text)
{
    CTI_TRY(option_percent(option, text));
    return *(const double *)option->target <= 1 ? CTI_SUCCESS : CTI_FAIL(ERR_USAGE, "expected at most 100");
}
