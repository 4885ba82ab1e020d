#include "cti/coll/call.h"
#include "cti/coll/parts.h"
#include "cti/coll/step.h"
#include "cti/collective.h"

#include <stdlib.h>

/* Forwarding copies each part up to log(P) times, which pays only while messages cost more than bytes. */
enum { FORWARDING_LIMIT = 256, FORWARDING_RANKS = 8 };

/* Empty parts are sent too, so that a size on which two ranks disagree always shows. */
static int send_directly(const cti_subset *subset, const cti_parts *in_parts, const cti_span *in,
                         const cti_parts *out_parts, const cti_span *out)
{
    const cti_span own = cti_parts_slice(in_parts, in, 0, cti_range_of(subset->rank));
    const cti_span place = cti_parts_slice(out_parts, out, 0, cti_range_of(subset->rank));
    CTI_TRY(cti_parts_check_own(&own, place.size));
    cti_span_copy(&place, &own);

    cti_batch batch;
    cti_batch_begin(&batch, subset);
    for (int places = 1; places < subset->size; places++) {
        const int to = cti_subset_ahead(subset, places);
        const int from = cti_subset_ahead(subset, -places);
        cti_batch_receive(&batch, from, cti_parts_slice(out_parts, out, 0, cti_range_of(from)));
        cti_batch_send(&batch, to, cti_parts_slice(in_parts, in, 0, cti_range_of(to)));
        if (places % (CTI_BATCH_SIZE / 2) == 0) CTI_TRY(cti_batch_wait(&batch)); /* at the same point on every rank */
    }
    return cti_batch_wait(&batch);
}

/* Bruck's algorithm. A part is held under the distance from its source to its destination, and makes one hop for each
 * bit of that distance. */
static int forward(const cti_subset *subset, const char *in, char *out, size_t size)
{
    const size_t ranks = (size_t)subset->size;
    char *held = cti_call_scratch(subset->group, 2 * ranks * size);
    if (!held) return CTI_OUT_OF_MEMORY();
    char *leaving = held + ranks * size;
    for (size_t distance = 0; distance < ranks; distance++)
        cti_copy(held + distance * size, in + (size_t)cti_subset_ahead(subset, (int64_t)distance) * size, size);

    for (size_t hop = 1; hop < ranks; hop *= 2) {
        size_t moved = 0;
        for (size_t distance = hop; distance < ranks; distance = (distance + 1) | hop, moved += size)
            cti_copy(leaving + moved, held + distance * size, size);
        const char *arriving = leaving + moved; /* at most half of the parts hop */
        CTI_TRY(cti_step_exchange(subset, cti_subset_ahead(subset, (int64_t)hop), cti_span_bytes(leaving, moved),
                                  cti_subset_ahead(subset, -(int64_t)hop), cti_span_bytes(arriving, moved)));
        for (size_t distance = hop; distance < ranks; distance = (distance + 1) | hop, arriving += size)
            cti_copy(held + distance * size, arriving, size);
    }
    for (size_t distance = 0; distance < ranks; distance++)
        cti_copy(out + (size_t)cti_subset_ahead(subset, -(int64_t)distance) * size, held + distance * size, size);
    return CTI_SUCCESS;
}

static int exchange_equal(const cti_subset *subset, const void *in, void *out, size_t size)
{
    static char nothing; /* an address for buffers of no bytes */
    if (size <= FORWARDING_LIMIT && subset->size >= FORWARDING_RANKS)
        return forward(subset, size ? in : &nothing, size ? out : &nothing, size);
    const cti_parts parts = cti_parts_equal(subset, size);
    const cti_span in_span = cti_span_bytes(in, parts.total);
    const cti_span out_span = cti_span_bytes(out, parts.total);
    return send_directly(subset, &parts, &in_span, &parts, &out_span);
}

static int check_apart(const void *in, const void *out, size_t size)
{
    return size && in == out ? CTI_FAIL(CTI_ERR_ARGUMENT, "in and out are one buffer") : CTI_SUCCESS;
}

