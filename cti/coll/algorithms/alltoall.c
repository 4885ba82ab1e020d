#include "cti/coll/algorithms.h"

/* Forwarding copies each part up to log(P) times, which pays only while messages cost more than bytes. */
enum { FORWARDING_LIMIT = 256, FORWARDING_RANKS = 8 };

/* What a rank sends or what it receives: the parts of a span or, if there is a list, the parts that it names. */
typedef struct {
    cti_span span; /* with a list, only the buffer's address and the sum of the sizes */
    cti_parts parts;
    const CTI_Part *list;
} side;

static cti_span part_of(const side *buffer, int rank)
{
    if (buffer->list) return cti_part_span(buffer->span.source, &buffer->list[rank]);
    return cti_parts_at(&buffer->parts, &buffer->span, rank);
}

static size_t *take_offsets(cti_task *task)
{
    return cti_task_scratch(task, ((size_t)task->group->size + 1) * sizeof(size_t));
}

/* Packs the parts into scratch memory. */
static int make_copy(cti_task *task, const side *original, side *copy)
{
    const int ranks = task->group->size;
    size_t *offsets = take_offsets(task);
    *copy = (side){.span = cti_span_bytes(cti_task_scratch(task, original->span.size), original->span.size)};
    if (!offsets || !copy->span.base) return CTI_ERR_MEMORY;
    for (int rank = 0; rank < ranks; rank++) offsets[rank + 1] = part_of(original, rank).size;
    copy->parts = cti_parts_of_sizes(ranks, offsets + 1, offsets);
    for (int rank = 0; rank < ranks; rank++) cti_step_copy(task, part_of(copy, rank), part_of(original, rank));
    return CTI_SUCCESS;
}

/* `in` is NULL to work in place. Empty parts are sent too, so that a size on which two ranks disagree always shows. */
static int send_directly(cti_task *task, const side *in, const side *out)
{
    side copy;
    if (!in) {
        CTI_TRY(make_copy(task, out, &copy));
        in = &copy;
    }
    const cti_subset *everyone = cti_everyone(task->group);
    const cti_span own = part_of(in, everyone->rank);
    const cti_span place = part_of(out, everyone->rank);
    CTI_TRY(cti_parts_check_own(&own, place.size));
    cti_step_copy(task, place, own);
    for (int places = 1; places < everyone->size; places++) {
        const int to = cti_subset_ahead(everyone, places);
        const int from = cti_subset_ahead(everyone, -places);
        cti_step_post_receive(task, everyone, from, part_of(out, from));
        cti_step_post_send(task, everyone, to, part_of(in, to));
        if (places % (CTI_TASK_MESSAGES / 2) == 0) (void)cti_step_wait(task); /* at the same point on every rank */
    }
    return cti_step_wait(task);
}

/* Bruck's algorithm. A part is held under the distance from its source to its destination, and makes one hop for each
 * bit of that distance. `in` may be `out`. */
static int forward(cti_task *task, const cti_span *in, const cti_span *out, size_t size)
{
    const cti_subset *everyone = cti_everyone(task->group);
    const size_t ranks = (size_t)everyone->size;
    char *held = cti_task_scratch(task, 2 * ranks * size);
    if (!held) return task->status;
    char *leaving = held + ranks * size;
    for (size_t distance = 0; distance < ranks; distance++)
        cti_step_copy(task, cti_span_bytes(held + distance * size, size),
                      cti_span_slice(in, (size_t)cti_subset_ahead(everyone, (int64_t)distance) * size, size));

    for (size_t hop = 1; hop < ranks; hop *= 2) {
        size_t moved = 0;
        for (size_t distance = hop; distance < ranks; distance = (distance + 1) | hop, moved += size)
            cti_step_copy_bytes(task, leaving + moved, held + distance * size, size);
        const char *arriving = leaving + moved; /* at most half of the parts hop */
        cti_step_exchange(task, everyone, cti_subset_ahead(everyone, (int64_t)hop), cti_span_bytes(leaving, moved),
                          cti_subset_ahead(everyone, -(int64_t)hop), cti_span_bytes(arriving, moved));
        for (size_t distance = hop; distance < ranks; distance = (distance + 1) | hop, arriving += size)
            cti_step_copy_bytes(task, held + distance * size, arriving, size);
    }
    for (size_t distance = 0; distance < ranks; distance++)
        cti_step_copy(task, cti_span_slice(out, (size_t)cti_subset_ahead(everyone, -(int64_t)distance) * size, size),
                      cti_span_bytes(held + distance * size, size));
    return task->status;
}

