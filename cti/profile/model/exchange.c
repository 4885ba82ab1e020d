#include "cti/profile/model/exchange.h"

#include "cti/collective.h"
#include "cti/reduce.h"

#include <stdlib.h>

int cti_exchange_agree(const char *call, CTI_Group group, int root, int status, cti_exchange *exchange)
{
    int rank = 0;
    int size = 0;
    CTI_TRY(CTI_Group_rank(group, &rank));
    CTI_TRY(CTI_Group_size(group, &size));
    if (root < CTI_ALL_RANKS || root >= size)
        status = CTI_FAIL(CTI_ERR_ARGUMENT, "root %d is outside a group of %d", root, size);
    if (status != CTI_SUCCESS) (void)CTI_Error_set(status, "%s on rank %d: %s", call, rank, CTI_Error_message());
    const int leader = root == CTI_ALL_RANKS ? 0 : root;
    *exchange =
        (cti_exchange){.group = group, .leader = leader, .leads = rank == leader, .to_all = root == CTI_ALL_RANKS};
    return CTI_Agree(group, status);
}

int cti_concatenate(cti_cursor *lower, cti_cursor *upper, void *arg, cti_writer *merged)
{
    (void)arg;
    cti_write(merged, lower->next, lower->left);
    cti_write(merged, upper->next, upper->left);
    return CTI_SUCCESS;
}

/* Hands over the writer's bytes, or frees them after a failure. */
static int finish(int status, cti_writer *writer, cti_blob *blob)
{
    if (status == CTI_SUCCESS) status = writer->status;
    if (status == CTI_SUCCESS)
        *blob = cti_blob_of(writer);
    else
        free(writer->bytes.items);
    *writer = (cti_writer){0};
    return status;
}

typedef struct {
    cti_merge *merge;
    void *arg;
} merger;

static int merge_blobs(const void *lower, size_t lower_size, const void *upper, size_t upper_size, void *arg,
                       void **merged, size_t *merged_size)
{
    const merger *how = arg;
    cti_cursor from_lower = {.next = lower, .left = lower_size};
    cti_cursor from_upper = {.next = upper, .left = upper_size};
    cti_writer writer = {0};
    cti_blob blob = {0};
    CTI_TRY(CTI_ARRAY_RESERVE(&writer.bytes, lower_size + upper_size + 1));
    CTI_TRY(finish(how->merge(&from_lower, &from_upper, how->arg, &writer), &writer, &blob));
    *merged = blob.data;
    *merged_size = blob.size;
    return CTI_SUCCESS;
}

int cti_exchange_reduce(const cti_exchange *exchange, int status, cti_writer *mine, cti_merge *merge, void *arg,
                        cti_blob *whole)
{
    cti_blob part = {0};
    cti_blob result = {0};
    merger how = {merge, arg};
    status = CTI_Agree(exchange->group, finish(status, mine, &part));
    if (status == CTI_SUCCESS)
        status = CTI_Agree(exchange->group, CTI_Reduce_blobs(exchange->group, part.data, part.size, merge_blobs, &how,
                                                             exchange->leader, &result.data, &result.size));
    free(part.data);
    if (status == CTI_SUCCESS)
        *whole = result;
    else
        free(result.data);
    return status;
}

int cti_exchange_share(const cti_exchange *exchange, int status, cti_writer *leaders, cti_blob *copy)
{
    cti_blob original = {0};
    status = CTI_Agree(exchange->group, finish(status, leaders, &original));
    if (status == CTI_SUCCESS)
        status =
            CTI_Bcast_alloc(exchange->group, original.data, original.size, exchange->leader, &copy->data, &copy->size);
    free(original.data);
    return status;
}

int cti_exchange_deliver(const cti_exchange *exchange, int status, cti_writer *leaders, cti_decode *decode,
                         void *result)
{
    cti_blob encoded = {0};
    status =
        exchange->to_all ? cti_exchange_share(exchange, status, leaders, &encoded) : finish(status, leaders, &encoded);
    if (status == CTI_SUCCESS && (exchange->to_all || exchange->leads))
        status = decode(encoded, result);
    else
        free(encoded.data);
    return CTI_Agree(exchange->group, status);
}
