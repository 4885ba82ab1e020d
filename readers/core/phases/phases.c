/* Selecting phases. */
#include "readers/core/reader.h"
#include "readers/core/regions/label.h"

#include <ctype.h>
#include <stdlib.h>

static uint8_t marks_of(const CTI_Input *input, const char *name)
{
    const char *function = toupper((unsigned char)*name) == 'P' ? name + 1 : name; /* PMPI_Init */
    uint8_t marks = 0;
    if (cti_names_mpi_function(function, "MPI_Init") || cti_names_mpi_function(function, "MPI_Init_thread"))
        marks |= CTI_MARK_INIT;
    if (cti_names_mpi_function(function, "MPI_Finalize")) marks |= CTI_MARK_FINALIZE;
    if (input->within && CTI_Region_match(name, input->within) == input->within_match) marks |= CTI_MARK_WITHIN;
    return marks;
}

int cti_phases_mark_regions(CTI_Reader reader)
{
    const cti_catalog *catalog = &reader->catalog;
    for (size_t i = reader->phases.marks.count; i < catalog->regions.count; i++)
        CTI_TRY(CTI_ARRAY_PUSH(&reader->phases.marks, marks_of(&catalog->input, catalog->regions.items[i]->name)));
    return CTI_SUCCESS;
}

void cti_phases_free(cti_phases *phases)
{
    free(phases->marks.items);
    free(phases->startups.items);
    cti_map_free(&phases->startup_by_rank);
}

int CTI_Reader_select_no_startup(CTI_Reader reader, bool no_startup)
{
    CTI_READER_REQUIRE(reader);
    if (no_startup) CTI_TRY(cti_find_startups(reader));
    reader->catalog.input.no_startup = no_startup;
    return CTI_SUCCESS;
}

int CTI_Reader_select_within(CTI_Reader reader, const char *region)
{
    CTI_READER_REQUIRE(reader);
    CTI_Input *input = &reader->catalog.input;
    CTI_Name_match match = CTI_MATCH_NONE;
    if (region) {
        CTI_TRY(CTI_Reader_find_region(reader, region, &match));
        CTI_TRY(cti_catalog_keep_text(&reader->catalog, &region, region));
    }
    input->within = region;
    input->within_match = match;
    reader->phases.marks.count = 0;
    return CTI_SUCCESS;
}