/* `in` is NULL to work in place. */
static int exchange_equal(cti_task *task, const cti_span *in, const cti_span *out)
{
    const int ranks = task->group->size;
    const cti_parts parts = cti_parts_equal(ranks, out->size / (size_t)ranks);
    if (in && in->size != out->size)
        return cti_parts_check_own(&(cti_span){.size = in->size / (size_t)ranks}, parts.each);
    if (parts.each <= FORWARDING_LIMIT && ranks >= FORWARDING_RANKS)
        return forward(task, in ? in : out, out, parts.each);
    return send_directly(task, in ? &(side){*in, parts, NULL} : NULL, &(side){*out, parts, NULL});
}

/* Two layouts at one address may well be apart, so this refuses only plain bytes. */
static int check_apart(const cti_span *in, const cti_span *out)
{
    if (in->type || out->type || !in->size || !out->size || in->source != out->source) return CTI_SUCCESS;
    return CTI_FAIL(CTI_ERR_ARGUMENT, "in and out are one buffer");
}

static int alltoall(CTI_Group group, const void *in, size_t in_count, CTI_Type in_type, void *out, size_t out_count,
                    CTI_Type out_type, CTI_Request *request)
{
    cti_span from = {0};
    cti_span to;
    cti_task task;
    CTI_TRY(cti_call_enter(group, &group));
    if (in != CTI_IN_PLACE) CTI_TRY(cti_buffer_make_for_all(group, in, in_count, in_type, &from));
    CTI_TRY(cti_buffer_make_for_all(group, out, out_count, out_type, &to));
    CTI_TRY(check_apart(&from, &to));
    const size_t each = to.size / (size_t)group->size;
    CTI_TRY(cti_task_begin(&task, group, cti_signature_of(CTI_CALL_Alltoall, CTI_NO_ROOT, each), request));
    return cti_task_end(&task, exchange_equal(&task, in == CTI_IN_PLACE ? NULL : &from, &to));
}

int CTI_Alltoall(CTI_Group group, const void *in, void *out, size_t size)
{
    return cti_return(__func__, group, alltoall(group, in, size, CTI_BYTE, out, size, CTI_BYTE, CTI_BLOCKING));
}

int CTI_Ialltoall(CTI_Group group, const void *in, void *out, size_t size, CTI_Request *request)
{
    return cti_return(__func__, group, alltoall(group, in, size, CTI_BYTE, out, size, CTI_BYTE, request));
}

int CTI_Alltoall_typed(CTI_Group group, const void *in, size_t in_count, CTI_Type in_type, void *out, size_t out_count,
                       CTI_Type out_type)
{
    return cti_return(__func__, group, alltoall(group, in, in_count, in_type, out, out_count, out_type, CTI_BLOCKING));
}

int CTI_Ialltoall_typed(CTI_Group group, const void *in, size_t in_count, CTI_Type in_type, void *out, size_t out_count,
                        CTI_Type out_type, CTI_Request *request)
{
    return cti_return(__func__, group, alltoall(group, in, in_count, in_type, out, out_count, out_type, request));
}

static int begin_varying(cti_task *task, CTI_Group group, cti_call call, CTI_Request *request)
{
    return cti_task_begin(task, group, cti_signature_of(call, CTI_NO_ROOT, CTI_SIZE_VARIES), request);
}

static int make_sized_span(CTI_Group group, const void *buf, const size_t sizes[], cti_span *span)
{
    size_t total = 0;
    CTI_TRY(cti_sizes_sum(group->size, sizes, &total));
    return cti_buffer_make(buf, total, CTI_BYTE, span);
}

static int divide(cti_task *task, const cti_span *span, const size_t sizes[], side *made)
{
    size_t *offsets = take_offsets(task);
    if (!offsets) return CTI_ERR_MEMORY;
    *made = (side){.span = *span, .parts = cti_parts_of_sizes(task->group->size, sizes, offsets)};
    return CTI_SUCCESS;
}

/* `in` is NULL to work in place. */
static int exchange_sized(cti_task *task, const cti_span *in, const size_t in_sizes[], const cti_span *out,
                          const size_t out_sizes[])
{
    side from;
    side to;
    if (in) CTI_TRY(divide(task, in, in_sizes, &from));
    CTI_TRY(divide(task, out, out_sizes, &to));
    return send_directly(task, in ? &from : NULL, &to);
}

