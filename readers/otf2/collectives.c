/* OTF2's collective callbacks on CTI groups. */
#include "otf2-cti.h"

#include "cti/collective.h"

#include <stdlib.h>

struct OTF2_CollectiveContext {
    CTI_Group group;
};

/* What one reader or archive holds. Its groups are private copies, so OTF2's traffic never meets the caller's. */
typedef struct {
    OTF2_CollectiveCallbacks callbacks;
    OTF2_CollectiveContext global, local;
} binding;

static OTF2_CallbackCode callback_code(int status)
{
    return status == CTI_SUCCESS ? OTF2_CALLBACK_SUCCESS : OTF2_CALLBACK_ERROR;
}

/* OTF2 passes only its integer and floating-point types. */
static size_t size_of(uint32_t count, OTF2_Type type)
{
    switch (type) {
    case OTF2_TYPE_UINT8:
    case OTF2_TYPE_INT8: return count;
    case OTF2_TYPE_UINT16:
    case OTF2_TYPE_INT16: return count * sizeof(uint16_t);
    case OTF2_TYPE_UINT32:
    case OTF2_TYPE_INT32:
    case OTF2_TYPE_FLOAT: return count * sizeof(uint32_t);
    default: return count * sizeof(uint64_t);
    }
}

static OTF2_CallbackCode query(int (*ask)(CTI_Group, int *), const OTF2_CollectiveContext *context, uint32_t *answer)
{
    int value = 0;
    const int status = ask(context->group, &value);
    *answer = (uint32_t)value;
    return callback_code(status);
}

/* libotf2 dictates the callbacks' parameters. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

static OTF2_CallbackCode get_size(void *data, OTF2_CollectiveContext *context, uint32_t *size)
{
    return query(CTI_Group_size, context, size);
}

static OTF2_CallbackCode get_rank(void *data, OTF2_CollectiveContext *context, uint32_t *rank)
{
    return query(CTI_Group_rank, context, rank);
}

static OTF2_CallbackCode create_local(void *data, OTF2_CollectiveContext **local, OTF2_CollectiveContext *global,
                                      uint32_t global_rank, uint32_t global_size, uint32_t local_rank,
                                      uint32_t local_size, uint32_t file, uint32_t file_count)
{
    OTF2_CollectiveContext *made = malloc(sizeof *made);
    int status = CTI_Agree(global->group, made ? CTI_SUCCESS : CTI_Error_set(CTI_ERR_MEMORY, "out of memory"));
    if (status == CTI_SUCCESS && made)
        status = CTI_Group_split(global->group, (int)file, (int)local_rank, &made->group);
    if (status == CTI_SUCCESS)
        *local = made;
    else
        free(made);
    return callback_code(status);
}

static OTF2_CallbackCode free_local(void *data, OTF2_CollectiveContext *local)
{
    const int status = CTI_Group_free(&local->group);
    free(local);
    return callback_code(status);
}

static OTF2_CallbackCode barrier(void *data, OTF2_CollectiveContext *context)
{
    return callback_code(CTI_Barrier(context->group));
}

static OTF2_CallbackCode bcast(void *data, OTF2_CollectiveContext *context, void *buffer, uint32_t count,
                               OTF2_Type type, uint32_t root)
{
    return callback_code(CTI_Bcast(context->group, buffer, size_of(count, type), (int)root));
}

static OTF2_CallbackCode gather(void *data, OTF2_CollectiveContext *context, const void *in, void *out, uint32_t count,
                                OTF2_Type type, uint32_t root)
{
    return callback_code(CTI_Gather(context->group, in, out, size_of(count, type), (int)root));
}

static OTF2_CallbackCode gatherv(void *data, OTF2_CollectiveContext *context, const void *in, uint32_t count, void *out,
                                 const uint32_t *counts, OTF2_Type type, uint32_t root)
{
    return callback_code(CTI_Gatherv(context->group, in, out, size_of(count, type), (int)root));
}

static OTF2_CallbackCode scatter(void *data, OTF2_CollectiveContext *context, const void *in, void *out, uint32_t count,
                                 OTF2_Type type, uint32_t root)
{
    return callback_code(CTI_Scatter(context->group, in, out, size_of(count, type), (int)root));
}

static OTF2_CallbackCode scatterv(void *data, OTF2_CollectiveContext *context, const void *in, const uint32_t *counts,
                                  void *out, uint32_t count, OTF2_Type type, uint32_t root)
{
    return callback_code(CTI_Scatterv(context->group, in, out, size_of(count, type), (int)root));
}

static void release(void *data, OTF2_CollectiveContext *global, OTF2_CollectiveContext *local)
{
    binding *self = data;
    if (self->local.group) (void)CTI_Group_free(&self->local.group);
    if (self->global.group) (void)CTI_Group_free(&self->global.group);
    free(self);
}

/* NOLINTEND(misc-unused-parameters) */

