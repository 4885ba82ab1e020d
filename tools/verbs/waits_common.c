#include "tools/verbs/waits_common.h"

bool clocks_as_recorded;

const char *clocks_option(void)
{
    return clocks_as_recorded ? "clocks.align=false" : "clocks.align=true";
}

void print_clock_offsets(Document *document, const Input *input)
{
    print_table(document, input_table(input, "clocks"), (Layout){.key = "clock_offsets"}, SIZE_MAX);
}
