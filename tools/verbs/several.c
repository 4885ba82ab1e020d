#include "tools/verbs/several.h"

#include "cti/collective.h"
#include "tools/cli/shared.h"

#include <stdlib.h>

int several_with(Command *command, int (*body)(Input inputs[], size_t count))
{
    size_t count = 1;
    while (command->operands[count]) count++;
    Input *inputs = calloc(count, sizeof *inputs);
    int result = CTI_Agree(CTI_GROUP_WORLD, inputs ? CTI_SUCCESS : CTI_OUT_OF_MEMORY());
    if (!inputs) return result;
    for (size_t i = 0; i < count && result == CTI_SUCCESS; i++)
        result = input_open(command, command->operands[i], &inputs[i]);
    if (result == CTI_SUCCESS) result = body(inputs, count);
    for (size_t i = 0; i < count; i++) input_close(&inputs[i]);
    free(inputs);
    return result;
}

Document several_open(const Input inputs[], const char *table, const char *column)
{
    CTI_Table amounts = input_table(inputs, table);
    const Scale scale = {CTI_Table_column(amounts, CTI_Table_find(amounts, column))->ticks_per_second, shared->unit};
    Document document = document_open(inputs->command->out, shared->format, inputs->command->verb, scale);
    document_field(&document, (Column){"unit", .meaning = AS_LABEL}, cell_text(scale_unit_name(scale)));
    return document;
}

int several_close(const Input inputs[], Document *document)
{
    const bool partial = inputs->command->partial;
    document_field(document, (Column){"partial", .meaning = AS_LABEL}, cell_bool(partial));
    if (document->json) print_table(document, input_table(inputs, "notes"), (Layout){.key = "notes"}, SIZE_MAX);
    result_say_notes(document, inputs);
    if (partial) document_say(document, "This result is partial: some files could not be read whole.");
    return document_close(document);
}
