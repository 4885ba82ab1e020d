#include "readers/core/faults/missing_sends.h"

#include "readers/core/regions/label.h"

#include <inttypes.h>
#include <string.h>

/* A persistent send's messages are recorded in the calls that start it. */
enum { FIRST_PERSISTENT = 12 };

static const char *const functions[CTI_SENDING_FUNCTIONS] = {"MPI_Send",
                                                             "MPI_Bsend",
                                                             "MPI_Rsend",
                                                             "MPI_Ssend",
                                                             "MPI_Isend",
                                                             "MPI_Ibsend",
                                                             "MPI_Irsend",
                                                             "MPI_Issend",
                                                             "MPI_Sendrecv",
                                                             "MPI_Sendrecv_replace",
                                                             "MPI_Isendrecv",
                                                             "MPI_Isendrecv_replace",
                                                             [FIRST_PERSISTENT] = "MPI_Send_init",
                                                             "MPI_Bsend_init",
                                                             "MPI_Rsend_init",
                                                             "MPI_Ssend_init"};

bool cti_find_silent_calls(const cti_catalog *catalog, const cti_stack *stack, cti_silent_calls *silent,
                           unsigned *recorded)
{
    bool found = false;
    for (size_t i = 1; i < stack->tallies.count; i++) {
        const cti_tally *tally = stack->tallies.items[i];
        const char *region = catalog->regions.items[tally->region]->name;
        if (strncasecmp(region, "MPI_", 4) != 0) continue;
        if (tally->holds_sends &&
            (cti_names_mpi_function(region, "MPI_Start") || cti_names_mpi_function(region, "MPI_Startall")))
            *recorded |= ~0U << FIRST_PERSISTENT;
        for (unsigned function = 0; function < CTI_SENDING_FUNCTIONS; function++) {
            if (!cti_names_mpi_function(region, functions[function])) continue;
            *recorded |= (unsigned)tally->holds_sends << function;
            if (tally->calls <= tally->sends) continue;
            silent->calls[function] += tally->calls - tally->sends;
            found = true;
        }
    }
    return found;
}

static bool leaves_out_null_sends(const CTI_Input *input)
{
    return strcmp(input->format, "tau-trace") == 0 || strstr(input->producer, "TAU") ||
           strstr(input->producer, "Score-P");
}

int cti_describe_missing_sends(cti_catalog *catalog, const cti_silent_calls *silent, unsigned recorded,
                               const char **sentence)
{
    const char *list = "";
    const unsigned excused = leaves_out_null_sends(&catalog->input) ? recorded : recorded & ~0U << FIRST_PERSISTENT;
    for (unsigned function = 0; function < CTI_SENDING_FUNCTIONS; function++) {
        const uint64_t calls = excused >> function & 1 ? 0 : silent->calls[function];
        if (calls > 0)
            CTI_TRY(cti_catalog_keep(catalog, &list, "%s%s%" PRIu64 " %s of %s", list, *list ? ", " : "", calls,
                                     calls == 1 ? "call" : "calls", functions[function]));
    }
    *sentence = NULL;
    if (!*list) return CTI_SUCCESS;
    return cti_catalog_keep(catalog, sentence,
                            "%s: message totals are incomplete: the trace has no message record for %s",
                            catalog->input.path, list);
}