static OTF2_ErrorCode refuse(const char *call, const char *cause)
{
    (void)CTI_Error_set(CTI_ERR_ARGUMENT, "%s: %s", call, cause);
    return OTF2_ERROR_INVALID_ARGUMENT;
}

static OTF2_ErrorCode release_and_fail(binding *self, int status)
{
    release(self, NULL, NULL);
    if (status == CTI_ERR_MEMORY) return OTF2_ERROR_MEM_ALLOC_FAILED;
    return status == CTI_ERR_ARGUMENT ? OTF2_ERROR_INVALID_ARGUMENT : OTF2_ERROR_COLLECTIVE_CALLBACK;
}

static OTF2_ErrorCode bind_to(CTI_Group global, binding **made)
{
    binding *self = malloc(sizeof *self);
    if (!self) return OTF2_ERROR_MEM_ALLOC_FAILED;
    *self = (binding){.callbacks = {.otf2_release = release,
                                    .otf2_get_size = get_size,
                                    .otf2_get_rank = get_rank,
                                    .otf2_barrier = barrier,
                                    .otf2_bcast = bcast,
                                    .otf2_gather = gather,
                                    .otf2_gatherv = gatherv,
                                    .otf2_scatter = scatter,
                                    .otf2_scatterv = scatterv}};
    const int status = CTI_Group_dup(global, &self->global.group);
    if (status != CTI_SUCCESS) return release_and_fail(self, status);
    *made = self;
    return OTF2_SUCCESS;
}

/* OTF2 keeps the callbacks, and releases them when it closes, even if setting them failed in its file system part.
 * It keeps nothing when it refuses the call itself. */
static OTF2_ErrorCode release_if_refused(binding *self, OTF2_ErrorCode code)
{
    if (code == OTF2_ERROR_INVALID_CALL || code == OTF2_ERROR_INVALID_ARGUMENT) release(self, NULL, NULL);
    return code;
}

static OTF2_ErrorCode set_on_archive(OTF2_Archive *archive, binding *self, int local_status)
{
    if (local_status != CTI_SUCCESS) return release_and_fail(self, local_status);
    return release_if_refused(self, OTF2_Archive_SetCollectiveCallbacks(archive, &self->callbacks, self, &self->global,
                                                                        self->local.group ? &self->local : NULL));
}

OTF2_ErrorCode OTF2_CTI_Reader_SetCollectiveCallbacks(OTF2_Reader *reader, CTI_Group global, bool allow_local_group)
{
    if (!reader) return refuse(__func__, "the reader is null");
    binding *self = NULL;
    const OTF2_ErrorCode code = bind_to(global, &self);
    if (code != OTF2_SUCCESS) return code;
    if (allow_local_group) {
        self->callbacks.otf2_create_local_comm = create_local;
        self->callbacks.otf2_free_local_comm = free_local;
    }
    return release_if_refused(self,
                              OTF2_Reader_SetCollectiveCallbacks(reader, &self->callbacks, self, &self->global, NULL));
}

OTF2_ErrorCode OTF2_CTI_Archive_SetCollectiveCallbacks(OTF2_Archive *archive, CTI_Group global, CTI_Group local)
{
    if (!archive) return refuse(__func__, "the archive is null");
    binding *self = NULL;
    const OTF2_ErrorCode code = bind_to(global, &self);
    if (code != OTF2_SUCCESS) return code;
    return set_on_archive(archive, self, local ? CTI_Group_dup(local, &self->local.group) : CTI_SUCCESS);
}

/* Runs of ranks, of sizes that differ by one at most, share a file. */
static int split_by_file(binding *self, uint32_t file_count)
{
    int rank = 0;
    int size = 1;
    (void)CTI_Group_rank(self->global.group, &rank);
    (void)CTI_Group_size(self->global.group, &size);
    const int64_t files = file_count < (uint32_t)size ? (int64_t)file_count : size;
    return CTI_Group_split(self->global.group, (int)(rank * files / size), rank, &self->local.group);
}

OTF2_ErrorCode OTF2_CTI_Archive_SetCollectiveCallbacksSplit(OTF2_Archive *archive, CTI_Group global,
                                                            uint32_t number_of_files)
{
    if (!archive) return refuse(__func__, "the archive is null");
    if (number_of_files == 0) return refuse(__func__, "the number of files is 0");
    binding *self = NULL;
    const OTF2_ErrorCode code = bind_to(global, &self);
    if (code != OTF2_SUCCESS) return code;
    return set_on_archive(archive, self, split_by_file(self, number_of_files));
}
