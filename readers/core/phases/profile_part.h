/* The part of one location's profile that lies in the selected phases, as its call paths tell. */
#ifndef CTI_READERS_PROFILE_PART_H
#define CTI_READERS_PROFILE_PART_H

#include "readers/core/calls/stack.h"

/* The memory of a summary that has been cut. A zeroed one is empty. */
typedef struct {
    cti_profile_rows rows;
    cti_map row_of_region;
    CTI_ARRAY(CTI_Tree_row) tree;
    CTI_ARRAY(CTI_Path_row) paths;
} cti_profile_part;

/* Cuts the summary that a format gave of a metric, if a phase is selected. It then points into the part, until the next
 * call. */
int cti_cut_profile(CTI_Reader reader, size_t metric, unsigned what, cti_profile_part *part,
                    CTI_Location_summary *summary);
void cti_profile_part_free(cti_profile_part *part);

/* The two kinds of call paths. Each fills an empty part. */
int cti_cut_tree(CTI_Reader reader, const CTI_Location_summary *whole, cti_profile_part *part);
int cti_cut_paths(CTI_Reader reader, const CTI_Location_summary *whole, cti_profile_part *part);

/* Gives the region's flat row, which starts at 0, and holds until the next call. */
int cti_profile_part_row(cti_profile_part *part, size_t region, CTI_Profile_row **row);

/* Where a call stands, as bits that its callees inherit. */
enum { CTI_IN_STARTUP = 1 << 0, CTI_IN_REGION = 1 << 1, CTI_PLACES = 1 << 2 };

/* The bits that a call of this region adds. */
unsigned cti_place_of(const struct CTI_Reader_s *reader, size_t region);
bool cti_place_is_kept(const struct CTI_Reader_s *reader, unsigned place);

#endif
