#include "readers/core/reader.h"

#include <stdlib.h>

unsigned cti_place_of(const struct CTI_Reader_s *reader, size_t region)
{
    const uint8_t marks = reader->phases.marks.items[region];
    const bool is_startup = reader->catalog.input.no_startup && marks & (CTI_MARK_INIT | CTI_MARK_FINALIZE);
    return (is_startup ? CTI_IN_STARTUP : 0) | (marks & CTI_MARK_WITHIN ? CTI_IN_REGION : 0);
}

bool cti_place_is_kept(const struct CTI_Reader_s *reader, unsigned place)
{
    return !(place & CTI_IN_STARTUP) && (place & CTI_IN_REGION || !reader->catalog.input.within);
}

int cti_profile_part_row(cti_profile_part *part, size_t region, CTI_Profile_row **row)
{
    size_t index = cti_map_get(&part->row_of_region, region);
    if (index == CTI_ABSENT) {
        index = part->rows.count;
        CTI_TRY(CTI_ARRAY_PUSH(&part->rows, (CTI_Profile_row){.region = region}));
        CTI_TRY(cti_map_put(&part->row_of_region, region, index));
    }
    *row = &part->rows.items[index];
    return CTI_SUCCESS;
}

/* A thread whose regions call no others needs none. */
static bool lacks_call_paths(const CTI_Location_summary *summary)
{
    for (size_t i = 0; !summary->tree_count && !summary->path_count && i < summary->row_count; i++)
        if (summary->rows[i].child_calls > 0) return true;
    return false;
}

static int require_call_paths(const cti_catalog *catalog, size_t index, const CTI_Location_summary *summary)
{
    const char *option = catalog->input.within ? "--within" : "--no-startup";
    const CTI_Metric *metric = &catalog->metrics.items[index];
    if (metric->combination != CTI_COMBINE_SUM)
        return CTI_FAIL(CTI_ERR_UNSUPPORTED, "%s: %s needs a metric that adds up along call paths, and %s is a %s",
                        catalog->input.path, option, metric->name,
                        metric->combination == CTI_COMBINE_MIN ? "minimum" : "maximum");
    if (!lacks_call_paths(summary) || summary->damage) return CTI_SUCCESS;
    return CTI_FAIL(CTI_ERR_UNSUPPORTED,
                    "%s: %s needs call paths, and this profile has none. TAU records them with TAU_CALLPATH=1",
                    catalog->input.path, option);
}

int cti_cut_profile(CTI_Reader reader, size_t metric, unsigned what, cti_profile_part *part,
                    CTI_Location_summary *summary)
{
    const CTI_Input *input = &reader->catalog.input;
    if (what & CTI_READ_WHOLE || (!input->no_startup && !input->within)) return CTI_SUCCESS;
    CTI_TRY(require_call_paths(&reader->catalog, metric, summary));
    CTI_TRY(cti_phases_mark_regions(reader));
    part->rows.count = part->tree.count = part->paths.count = 0;
    cti_map_free(&part->row_of_region);
    CTI_TRY(summary->tree_count ? cti_cut_tree(reader, summary, part) : cti_cut_paths(reader, summary, part));
    summary->rows = part->rows.items;
    summary->row_count = part->rows.count;
    summary->longest = NULL; /* it may be that of a call outside */
    summary->tree = part->tree.items;
    summary->tree_count = part->tree.count;
    summary->paths = part->paths.items;
    summary->path_count = part->paths.count;
    if (!input->within || !summary->peer_count) return CTI_SUCCESS;

    summary->peer_count = 0;
    if (!(what & CTI_READ_SENDS)) return CTI_SUCCESS;
    return cti_catalog_warn(&reader->catalog, "messages are left out, since a profile counts them for the whole run "
                                              "and --within cannot divide them");
}

void cti_profile_part_free(cti_profile_part *part)
{
    free(part->rows.items);
    cti_map_free(&part->row_of_region);
    free(part->tree.items);
    free(part->paths.items);
}
