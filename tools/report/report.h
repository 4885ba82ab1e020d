/* All that a report shows, and the writers of its parts. Each part is bounded, so that the page stays under 5 MB. */
#ifndef TOOLS_REPORT_REPORT_H
#define TOOLS_REPORT_REPORT_H

#include "cti/classify.h"
#include "cti/cluster.h"
#include "cti/histogram.h"
#include "tools/analysis/calltree.h"
#include "tools/analysis/traffic.h"
#include "tools/report/data.h"
#include "tools/report/timeline.h"

typedef struct {
    const Input *input;
    CTI_Profile profile; /* this rank's part */

    /* Whole on rank 0. */
    CallTree tree;
    Traffic traffic;
    Timeline timeline;
    CTI_Profile gathered;
    CTI_Statistics statistics;
    CTI_Histograms histograms;
    CTI_Clusters clusters;
    CTI_Classes classes;
    CTI_ARRAY(const CTI_Region_statistics *) costliest; /* all regions, by descending exclusive value */
} Report;

/* By name; a region that the statistics lack gets the class that its name suggests. */
CTI_Class report_class_of(const Report *report, const char *region);

/* A location's name, rank and label. */
void write_place(Data *data, const char *key, const Report *report, uint64_t location);

void write_input(Data *data, const Report *report);
void write_regions(Data *data, const Report *report);
void write_histograms(Data *data, const Report *report);
void write_tree(Data *data, const Report *report);
void write_heat_map(Data *data, const Report *report);
void write_balance(Data *data, const Report *report);
void write_clusters(Data *data, const Report *report);
void write_timeline(Data *data, const Report *report);
void write_communication(Data *data, const Report *report);

#endif
