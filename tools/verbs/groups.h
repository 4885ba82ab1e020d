/* The options and tables that the monitor shares with hist, cluster and classify. */
#ifndef TOOLS_VERBS_GROUPS_H
#define TOOLS_VERBS_GROUPS_H

#include "cti/analysis.h"
#include "tools/cli/option.h"
#include "tools/print/table.h"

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

/* The bins of the first `most` regions, for programs. */
void print_bins(Document *document, CTI_Analysis analysis, size_t most);

/* The first `most` clusters, and the regions that set each apart. */
void print_clusters(Document *document, CTI_Analysis analysis, size_t most);
void print_traits(Document *document, CTI_Analysis analysis);

/* A null kind_title hides the kinds from people. */
void print_classes(Document *document, CTI_Analysis analysis, const char *kind_title);

#endif
