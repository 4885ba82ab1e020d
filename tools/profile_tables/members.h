/* Locations by name, alone and as lists of ranges. With no input they are a live job's: RANK, or RANK.THREAD. */
#ifndef TOOLS_PROFILE_TABLES_MEMBERS_H
#define TOOLS_PROFILE_TABLES_MEMBERS_H

#include "cti/cluster.h"
#include "tools/cli/input.h"

Number member_name(const Input *input, uint64_t location);

/* Such as "0-3,8,12-15", for the caller to free. After `most` ranges it ends with an ellipsis. NULL without memory. */
char *members_text(const Input *input, const CTI_Id_range ranges[], size_t count, size_t most);

#endif