static int alltoall(CTI_Group group, const void *in, void *out, size_t size)
{
    cti_span checked;
    CTI_TRY(cti_call_enter(group, &group));
    CTI_TRY(cti_span_make_for_all(group, in, size, CTI_BYTE, &checked));
    CTI_TRY(cti_span_make_for_all(group, out, size, CTI_BYTE, &checked));
    CTI_TRY(check_apart(in, out, size));
    cti_call_begin(group, CTI_CALL_Alltoall, CTI_NO_ROOT, size);
    return cti_call_end(group, exchange_equal(cti_everyone(group), in, out, size));
}

int CTI_Alltoall(CTI_Group group, const void *in, void *out, size_t size)
{
    return cti_return(__func__, group, alltoall(group, in, out, size));
}

/* One side of a call in which sizes vary. */
typedef struct {
    cti_parts parts;
    cti_span span;
} side;

/* On failure nothing is left to free. */
static int make_side(CTI_Group group, const void *buf, const size_t sizes[], side *made)
{
    CTI_TRY(cti_parts_list(cti_everyone(group), sizes, &made->parts));
    const int status = cti_span_make(buf, made->parts.total, CTI_BYTE, &made->span);
    if (status != CTI_SUCCESS) free(made->parts.offsets);
    return status;
}

static int send_from(CTI_Group group, const side *from, void *out, const size_t out_sizes[])
{
    side to;
    CTI_TRY(make_side(group, out, out_sizes, &to));
    int status = check_apart(from->span.source, out, cti_size_min(from->span.size, to.span.size));
    if (status == CTI_SUCCESS) {
        cti_call_begin(group, CTI_CALL_Alltoallv, CTI_NO_ROOT, CTI_SIZE_VARIES);
        status =
            cti_call_end(group, send_directly(cti_everyone(group), &from->parts, &from->span, &to.parts, &to.span));
    }
    free(to.parts.offsets);
    return status;
}

static int alltoallv(CTI_Group group, const void *in, const size_t in_sizes[], void *out, const size_t out_sizes[])
{
    side from;
    CTI_TRY(cti_call_enter(group, &group));
    CTI_TRY(make_side(group, in, in_sizes, &from));
    const int status = send_from(group, &from, out, out_sizes);
    free(from.parts.offsets);
    return status;
}

int CTI_Alltoallv(CTI_Group group, const void *in, const size_t in_sizes[], void *out, const size_t out_sizes[])
{
    return cti_return(__func__, group, alltoallv(group, in, in_sizes, out, out_sizes));
}

static int send_into_new(const cti_subset *subset, const side *from, const size_t in_sizes[], void **out,
                         size_t out_sizes[])
{
    cti_parts parts;
    CTI_TRY(exchange_equal(subset, in_sizes, out_sizes, sizeof *in_sizes));
    CTI_TRY(cti_parts_list(subset, out_sizes, &parts));
    int status = cti_call_allocate(parts.total, out);
    const cti_span room = cti_span_bytes(*out, parts.total);
    if (status == CTI_SUCCESS) status = send_directly(subset, &from->parts, &from->span, &parts, &room);
    free(parts.offsets);
    return status;
}

static int alltoallv_alloc(CTI_Group group, const void *in, const size_t in_sizes[], void **out, size_t out_sizes[])
{
    side from;
    CTI_TRY(cti_call_enter(group, &group));
    CTI_TRY(cti_check_output(out ? out_sizes : NULL));
    CTI_TRY(check_apart(in_sizes, out_sizes, sizeof *in_sizes));
    CTI_TRY(make_side(group, in, in_sizes, &from));
    cti_call_begin(group, CTI_CALL_Alltoallv_alloc, CTI_NO_ROOT, CTI_SIZE_VARIES);
    void *memory = NULL;
    const int status = send_into_new(cti_everyone(group), &from, in_sizes, &memory, out_sizes);
    free(from.parts.offsets);
    return cti_call_end_alloc(group, status, memory, 0, out, &(size_t){0});
}

int CTI_Alltoallv_alloc(CTI_Group group, const void *in, const size_t in_sizes[], void **out, size_t out_sizes[])
{
    return cti_return(__func__, group, alltoallv_alloc(group, in, in_sizes, out, out_sizes));
}
