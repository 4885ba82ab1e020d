/* The error for what a profile cannot answer. */
#ifndef ANALYSIS_BASE_REQUIRE_H
#define ANALYSIS_BASE_REQUIRE_H

#include "cti/base/status.h"
#include "cti/reader.h"

/* `purpose` is what needs events, such as "--from" or "finding waits". */
static inline int require_trace(const CTI_Input *input, const char *purpose)
{
    if (input->has_records) return CTI_SUCCESS;
    return CTI_FAIL(CTI_ERR_UNSUPPORTED, "%s needs a trace, but %s holds no events, only totals for the whole run: %s",
                    purpose, input->path, input->summary);
}

#endif
