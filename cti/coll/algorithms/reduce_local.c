#include "cti/coll/arguments.h"
#include "cti/coll/op.h"

#include <stdlib.h>

enum { PIECE_BYTES = 16384 };

/* Packs a piece of each input at a time, so that every operator sees what it would in a collective. */
static int combine_in_pieces(cti_combiner *combiner, const cti_span *out, const cti_span *lower, const cti_span *upper)
{
    const size_t longest = cti_size_min(cti_size_max(PIECE_BYTES / combiner->unit, 1) * combiner->unit, out->size);
    void *memory = NULL;
    if (longest > PTRDIFF_MAX / 4 || posix_memalign(&memory, CTI_TILE_ALIGNMENT, combiner->tiles_size + 2 * longest))
        return CTI_OUT_OF_MEMORY();
    combiner->tiles = memory;
    char *first = combiner->tiles + combiner->tiles_size;
    char *second = first + longest;
    for (size_t done = 0; done < out->size; done += longest) {
        const size_t size = cti_size_min(longest, out->size - done);
        cti_span_read(lower, done, first, size);
        cti_span_read(upper, done, second, size);
        cti_combine(combiner, first, first, second, size);
        cti_span_write(out, done, first, size);
    }
    free(memory);
    return CTI_SUCCESS;
}

static int reduce_local(const void *lower, const void *upper, void *out, size_t count, CTI_Type type, CTI_Op op)
{
    cti_span first;
    cti_span second;
    cti_span result;
    cti_combiner combiner;
    CTI_TRY(cti_buffer_make(lower, count, type, &first));
    CTI_TRY(cti_buffer_make(upper, count, type, &second));
    CTI_TRY(cti_buffer_make(out, count, type, &result));
    CTI_TRY(cti_combiner_make(op, type, count, &combiner));
    if (result.size == 0) return CTI_SUCCESS;
    if (result.type || !combiner.kernel) return combine_in_pieces(&combiner, &result, &first, &second);
    combiner.kernel(result.base, first.source, second.source, result.size);
    return CTI_SUCCESS;
}

int CTI_Reduce_local(const void *lower, const void *upper, void *out, size_t count, CTI_Type type, CTI_Op op)
{
    return cti_return(__func__, CTI_GROUP_NULL, reduce_local(lower, upper, out, count, type, op));
}
