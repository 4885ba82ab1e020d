/* The communication matrix, the sizes of messages, and the collectives. */
#include "tools/report/report.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SIDE = 256, MOST_CELLS = 128 * 128, MOST_HEAVIEST = 5 };

static void write_pair(Data *data, const TrafficPair *pair)
{
    data_array(data, NULL);
    data_count(data, NULL, pair->sender);
    data_count(data, NULL, pair->receiver);
    data_count(data, NULL, pair->messages);
    data_real(data, NULL, (double)pair->bytes, DIGITS_FOR_TEXT);
    data_array_end(data);
}

static uint64_t count_ranks(const Report *report)
{
    uint64_t highest = 0;
    for (size_t i = 0; i < report->input->about->location_count; i++) {
        const int rank = input_location(report->input, i)->rank;
        if (rank > 0) highest = cti_size_max(highest, (size_t)rank);
    }
    for (size_t i = 0; i < report->traffic.pairs.count; i++) {
        const TrafficPair *pair = &report->traffic.pairs.items[i];
        highest = cti_size_max(highest, cti_size_max(pair->sender, pair->receiver));
    }
    return highest + 1;
}

/* Adds up each `group` senders and receivers. Returns the number of cells with messages. */
static size_t fill_cells(const Traffic *traffic, uint64_t group, TrafficPair cells[])
{
    memset(cells, 0, sizeof *cells * MOST_SIDE * MOST_SIDE);
    size_t used = 0;
    for (size_t i = 0; i < traffic->pairs.count; i++) {
        const TrafficPair *pair = &traffic->pairs.items[i];
        const uint32_t row = (uint32_t)(pair->sender / group);
        const uint32_t column = (uint32_t)(pair->receiver / group);
        TrafficPair *cell = &cells[row * MOST_SIDE + column];
        used += cell->messages == 0;
        *cell = (TrafficPair){row, column, cell->messages + pair->messages, cell->bytes + pair->bytes};
    }
    return used;
}

static int write_matrix(Data *data, const Report *report)
{
    TrafficPair *cells = malloc(sizeof *cells * MOST_SIDE * MOST_SIDE);
    if (!cells) return CTI_OUT_OF_MEMORY();
    const uint64_t ranks = count_ranks(report);
    uint64_t group = 1;
    while (ranks > group * MOST_SIDE || fill_cells(&report->traffic, group, cells) > MOST_CELLS) group *= 2;
    data_count(data, "ranks", ranks);
    data_count(data, "group", group);
    data_array(data, "cells");
    for (size_t i = 0; i < MOST_SIDE * MOST_SIDE; i++)
        if (cells[i].messages) write_pair(data, &cells[i]);
    data_array_end(data);
    free(cells);
    return CTI_SUCCESS;
}

static void write_totals(Data *data, const Traffic *traffic)
{
    TrafficPair total = {0};
    const TrafficPair *heaviest[MOST_HEAVIEST + 1]; /* with room for the one that drops out */
    for (size_t i = 0; i < traffic->pairs.count; i++) {
        const TrafficPair *pair = &traffic->pairs.items[i];
        total.messages += pair->messages;
        total.bytes += pair->bytes;
        size_t at = cti_size_min(i, MOST_HEAVIEST);
        for (; at > 0 && heaviest[at - 1]->bytes < pair->bytes; at--) heaviest[at] = heaviest[at - 1];
        heaviest[at] = pair;
    }
    data_count(data, "pairs", traffic->pairs.count);
    data_count(data, "messages", total.messages);
    data_real(data, "bytes", (double)total.bytes, DIGITS_FOR_TEXT);
    data_array(data, "heaviest");
    for (size_t i = 0; i < cti_size_min(traffic->pairs.count, MOST_HEAVIEST); i++) write_pair(data, heaviest[i]);
    data_array_end(data);
}

static void write_sizes(Data *data, const SizeBin sizes[])
{
    size_t first = 0;
    size_t end = SIZE_BIN_COUNT;
    while (first < end && sizes[first].messages == 0) first++;
    while (first < end && sizes[end - 1].messages == 0) end--;
    data_count(data, "first_size", first);
    data_array(data, "sizes");
    for (size_t bin = first; bin < end; bin++) data_count(data, NULL, sizes[bin].messages);
    data_array_end(data);
}

static void write_collectives(Data *data, const CollectiveTotal collectives[])
{
    data_array(data, "collectives");
    for (unsigned operation = 0; operation < CTI_COLLECTIVE_LIMIT; operation++) {
        const CollectiveTotal *total = &collectives[operation];
        if (total->calls == 0) continue;
        data_object(data, NULL);
        data_text(data, "name", CTI_Collective_name(operation));
        data_count(data, "calls", total->calls);
        data_real(data, "sent", (double)total->sent, DIGITS_FOR_TEXT);
        data_real(data, "received", (double)total->received, DIGITS_FOR_TEXT);
        data_object_end(data);
    }
    data_array_end(data);
}

void write_communication(Data *data, const Report *report)
{
    data_object(data, "communication");
    data_check(data, write_matrix(data, report));
    write_totals(data, &report->traffic);
    write_sizes(data, report->traffic.totals.sizes);
    write_collectives(data, report->traffic.totals.collectives);
    data_object_end(data);
}
