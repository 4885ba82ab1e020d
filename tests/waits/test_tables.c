/* The tables that only the library gives: time in intervals, and messages. */
#include "cti/analysis.h"
#include "cti/runtime.h"
#include "tests/waits/traces.h"

enum { RANKS = 5, STEPS = 150, INTERVALS = 16 };

typedef struct {
    const char *folder;
    double waiting, path_covered, latest_interval;
    size_t messages, backward_messages;
    uint64_t order; /* a hash of the messages as they came */
} outcome;

static double number(CTI_Table table, size_t row, const char *column)
{
    return CTI_Table_number(table, row, CTI_Table_find(table, column));
}

static int take_messages(CTI_Table rows, void *arg)
{
    outcome *found = arg;
    for (size_t row = 0; row < CTI_Table_row_count(rows); row++, found->messages++) {
        found->backward_messages += number(rows, row, "receive_time") < number(rows, row, "send_time");
        found->order = found->order * 31 + (uint64_t)(number(rows, row, "receive_time") + number(rows, row, "sender"));
    }
    return CTI_SUCCESS;
}

static void add_up(CTI_Analysis analysis, outcome *found)
{
    CTI_Table waits = CTI_Analysis_table(analysis, "waits.timeline");
    CTI_Table path = CTI_Analysis_table(analysis, "path.timeline");
    for (size_t row = 0; row < CTI_Table_row_count(waits); row++) {
        found->waiting += number(waits, row, "time");
        found->latest_interval = number(waits, row, "interval");
    }
    for (size_t row = 0; row < CTI_Table_row_count(path); row++)
        found->path_covered += number(path, row, "end") - number(path, row, "start");
}

static int analyse(void *arg)
{
    CTI_Reader reader = NULL;
    CTI_Analysis analysis = NULL;
    int result = CTI_Reader_open(CTI_GROUP_WORLD, ((outcome *)arg)->folder, CTI_DECODER_AUTO, &reader);
    if (result == CTI_SUCCESS) result = CTI_Analysis_create(CTI_GROUP_WORLD, &reader, 1, &analysis);
    for (const char *const *name = LIST("waits", "path", "messages"); *name && result == CTI_SUCCESS; name++)
        result = CTI_Analysis_add(analysis, *name);
    if (result == CTI_SUCCESS) result = CTI_Analysis_set(analysis, "waits.intervals", "16");
    if (result == CTI_SUCCESS) result = CTI_Analysis_set(analysis, "path.intervals", "16");
    if (result == CTI_SUCCESS) result = CTI_Analysis_stream(analysis, "messages", take_messages, arg);
    if (result == CTI_SUCCESS) result = CTI_Analysis_run(analysis);
    if (result == CTI_SUCCESS) add_up(analysis, arg);
    (void)CTI_Analysis_free(&analysis);
    (void)CTI_Reader_close(&reader);
    return result;
}

Test(tables, intervals_add_up_and_messages_come_aligned_in_one_order)
{
    const simulated_run run = simulated((simulation){RANKS, STEPS, .seed = 6, .skew = 40000});
    outcome found[2] = {{run.folder}, {run.folder}};
    cr_assert_eq(CTI_Init(NULL, NULL), CTI_SUCCESS);
    for (int i = 0; i < 2; i++) {
        cr_assert_eq(CTI_Run(1 + 2 * i, analyse, &found[i]), CTI_SUCCESS, "%s", CTI_Error_message());
        cr_assert_eq(found[i].waiting, (double)run.totals.waiting);
        cr_assert(found[i].latest_interval >= INTERVALS / 2.0 - 1 && found[i].latest_interval < INTERVALS);
        cr_assert_eq(found[i].path_covered, (double)run.totals.span);
        cr_assert_eq(found[i].messages, 3 * RANKS * STEPS);
        cr_assert_eq(found[i].backward_messages, 0);
    }
    cr_assert_eq(found[0].order, found[1].order);
    cr_assert_eq(CTI_Finalize(), CTI_SUCCESS);
}
