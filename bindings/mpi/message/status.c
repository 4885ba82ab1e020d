#include "bindings/mpi/message/status.h"

#include "bindings/mpi/type/datatype.h"

#include <limits.h>

static int read_size(const MPI_Status *status, MPI_Datatype handle, Datatype **datatype, size_t *size)
{
    CTI_TRY(NEED(status));
    memcpy(size, &status->MPI_internal[STATUS_SIZE], sizeof *size);
    return find_datatype(handle, datatype);
}

static int give_count(MPI_Count count, int *output)
{
    return give_int(count <= INT_MAX ? (int)count : MPI_UNDEFINED, output);
}

int PMPI_Get_count(const MPI_Status *status, MPI_Datatype datatype, int *count)
{
    Datatype *item = NULL;
    size_t size = 0;
    STEP(SELF, read_size(status, datatype, &item, &size));
    if (size == 0) return OUTCOME(SELF, give_int(0, count));
    const bool whole = item->size > 0 && size % item->size == 0;
    return OUTCOME(SELF, give_count(whole ? (MPI_Count)(size / item->size) : MPI_UNDEFINED, count));
}

/* A stretch at the start of a run of items, in both measures. */
typedef struct {
    size_t bytes, elements;
} Stretch;

/* Takes as many basic values from a run of items as the limit allows, in both its measures, and lowers it by them. */
static void take(const Datatype *datatype, size_t items, Stretch *limit)
{
    if (datatype->size == 0) return;
    const size_t whole =
        cti_size_min(items, cti_size_min(limit->bytes / datatype->size, limit->elements / datatype->elements));
    limit->bytes -= whole * datatype->size;
    limit->elements -= whole * datatype->elements;
    if (whole == items) return;

    if (datatype->combiner == MPI_COMBINER_STRUCT) {
        for (size_t i = 0; i < datatype->items.count; i++) {
            const Datatype *member = datatype->items.items[i];
            const size_t length = (size_t)datatype->integers.items[1 + i];
            const size_t before = limit->bytes;
            take(member, length, limit);
            if (before - limit->bytes < length * member->size) break;
        }
    } else if (datatype->combiner != MPI_COMBINER_NAMED) {
        take(datatype->items.items[0], SIZE_MAX, limit);
    } else if (datatype->value_size && limit->bytes >= datatype->value_size && limit->elements > 0) {
        limit->bytes -= datatype->value_size;
        limit->elements--;
    }
}

static int count_elements(const MPI_Status *status, MPI_Datatype handle, MPI_Count *count)
{
    Datatype *datatype = NULL;
    Stretch left = {.elements = SIZE_MAX};
    CTI_TRY(read_size(status, handle, &datatype, &left.bytes));
    CTI_TRY(NEED(count));
    take(datatype, SIZE_MAX, &left);
    *count = left.bytes == 0 ? (MPI_Count)(SIZE_MAX - left.elements) : MPI_UNDEFINED;
    return MPI_SUCCESS;
}

int PMPI_Get_elements(const MPI_Status *status, MPI_Datatype datatype, int *count)
{
    MPI_Count elements = 0;
    STEP(SELF, count_elements(status, datatype, &elements));
    return OUTCOME(SELF, give_count(elements, count));
}

int PMPI_Get_elements_x(const MPI_Status *status, MPI_Datatype datatype, MPI_Count *count)
{
    return OUTCOME(SELF, count_elements(status, datatype, count));
}

static int set_elements(MPI_Status *status, MPI_Datatype handle, MPI_Count count)
{
    Datatype *datatype = NULL;
    CTI_TRY(NEED(status));
    CTI_TRY(find_datatype(handle, &datatype));
    CTI_TRY(check_count(count));
    Stretch left = {SIZE_MAX, (size_t)count};
    take(datatype, SIZE_MAX, &left);
    const size_t size = SIZE_MAX - left.bytes;
    memcpy(&status->MPI_internal[STATUS_SIZE], &size, sizeof size);
    return MPI_SUCCESS;
}

int PMPI_Status_set_elements(MPI_Status *status, MPI_Datatype datatype, int count)
{
    return OUTCOME(SELF, set_elements(status, datatype, count));
}

int PMPI_Status_set_elements_x(MPI_Status *status, MPI_Datatype datatype, MPI_Count count)
{
    return OUTCOME(SELF, set_elements(status, datatype, count));
}

#define DEFINE_ACCESSORS(getter, setter, field)               \
    int getter(const MPI_Status *status, int *value)          \
    {                                                         \
        STEP(SELF, NEED(status));                             \
        return OUTCOME(SELF, give_int(status->field, value)); \
    }                                                         \
    int setter(MPI_Status *status, int value)                 \
    {                                                         \
        STEP(SELF, NEED(status));                             \
        status->field = value;                                \
        return MPI_SUCCESS;                                   \
    }

DEFINE_ACCESSORS(PMPI_Status_get_source, PMPI_Status_set_source, MPI_SOURCE)
DEFINE_ACCESSORS(PMPI_Status_get_tag, PMPI_Status_set_tag, MPI_TAG)
DEFINE_ACCESSORS(PMPI_Status_get_error, PMPI_Status_set_error, MPI_ERROR)
DEFINE_ACCESSORS(PMPI_Test_cancelled, PMPI_Status_set_cancelled, MPI_internal[STATUS_CANCELLED])
