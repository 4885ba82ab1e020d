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
static size_t fill(const Pairs *pairs, size_t first, size_t group, size_t side, SizeBin cells[])
{
    memset(cells, 0, side * side * sizeof *cells);
    size_t used = 0;
    for (PairReader reader = pairs_read(pairs); pair_next(&reader);) {
        const TrafficPair *pair = &reader.pair;
        SizeBin *cell = &cells[(pair->sender - first) / group * side + (pair->receiver - first) / group];
        used += cell->messages == 0;
        *cell = (SizeBin){cell->messages + pair->messages, cell->bytes + pair->bytes};
    }
    return used;
}

static int publish_heaviest(const Run *run, const char *name, const Pairs *pairs, PairOrder *order)
{
    TrafficPair *heaviest = NULL;
    size_t count = 0;
    CTI_TRY(pairs_select(pairs, order, MOST_HEAVIEST, &heaviest, &count));
    CTI_Table table = RUN_TABLE(run, name, INDEX("sender"), INDEX("receiver"), COUNT("messages"), BYTES("bytes"));
    for (size_t i = 0; i < count; i++)
        TABLE_ROW(table, cell_integer(heaviest[i].sender), cell_integer(heaviest[i].receiver),
                  cell_integer(heaviest[i].messages), cell_bytes(heaviest[i].bytes));
    free(heaviest);
    return CTI_SUCCESS;
}

static int publish(Run *run, void *state)
{
    const Matrix *matrix = state;
    const Traffic *traffic = run_state(run, &comm_module);
    const Pairs *pairs = &traffic->two_sided.pairs;
    const size_t side = matrix->side;
    if (!side || side > LARGEST_SIDE)
        return CTI_FAIL(CTI_ERR_ARGUMENT, "matrix.side must be from 1 to %d", LARGEST_SIDE);
    const size_t first = matrix->all_ranks ? 0 : traffic->two_sided.lowest_rank;
    size_t last = traffic->two_sided.highest_rank;
    for (size_t i = 0; matrix->all_ranks && i < run->input->location_count; i++)
        if (run_location(run, i)->rank > 0) last = cti_size_max(last, (size_t)run_location(run, i)->rank);
    SizeBin *cells = malloc(side * side * sizeof *cells);
    if (!cells) return CTI_OUT_OF_MEMORY();
    size_t group = (last - first) / side + 1;
    while (fill(pairs, first, group, side, cells) > MOST_CELLS) group *= 2;
    TABLE_ROW(RUN_TABLE(run, "matrix.axis", INDEX("first_rank"), COUNT("ranks"), COUNT("group"), COUNT("blocks")),
              cell_integer(first), cell_integer(last - first + 1), cell_integer(group),
              cell_integer((last - first) / group + 1));
    CTI_Table table = RUN_TABLE(run, "matrix", INDEX("row"), INDEX("column"), COUNT("messages"), BYTES("bytes"));
    for (size_t i = 0; i < side * side; i++)
        if (cells[i].messages)
            TABLE_ROW(table, cell_integer(i / side), cell_integer(i % side), cell_integer(cells[i].messages),
                      cell_bytes(cells[i].bytes));
    free(cells);
    CTI_TRY(publish_heaviest(run, "matrix.by_bytes", pairs, pair_order_by_bytes));
    return publish_heaviest(run, "matrix.by_messages", pairs, pair_order_by_messages);
}

static const Setting settings[] = {{"side", SETTING_COUNT, offsetof(Matrix, side), .initial = "16"},
                                   {"all-ranks", SETTING_FLAG, .offset = offsetof(Matrix, all_ranks)},
                                   {0}};

MODULE(matrix_module, "matrix", .state_size = sizeof(Matrix), .settings = settings, .takes_any_metric = true,
       .needs = {&comm_module}, .publish = publish);