static int alltoall_sized(CTI_Group group, const void *in, const size_t in_sizes[], void *out, const size_t out_sizes[],
                          CTI_Request *request)
{
    cti_span from = {0};
    cti_span to;
    cti_task task;
    CTI_TRY(cti_call_enter(group, &group));
    if (in != CTI_IN_PLACE) CTI_TRY(make_sized_span(group, in, in_sizes, &from));
    CTI_TRY(make_sized_span(group, out, out_sizes, &to));
    CTI_TRY(check_apart(&from, &to));
    CTI_TRY(begin_varying(&task, group, CTI_CALL_Alltoallv, request));
    return cti_task_end(&task, exchange_sized(&task, in == CTI_IN_PLACE ? NULL : &from, in_sizes, &to, out_sizes));
}

int CTI_Alltoallv(CTI_Group group, const void *in, const size_t in_sizes[], void *out, const size_t out_sizes[])
{
    return cti_return(__func__, group, alltoall_sized(group, in, in_sizes, out, out_sizes, CTI_BLOCKING));
}

int CTI_Ialltoallv(CTI_Group group, const void *in, const size_t in_sizes[], void *out, const size_t out_sizes[],
                   CTI_Request *request)
{
    return cti_return(__func__, group, alltoall_sized(group, in, in_sizes, out, out_sizes, request));
}

static int make_listed_side(CTI_Group group, const void *buf, const CTI_Part list[], side *made)
{
    *made = (side){.span = cti_span_bytes(buf, 0), .list = list};
    return cti_part_list_check(group, buf, list, &made->span.size);
}

static int alltoall_listed(CTI_Group group, const void *in, const CTI_Part in_list[], void *out,
                           const CTI_Part out_list[], CTI_Request *request)
{
    side from;
    side to;
    cti_task task;
    CTI_TRY(cti_call_enter(group, &group));
    if (in != CTI_IN_PLACE) CTI_TRY(make_listed_side(group, in, in_list, &from));
    CTI_TRY(make_listed_side(group, out, out_list, &to));
    CTI_TRY(begin_varying(&task, group, CTI_CALL_Alltoallv, request));
    return cti_task_end(&task, send_directly(&task, in == CTI_IN_PLACE ? NULL : &from, &to));
}

int CTI_Alltoallv_typed(CTI_Group group, const void *in, const CTI_Part in_parts[], void *out,
                        const CTI_Part out_parts[])
{
    return cti_return(__func__, group, alltoall_listed(group, in, in_parts, out, out_parts, CTI_BLOCKING));
}

int CTI_Ialltoallv_typed(CTI_Group group, const void *in, const CTI_Part in_parts[], void *out,
                         const CTI_Part out_parts[], CTI_Request *request)
{
    return cti_return(__func__, group, alltoall_listed(group, in, in_parts, out, out_parts, request));
}

static int send_into_new(cti_task *task, const cti_span *in, const size_t in_sizes[], void **out, size_t out_sizes[])
{
    const size_t bytes = (size_t)task->group->size * sizeof *in_sizes;
    const cti_span sent_sizes = cti_span_bytes(in_sizes, bytes);
    const cti_span received_sizes = cti_span_bytes(out_sizes, bytes);
    size_t total = 0;
    CTI_TRY(exchange_equal(task, &sent_sizes, &received_sizes));
    CTI_TRY(cti_sizes_sum(task->group->size, out_sizes, &total));
    CTI_TRY(cti_allocate_result(total, out));
    const cti_span room = cti_span_bytes(*out, total);
    return exchange_sized(task, in, in_sizes, &room, out_sizes);
}

static int alltoall_alloc(CTI_Group group, const void *in, const size_t in_sizes[], void **out, size_t out_sizes[])
{
    cti_span from;
    cti_task task;
    CTI_TRY(cti_call_enter(group, &group));
    CTI_TRY(cti_check_output(out ? out_sizes : NULL));
    if (in_sizes == out_sizes) return CTI_FAIL(CTI_ERR_ARGUMENT, "in_sizes and out_sizes are one buffer");
    CTI_TRY(make_sized_span(group, in, in_sizes, &from));
    CTI_TRY(begin_varying(&task, group, CTI_CALL_Alltoallv_alloc, CTI_BLOCKING));
    void *memory = NULL;
    const int status = send_into_new(&task, &from, in_sizes, &memory, out_sizes);
    return cti_task_end_alloc(&task, status, memory, 0, out, &(size_t){0});
}

int CTI_Alltoallv_alloc(CTI_Group group, const void *in, const size_t in_sizes[], void **out, size_t out_sizes[])
{
    return cti_return(__func__, group, alltoall_alloc(group, in, in_sizes, out, out_sizes));
}
