/* Noting repairs and damage by location, and pooling them over ranks. */
#include "readers/core/reader.h"

#include "cti/base/bytes.h"
#include "cti/collective.h"
#include "cti/reduce.h"

#include <stdlib.h>

int cti_reader_note_damage(CTI_Reader reader, size_t location, int status, const char **damage)
{
    if (status != CTI_ERR_FORMAT && status != CTI_ERR_SYSTEM) return status;
    CTI_TRY(cti_catalog_keep(&reader->catalog, damage, "%s", CTI_Error_message()));
    reader->faults_by_location[location].damage = *damage;
    return CTI_SUCCESS;
}

static uint64_t total(const cti_repairs *repairs)
{
    return repairs->skipped_leaves + repairs->stray_leaves + repairs->open_at_end + repairs->backward_times +
           repairs->invalid_values;
}

/* A location may be read several times. The read with the most repairs is kept. */
void cti_reader_note_repairs(CTI_Reader reader, size_t location, const cti_repairs *repairs)
{
    cti_repairs *noted = &reader->faults_by_location[location].repairs;
    if (total(repairs) > total(noted)) *noted = *repairs;
}

static void pack(const struct CTI_Reader_s *reader, cti_writer *writer)
{
    for (size_t i = 0; i < reader->catalog.locations.count; i++) {
        const cti_location_faults *faults = &reader->faults_by_location[i];
        if (!faults->damage && total(&faults->repairs) == 0) continue;
        cti_write_u64(writer, i);
        cti_write(writer, &faults->repairs, sizeof faults->repairs);
        cti_write_string(writer, faults->damage ? faults->damage : "");
    }
}

static int unpack(CTI_Reader reader, cti_cursor cursor)
{
    while (cursor.left > 0) {
        const size_t location = cti_read_u64(&cursor);
        cti_repairs repairs;
        cti_read(&cursor, &repairs, sizeof repairs);
        const char *damage = cti_read_string(&cursor);
        cti_reader_note_repairs(reader, location, &repairs);
        if (*damage)
            CTI_TRY(cti_catalog_keep(&reader->catalog, &reader->faults_by_location[location].damage, "%s", damage));
    }
    return CTI_SUCCESS;
}

static int add_up(CTI_Reader reader)
{
    CTI_Faults sum = {0};
    cti_map listed = {0}; /* locations may share a file, and equal texts are kept once */
    int status = CTI_SUCCESS;
    reader->damage.count = 0;
    for (size_t i = 0; i < reader->catalog.locations.count && status == CTI_SUCCESS; i++) {
        const cti_location_faults *faults = &reader->faults_by_location[i];
        sum.skipped_leaves += faults->repairs.skipped_leaves;
        sum.stray_leaves += faults->repairs.stray_leaves;
        sum.open_at_end += faults->repairs.open_at_end;
        sum.backward_times += faults->repairs.backward_times;
        sum.invalid_values += faults->repairs.invalid_values;
        sum.repaired_locations += total(&faults->repairs) > 0;
        if (!faults->damage || cti_map_get(&listed, (uintptr_t)faults->damage) != CTI_ABSENT) continue;
        status = cti_map_put(&listed, (uintptr_t)faults->damage, i);
        if (status == CTI_SUCCESS) status = CTI_ARRAY_PUSH(&reader->damage, faults->damage);
    }
    cti_map_free(&listed);
    sum.damage = reader->damage.items;
    sum.damage_count = reader->damage.count;
    reader->faults = sum;
    return status;
}

static int pool(CTI_Reader reader)
{
    cti_writer mine = {0};
    void *all = NULL;
    size_t size = 0;
    pack(reader, &mine);
    int status = CTI_Agree(reader->group, mine.status);
    if (status == CTI_SUCCESS)
        status = CTI_Allgatherv_alloc(reader->group, mine.bytes.items, mine.bytes.count, &all, &size);
    if (status == CTI_SUCCESS) status = unpack(reader, (cti_cursor){.next = all, .left = size});
    if (status == CTI_SUCCESS) status = add_up(reader);
    free(all);
    free(mine.bytes.items);
    return CTI_Agree(reader->group, status);
}

int CTI_Reader_faults(CTI_Reader reader, const CTI_Faults **faults)
{
    CTI_READER_REQUIRE(reader && faults);
    int read_something = reader->read_something;
    CTI_TRY(CTI_Allreduce(reader->group, &read_something, &read_something, 1, CTI_INT, CTI_MAX));
    CTI_TRY(pool(reader));
    if (!read_something && reader->damage.count > 0)
        return CTI_FAIL(CTI_ERR_FORMAT, "nothing could be read: %s%s", reader->damage.items[0],
                        reader->damage.count > 1 ? ", and the other files are damaged too" : "");
    *faults = &reader->faults;
    return CTI_SUCCESS;
}
