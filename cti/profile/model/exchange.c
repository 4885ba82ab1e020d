#include "cti/profile/model/exchange.h"

#include "cti/collective.h"
#include "cti/reduce.h"

#include <stdlib.h>
#include <string.h>

int cti_exchange_open(const char *call, CTI_Group group, int root, int status, cti_exchange *exchange)
{
    int rank = 0;
    int size = 0;
    *exchange = (cti_exchange){.group = group};
    CTI_TRY(CTI_Group_rank(group, &rank));
    CTI_TRY(CTI_Group_size(group, &size));
    if (root < CTI_ALL_RANKS || root >= size)
        status = CTI_FAIL(CTI_ERR_ARGUMENT, "root %d is outside a group of %d", root, size);
    if (status != CTI_SUCCESS) (void)CTI_Error_set(status, "%s on rank %d: %s", call, rank, CTI_Error_message());
    const int leader = root == CTI_ALL_RANKS ? 0 : root;
    *exchange =
        (cti_exchange){.group = group, .leader = leader, .leads = rank == leader, .to_all = root == CTI_ALL_RANKS};
    return status;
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

/* A part ends with its rank's status. After a failure it holds the error's text. */
static int end_part(int status, cti_writer *writer, cti_blob *part)
{
    if (status == CTI_SUCCESS) status = writer->status;
    if (status != CTI_SUCCESS) {
        writer->bytes.count = 0;
        writer->status = CTI_SUCCESS;
        cti_write_string(writer, CTI_Error_message());
    }
    cti_write(writer, &status, sizeof status);
    const int ended = finish(CTI_SUCCESS, writer, part);
    return status == CTI_SUCCESS ? ended : status;
}

/* A rank that had no memory even for the text sends nothing. */
static int open_part(const char *part, size_t size, cti_cursor *cursor)
{
    int status = CTI_SUCCESS;
    if (size < sizeof status) return CTI_OUT_OF_MEMORY();
    *cursor = (cti_cursor){.next = part, .left = size - sizeof status};
    memcpy(&status, part + cursor->left, sizeof status);
    return status == CTI_SUCCESS ? status : CTI_FAIL(status, "%s", part);
}

static int merge_blobs(const void *lower, size_t lower_size, const void *upper, size_t upper_size, void *arg,
                       void **merged, size_t *merged_size)
{
    const merger *how = arg;
    cti_cursor from_lower = {0};
    cti_cursor from_upper = {0};
    CTI_TRY(open_part(lower, lower_size, &from_lower));
    CTI_TRY(open_part(upper, upper_size, &from_upper));
    cti_writer writer = {0};
    cti_blob blob = {0};
    CTI_TRY(CTI_ARRAY_RESERVE(&writer.bytes, lower_size + upper_size));
    const int status = how->merge(&from_lower, &from_upper, how->arg, &writer);
    cti_write(&writer, &status, sizeof status);
    CTI_TRY(finish(status, &writer, &blob));
    *merged = blob.data;
    *merged_size = blob.size;
    return CTI_SUCCESS;
}

int cti_exchange_collect(const cti_exchange *exchange, int status, cti_writer *mine, cti_merge *merge, void *arg,
                         cti_blob *whole)
{
    cti_blob part = {0};
    cti_blob result = {0};
    merger how = {merge, arg};
    status = end_part(status, mine, &part);
    const int reduced = CTI_Reduce_blobs(exchange->group, part.data, part.size, merge_blobs, &how, exchange->leader,
                                         &result.data, &result.size);
    free(part.data);
    if (reduced != CTI_SUCCESS) return reduced;
    if (status != CTI_SUCCESS || !exchange->leads) {
        free(result.data);
        return status;
    }
    *whole = (cti_blob){result.data, result.size - sizeof status};
    return CTI_SUCCESS;
}

int cti_exchange_reduce(const cti_exchange *exchange, int status, cti_writer *mine, cti_merge *merge, void *arg,
                        cti_blob *whole)
{
    cti_blob result = {0};
    status = CTI_Agree(exchange->group, cti_exchange_collect(exchange, status, mine, merge, arg, &result));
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
