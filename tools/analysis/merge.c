#include "tools/analysis/merge.h"

#include "cti/collective.h"

#include <stdlib.h>

int merge_to_root(cti_writer *own, CTI_Merge *merge, void **whole, size_t *size)
{
    *whole = NULL;
    int result = CTI_Agree(CTI_GROUP_WORLD, own->status);
    if (result == CTI_SUCCESS)
        result = CTI_Reduce_blobs(CTI_GROUP_WORLD, own->bytes.items, own->bytes.count, merge, NULL, 0, whole, size);
    free(own->bytes.items);
    *own = (cti_writer){0};
    return CTI_Agree(CTI_GROUP_WORLD, result);
}
