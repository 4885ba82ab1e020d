/* The options that the monitor shares with hist and cluster. */
#ifndef TOOLS_PROFILE_TABLES_OPTIONS_H
#define TOOLS_PROFILE_TABLES_OPTIONS_H

#include "cti/cluster.h"
#include "cti/histogram.h"
#include "tools/cli/option.h"

int option_share(const Option *option, const char *text); /* double: a percentage up to 100 */

#define OPTION_BINS(address)                                                                                       \
    {                                                                                                              \
        "bins", 0, "N", "the number of bins (default 10)", option_count, address, .least = 1, .most = CTI_MAX_BINS \
    }
#define OPTION_KEEP(address)                                                                               \
    {                                                                                                      \
        "keep", 0, "PERCENT", "keep the regions with at least this share of the summed means (default 1)", \
            .parse = option_share, .target = (address)                                                     \
    }
#define OPTION_CLUSTERS(address)                                                                                \
    {                                                                                                           \
        "clusters", 'k', "N", "the number of clusters (default: as many as stand clearly apart)", option_count, \
            address, .least = 1                                                                                 \
    }

#endif
