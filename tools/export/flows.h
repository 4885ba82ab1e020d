/* The matched messages that `cti export` draws as flows, as the ends that lie on this rank's locations.
 *
 * A viewer ties an end to the event just before it, which among events of the same time depends on their order in the
 * file. So each end must be written right after its record, by the rank that reads that record. */
#ifndef TOOLS_EXPORT_FLOWS_H
#define TOOLS_EXPORT_FLOWS_H

#include "cti/analysis.h"
#include "cti/base/array.h"

typedef struct {
    uint64_t time, flow;
    uint32_t location;
    uint32_t kind; /* CTI_RECORD_SEND or CTI_RECORD_RECEIVE */
} FlowEnd;

/* Set `most` and zero the rest. Free ends.items afterwards. */
typedef struct {
    size_t most;       /* messages to keep, which bounds rank 0's memory */
    uint64_t left_out; /* those that came after them */
    CTI_ARRAY(FlowEnd) ends;
} Flows;

/* A CTI_Rows_callback for the table "messages", whose argument is the Flows. */
int flows_collect(CTI_Table messages, void *flows);

/* Collective. Gives each rank the ends on its share of the locations. */
int flows_scatter(Flows *flows, const size_t share[], size_t share_count);

/* The id of the flow that a record belongs to, which is then used up, or 0 if it has none. */
uint64_t flows_take(Flows *flows, size_t location, const CTI_Record *record);

#endif
