/* The tables that the monitor shares with hist, cluster and classify. Locations are named as in members.h. */
#ifndef TOOLS_PROFILE_TABLES_TABLES_H
#define TOOLS_PROFILE_TABLES_TABLES_H

#include "cti/classify.h"
#include "cti/cluster.h"
#include "cti/histogram.h"
#include "tools/cli/input.h"
#include "tools/print/document.h"

/* "bins": every bin of the first `most` regions. For programs only. */
void table_of_bins(Document *document, CTI_Histograms histograms, size_t most);

/* "clusters": the first `most`, with their members. People also get the region that sets each apart most. */
int table_of_clusters(Document *document, const Input *input, CTI_Clusters clusters, size_t most);

/* "traits": the regions that set each cluster apart. */
void table_of_traits(Document *document, CTI_Clusters clusters);

/* "classes": each class's time, and the locations that it labels. */
int table_of_classes(Document *document, const Input *input, CTI_Classes classes);

/* A class's part of the time on all locations, or 0 if there is none. */
double class_share(CTI_Classes classes, CTI_Class time_class);

#endif
