/* "matrix": point-to-point traffic between blocks of ranks, for drawing, and the heaviest pairs of single ranks. */
#include "analysis/traffic/traffic.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_SIDE = 1024, MOST_CELLS = 128 * 128, MOST_HEAVIEST = 5 };

typedef struct {
    size_t side;    /* the most blocks each way */
    bool all_ranks; /* and not just those from the lowest to the highest that have traffic */
} Matrix;

/* Returns the number of cells with messages. */
static size_t fill(const Traffic *traffic, size_t first, size_t group, size_t side, SizeBin cells[])
{
    memset(cells, 0, side * side * sizeof *cells);
    size_t used = 0;
    for (size_t i = 0; i < traffic->pairs.count; i++) {
        const TrafficPair *pair = &traffic->pairs.items[i];
        SizeBin *cell = &cells[(pair->sender - first) / group * side + (pair->receiver - first) / group];
        used += cell->messages == 0;
        *cell = (SizeBin){cell->messages + pair->messages, cell->bytes + pair->bytes};
    }
    return used;
}

static int compare_bytes(const TrafficPair *a, const TrafficPair *b)
{
    return a->bytes != b->bytes ? ORDER(a->bytes, b->bytes) : ORDER(a->messages, b->messages);
}

static int compare_messages(const TrafficPair *a, const TrafficPair *b)
{
    return a->messages != b->messages ? ORDER(a->messages, b->messages) : ORDER(a->bytes, b->bytes);
}

typedef int PairOrder(const TrafficPair *a, const TrafficPair *b);

/* Ties go to the lower ranks. */
static bool is_heavier(const TrafficPair *a, const TrafficPair *b, PairOrder *compare)
{
    if (compare(a, b) != 0) return compare(a, b) > 0;
    return a->sender != b->sender ? a->sender < b->sender : a->receiver < b->receiver;
}

static void publish_heaviest(const Run *run, const char *name, const Traffic *traffic, PairOrder *compare)
{
    const TrafficPair *heaviest[MOST_HEAVIEST + 1]; /* with room for the one that drops out */
    for (size_t i = 0; i < traffic->pairs.count; i++) {
        size_t at = cti_size_min(i, MOST_HEAVIEST);
        for (; at > 0 && is_heavier(&traffic->pairs.items[i], heaviest[at - 1], compare); at--)
            heaviest[at] = heaviest[at - 1];
        heaviest[at] = &traffic->pairs.items[i];
    }
    CTI_Table table = RUN_TABLE(run, name, INDEX("sender"), INDEX("receiver"), COUNT("messages"), BYTES("bytes"));
    for (size_t i = 0; i < cti_size_min(traffic->pairs.count, MOST_HEAVIEST); i++)
        TABLE_ROW(table, cell_integer(heaviest[i]->sender), cell_integer(heaviest[i]->receiver),
                  cell_integer(heaviest[i]->messages), cell_bytes(heaviest[i]->bytes));
}

static int publish(Run *run, void *state)
{
    const Matrix *matrix = state;
    const Traffic *traffic = run_state(run, &comm_module);
    const size_t side = matrix->side;
    if (!side || side > LARGEST_SIDE)
        return CTI_FAIL(CTI_ERR_ARGUMENT, "matrix.side must be from 1 to %d", LARGEST_SIDE);
    size_t first = matrix->all_ranks || !traffic->pairs.count ? 0 : SIZE_MAX;
    size_t last = 0;
    for (size_t i = 0; matrix->all_ranks && i < run->input->location_count; i++)
        if (run_location(run, i)->rank > 0) last = cti_size_max(last, (size_t)run_location(run, i)->rank);
    for (size_t i = 0; i < traffic->pairs.count; i++) {
        const TrafficPair *pair = &traffic->pairs.items[i];
        first = cti_size_min(first, cti_size_min(pair->sender, pair->receiver));
        last = cti_size_max(last, cti_size_max(pair->sender, pair->receiver));
    }
    SizeBin *cells = malloc(side * side * sizeof *cells);
    if (!cells) return CTI_OUT_OF_MEMORY();
    size_t group = (last - first) / side + 1;
    while (fill(traffic, first, group, side, cells) > MOST_CELLS) group *= 2;
    TABLE_ROW(RUN_TABLE(run, "matrix.axis", INDEX("first_rank"), COUNT("ranks"), COUNT("group"), COUNT("blocks")),
              cell_integer(first), cell_integer(last - first + 1), cell_integer(group),
              cell_integer((last - first) / group + 1));
    CTI_Table table = RUN_TABLE(run, "matrix", INDEX("row"), INDEX("column"), COUNT("messages"), BYTES("bytes"));
    for (size_t i = 0; i < side * side; i++)
        if (cells[i].messages)
            TABLE_ROW(table, cell_integer(i / side), cell_integer(i % side), cell_integer(cells[i].messages),
                      cell_bytes(cells[i].bytes));
    free(cells);
    publish_heaviest(run, "matrix.by_bytes", traffic, compare_bytes);
    publish_heaviest(run, "matrix.by_messages", traffic, compare_messages);
    return CTI_SUCCESS;
}

static const Setting settings[] = {{"side", SETTING_COUNT, offsetof(Matrix, side), .initial = "16"},
                                   {"all-ranks", SETTING_FLAG, .offset = offsetof(Matrix, all_ranks)},
                                   {0}};

MODULE(matrix_module, "matrix", .state_size = sizeof(Matrix), .settings = settings, .takes_any_metric = true,
       .needs = {&comm_module}, .publish = publish);
