/* Info objects: keys with text values, in the order that they were first set. They need no MPI_Init. */
#include "bindings/mpi/core/info.h"

#include "bindings/mpi/core/error.h"
#include "cti/base/checked.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char key[MPI_MAX_INFO_KEY];
    char value[MPI_MAX_INFO_VAL + 1];
} Entry;

typedef struct {
    Object object;
    CTI_ARRAY(Entry) entries;
} Info;

DEFINE_FIND(find_existing_info, MPI_Info, Info, KIND_INFO)

static void destroy(Object *object)
{
    free(((Info *)object)->entries.items);
}

static int find_info(MPI_Info handle, Info **found)
{
    /* CTI's launchers pass no hints, so MPI_INFO_ENV is empty. */
    if (handle == MPI_INFO_ENV && !object_at(handle, KIND_INFO))
        CTI_TRY(object_create((Object){KIND_INFO, .handle = handle}, sizeof **found, found));
    return find_existing_info(handle, found);
}

int check_hints(MPI_Info info)
{
    Info *found = NULL;
    return info == MPI_INFO_NULL ? MPI_SUCCESS : find_info(info, &found);
}

static int create(const Entry entries[], size_t count, MPI_Info *info)
{
    Info *made = NULL;
    CTI_TRY(NEED(info));
    CTI_TRY(object_create((Object){KIND_INFO, .destroy = destroy}, sizeof *made, &made));
    int status = MPI_SUCCESS;
    for (size_t i = 0; i < count && status == MPI_SUCCESS; i++) status = CTI_ARRAY_PUSH(&made->entries, entries[i]);
    if (status == MPI_SUCCESS)
        *info = made->object.handle;
    else
        object_release(made);
    return status;
}

int PMPI_Info_create(MPI_Info *info)
{
    return OUTCOME(SELF, create(NULL, 0, info));
}

int PMPI_Info_create_env(int argc, char *argv[], MPI_Info *info)
{
    Entry command = {.key = "command"};
    const bool known = argc > 0 && argv;
    if (known) copy_text(argv[0], command.value, sizeof command.value);
    return OUTCOME(SELF, create(&command, known, info));
}

int PMPI_Abi_get_info(MPI_Info *info)
{
    Entry sizes[] = {{.key = "mpi_aint_size"}, {.key = "mpi_count_size"}, {.key = "mpi_offset_size"}};
    const size_t values[] = {sizeof(MPI_Aint), sizeof(MPI_Count), sizeof(MPI_Offset)};
    for (size_t i = 0; i < CTI_LENGTH(sizes); i++)
        (void)snprintf(sizes[i].value, sizeof sizes[i].value, "%zu", values[i]);
    return OUTCOME(SELF, create(sizes, CTI_LENGTH(sizes), info));
}

int PMPI_Info_dup(MPI_Info info, MPI_Info *newinfo)
{
    Info *found = NULL;
    STEP(SELF, find_info(info, &found));
    return OUTCOME(SELF, create(found->entries.items, found->entries.count, newinfo));
}

int PMPI_Info_free(MPI_Info *info)
{
    Info *found = NULL;
    STEP(SELF, NEED(info));
    STEP(SELF, find_info(*info, &found));
    STEP(SELF, object_free(found));
    *info = MPI_INFO_NULL;
    return MPI_SUCCESS;
}

/* *entry is NULL if the key is not set. */
static int look_up(MPI_Info handle, const char *key, Info **info, Entry **entry)
{
    CTI_TRY(find_info(handle, info));
    if (!key || !key[0] || strlen(key) >= MPI_MAX_INFO_KEY)
        return FAIL(MPI_ERR_INFO_KEY, "a key must have 1 to %d characters", MPI_MAX_INFO_KEY - 1);
    *entry = NULL;
    for (size_t i = 0; i < (*info)->entries.count; i++)
        if (strcmp((*info)->entries.items[i].key, key) == 0) *entry = &(*info)->entries.items[i];
    return MPI_SUCCESS;
}

bool has_hint(MPI_Info info, const char *key, const char *value)
{
    Info *found = NULL;
    Entry *entry = NULL;
    return look_up(info, key, &found, &entry) == MPI_SUCCESS && entry && strcmp(entry->value, value) == 0;
}

int PMPI_Info_set(MPI_Info info, const char *key, const char *value)
{
    Info *found = NULL;
    Entry *entry = NULL;
    STEP(SELF, look_up(info, key, &found, &entry));
    if (!value || strlen(value) > MPI_MAX_INFO_VAL)
        return OUTCOME(SELF,
                       FAIL(MPI_ERR_INFO_VALUE, "a value must be text of at most %d characters", MPI_MAX_INFO_VAL));
    if (!entry) {
        STEP(SELF, CTI_ARRAY_RESERVE(&found->entries, found->entries.count + 1));
        entry = &found->entries.items[found->entries.count++];
        copy_text(key, entry->key, sizeof entry->key);
    }
    copy_text(value, entry->value, sizeof entry->value);
    return MPI_SUCCESS;
}

int PMPI_Info_delete(MPI_Info info, const char *key)
{
    Info *found = NULL;
    Entry *entry = NULL;
    STEP(SELF, look_up(info, key, &found, &entry));
    if (!entry) return OUTCOME(SELF, FAIL(MPI_ERR_INFO_NOKEY, "the key \"%s\" is not set", key));
    const Entry *last = &found->entries.items[--found->entries.count];
    memmove(entry, entry + 1, (size_t)(last - entry) * sizeof *entry);
    return MPI_SUCCESS;
}

/* Copies what fits `room` bytes. *length is written only if the key is set. */
static int get(MPI_Info handle, const char *key, MPI_Count room, char *value, int *length, int *flag)
{
    Info *info = NULL;
    Entry *entry = NULL;
    CTI_TRY(look_up(handle, key, &info, &entry));
    CTI_TRY(NEED_ARRAY(value, room));
    CTI_TRY(give_int(entry != NULL, flag));
    if (!entry) return MPI_SUCCESS;
    if (room > 0) copy_text(entry->value, value, (size_t)room);
    return give_int((int)strlen(entry->value), length);
}

int PMPI_Info_get(MPI_Info info, const char *key, int valuelen, char *value, int *flag)
{
    return OUTCOME(SELF, get(info, key, (MPI_Count)valuelen + 1, value, &valuelen, flag));
}

int PMPI_Info_get_valuelen(MPI_Info info, const char *key, int *valuelen, int *flag)
{
    return OUTCOME(SELF, get(info, key, 0, NULL, valuelen, flag));
}

int PMPI_Info_get_string(MPI_Info info, const char *key, int *buflen, char *value, int *flag)
{
    STEP(SELF, NEED(buflen));
    STEP(SELF, get(info, key, *buflen, value, buflen, flag));
    if (*flag) ++*buflen;
    return MPI_SUCCESS;
}

int PMPI_Info_get_nkeys(MPI_Info info, int *nkeys)
{
    Info *found = NULL;
    STEP(SELF, find_info(info, &found));
    return OUTCOME(SELF, give_int((int)found->entries.count, nkeys));
}

int PMPI_Info_get_nthkey(MPI_Info info, int n, char *key)
{
    Info *found = NULL;
    STEP(SELF, find_info(info, &found));
    STEP(SELF, n >= 0 && (size_t)n < found->entries.count ? NEED(key) : FAIL(MPI_ERR_ARG, "there is no key %d", n));
    copy_text(found->entries.items[n].key, key, MPI_MAX_INFO_KEY);
    return MPI_SUCCESS;
}
