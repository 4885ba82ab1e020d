/* A location is a Heading and its node's name, and then for each row a Row, its values, and perhaps its name. */
#include "analysis/flat/row_relay.h"

#include "analysis/balance/balance.h"
#include "analysis/flat/measures.h"

#include <stdlib.h>

typedef struct {
    size_t location, row_count, omitted;
    double total;
} Heading;

typedef struct {
    uint64_t calls;
    uint32_t region;
    uint32_t has_name; /* only a rank's first row of a region has */
} Row;

int row_relay_send(RowRelay *relay, size_t location, const CTI_Location_summary *summary, const size_t rows[],
                   size_t count, size_t omitted)
{
    const Run *run = relay->run;
    const bool adds_up = run->metric->combination == CTI_COMBINE_SUM;
    const Heading heading = {location, count, omitted,
                             adds_up ? (double)balance_classes(run, location, summary).total : 0};
    cti_writer *out = &relay->relay.held;
    CTI_TRY(CTI_ARRAY_RESERVE(&relay->is_named, run->regions.count));
    cti_write(out, &heading, sizeof heading);
    cti_write_string(out, run_location(run, location)->node);
    for (size_t i = 0; i < count; i++) {
        const CTI_Profile_row *row = &summary->rows[rows[i]];
        bool *is_named = &relay->is_named.items[row->region];
        cti_write(out, &(Row){(uint64_t)row->calls, (uint32_t)row->region, !*is_named}, sizeof(Row));
        cti_write(out, measures_of_row(run, summary, rows[i], &(CTI_Values){0}),
                  run->input->selected_metric_count * sizeof(CTI_Values));
        if (!*is_named) cti_write_string(out, run->regions.items[row->region].name);
        *is_named = true;
    }
    return relay_offer(&relay->relay);
}

static int read_rows(RowRelay *relay, cti_cursor *piece, size_t count)
{
    const size_t metrics = relay->run->input->selected_metric_count;
    CTI_TRY(CTI_ARRAY_RESERVE(&relay->rows, count));
    CTI_TRY(CTI_ARRAY_RESERVE(&relay->values, count * metrics));
    for (size_t i = 0; i < count; i++) {
        Row row;
        CTI_Values *values = &relay->values.items[i * metrics];
        cti_read(piece, &row, sizeof row);
        cti_read(piece, values, metrics * sizeof *values);
        CTI_TRY(CTI_ARRAY_RESERVE(&relay->names, (size_t)row.region + 1));
        if (row.has_name) relay->names.items[row.region] = run_keep(relay->run, cti_read_string(piece));
        relay->rows.items[i] = (RelayedRow){relay->names.items[row.region], row.calls, values};
    }
    return CTI_SUCCESS;
}

static int read_piece(cti_cursor piece, void *arg)
{
    RowRelay *relay = arg;
    while (piece.left) {
        Heading heading;
        cti_read(&piece, &heading, sizeof heading);
        const char *node = cti_read_string(&piece);
        CTI_TRY(read_rows(relay, &piece, heading.row_count));
        const RelayedLocation location = {heading.location, node, heading.total, heading.omitted, relay->rows.items,
                                          heading.row_count};
        CTI_TRY(relay->consume(&location, relay->arg));
    }
    return CTI_SUCCESS;
}

int row_relay_begin(RowRelay *relay, const Run *run, LocationConsumer *consume, void *arg)
{
    *relay = (RowRelay){run, consume, arg, .relay = {run->group, run->rank, run->ranks, read_piece, .arg = relay}};
    const int users = !!run_state(run, &per_location_module) + !!run_state(run, &per_rank_module) +
                      !!run_state(run, &per_node_module);
    if (users == 1) return CTI_SUCCESS;
    return CTI_FAIL(CTI_ERR_ARGUMENT, "an analysis can have only one of per-location, per-rank and per-node");
}

int row_relay_finish(RowRelay *relay, int result)
{
    result = relay_finish(&relay->relay, result);
    free(relay->is_named.items);
    free((void *)relay->names.items);
    free(relay->rows.items);
    free(relay->values.items);
    return result;
}
