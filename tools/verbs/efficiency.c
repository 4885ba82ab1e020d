#include "tools/verbs/list.h"
#include "tools/verbs/several.h"
#include "tools/verbs/waits_common.h"

#include <math.h>

static const Column columns[] = {
    {"path", "Run", .meaning = AS_NAME},
    {"ranks", "Ranks", .meaning = AS_COUNT},
    {"elapsed", "Elapsed", AS_AMOUNT, .spare = 1},
    {"parallel", "Parallel", .meaning = AS_SHARE},
    {"load_balance", "Balance", .meaning = AS_SHARE},
    {"communication", "Comm.", .meaning = AS_SHARE},
    {"serialisation", "Serial.", .meaning = AS_SHARE},
    {"transfer", "Transfer", .meaning = AS_SHARE},
    {"startup", "Start-up", AS_AMOUNT, .spare = 2},
    {0},
};

static int print(const Input *inputs)
{
    CTI_Table table = input_table(inputs, "efficiency");
    for (size_t row = 0; row < CTI_Table_row_count(table); row++)
        if (table_size(table, row, "ranks") == 0)
            return CTI_FAIL(CTI_ERR_UNSUPPORTED,
                            "efficiency counts each rank by its main thread, and none ran in what is selected of %s",
                            inputs[row].path);
    Document document = several_open(inputs, "efficiency", "elapsed");
    document_table(&document, "runs", columns);
    bool lacks_factors = false;
    for (size_t row = 0; row < CTI_Table_row_count(table); row++) {
        Cell cells[CTI_LENGTH(columns)] = {cell_text(inputs[row].path)};
        for (size_t i = 1; columns[i].key; i++) cells[i] = table_cell(table, row, columns[i].key);
        document_row(&document, cells);
        lacks_factors |= isnan(table_number(table, row, "transfer"));
    }
    document_gap(&document);
    document_say(&document,
                 "Parallel efficiency = load balance x communication, and communication = serialisation x "
                 "transfer. The last two are estimated from the waits%s. Start-up, which is MPI_Init and "
                 "MPI_Finalize, is left out.",
                 lacks_factors ? ", so they need a trace that shows all of them" : "");
    return several_close(inputs, &document);
}

static int analyse(Input inputs[], size_t count)
{
    return input_analyse(inputs, count, print, "efficiency %s", clocks_option());
}

static int run(Command *command)
{
    return several_with(command, analyse);
}

const Verb verb_efficiency = {
    .name = "efficiency",
    .operands = "PATH...",
    .question = QUESTION_WHY,
    .summary = "the POP efficiency factors",
    .description = "Shows how much of the ranks' time is useful, which is all outside MPI calls, and splits the loss "
                   "into uneven load, MPI file I/O and waiting that even load would not remove (serialisation), and "
                   "moving data (transfer). MPI_Init and MPI_Finalize are left out. A profile gives all factors but "
                   "the last two. Each rank counts by its main thread.",
    .takes = TAKES_ALL & ~(TAKES_METRIC | TAKES_FILTER | TAKES_TOP),
    .options = (const Option[]){OPTION_NO_ALIGN, {0}},
    .examples = (const Example[]){{"trace/", "See where a run loses its time."},
                                  {"16-ranks/ 64-ranks/ 256-ranks/", "See which factor falls as a code scales."},
                                  {0}},
    .run = run,
};
