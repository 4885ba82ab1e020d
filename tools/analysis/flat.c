#include "tools/analysis/flat.h"

#include "cti/base/map.h"
#include "cti/classify.h"
#include "tools/cli/shared.h"

#include <stdlib.h>

CTI_Amount amount_from_reader(long double value)
{
    if (value >= 0x1p64L) return (CTI_Amount){.whole = UINT64_MAX};
    const uint64_t whole = (uint64_t)value;
    return (CTI_Amount){.whole = whole, .fraction = value == whole ? 0 : (uint64_t)((value - whole) * 0x1p64L)};
}

Cell cell_amount(CTI_Amount amount)
{
    if (amount.fraction) return cell_real(CTI_Amount_to_double(amount));
    return cell_integer((cti_int128)((cti_uint128)amount.high << 64 | amount.whole));
}

CTI_Class region_class(const CTI_Region *region)
{
    switch (region->role) {
    case CTI_ROLE_COMPUTATION: return CTI_CLASS_COMPUTATION;
    case CTI_ROLE_POINT_TO_POINT: return CTI_CLASS_POINT_TO_POINT;
    case CTI_ROLE_COLLECTIVE: return CTI_CLASS_COLLECTIVE;
    case CTI_ROLE_IO: return CTI_CLASS_IO;
    case CTI_ROLE_OTHER: return CTI_CLASS_OTHER;
    default: return CTI_Class_guess(region->name);
    }
}

static int learn_regions(Flat *flat)
{
    size_t count = 0;
    CTI_TRY(CTI_Reader_region_count(flat->input->reader, &count));
    while (flat->region_ids.count < count) {
        const CTI_Region *region = input_region(flat->input, flat->region_ids.count);
        size_t id = CTI_ABSENT;
        if (filter_keeps(&shared->filter, region->name))
            CTI_TRY(CTI_Profile_define_region(flat->profile, region->name, region_class(region), &id));
        CTI_TRY(CTI_ARRAY_PUSH(&flat->region_ids, id));
    }
    return CTI_SUCCESS;
}

static int add_location(size_t location, const CTI_Location_summary *summary, void *state)
{
    Flat *flat = state;
    CTI_TRY(learn_regions(flat));
    CTI_TRY(CTI_ARRAY_RESERVE(&flat->rows, summary->row_count));
    size_t kept = 0;
    for (size_t i = 0; i < summary->row_count; i++) {
        const CTI_Profile_row *row = &summary->rows[i];
        const size_t id = flat->region_ids.items[row->region];
        if (id == CTI_ABSENT) continue;
        flat->rows.items[kept++] = (CTI_Region_row){.region = id,
                                                    .calls = (uint64_t)row->calls,
                                                    .child_calls = (uint64_t)row->child_calls,
                                                    .inclusive = amount_from_reader(row->inclusive),
                                                    .exclusive = amount_from_reader(row->exclusive)};
    }
    return CTI_Profile_add(flat->profile, &(CTI_Profile_location){.id = location,
                                                                  .kind = input_location(flat->input, location)->kind,
                                                                  .regions = flat->rows.items,
                                                                  .region_count = kept});
}

Accumulator flat_accumulator(Flat *flat)
{
    return (Accumulator){CTI_READ_PROFILE, flat, NULL, add_location};
}

void flat_free(Flat *flat)
{
    free(flat->region_ids.items);
    free(flat->rows.items);
}

int flat_read(Input *input, bool streaming, CTI_Profile *profile)
{
    Flat flat = {.input = input};
    const Accumulator accumulator = flat_accumulator(&flat);
    int result = CTI_Profile_create(&(CTI_Profile_options){.streaming = streaming}, &flat.profile);
    if (result == CTI_SUCCESS) result = input_pass(input, &accumulator, 1);
    result = input_settle(input, result);
    flat_free(&flat);
    if (result == CTI_SUCCESS)
        *profile = flat.profile;
    else if (flat.profile)
        (void)CTI_Profile_free(&flat.profile);
    return result;
}

int flat_statistics(Input *input, const Accumulator *another, CTI_Statistics *statistics)
{
    Flat flat = {.input = input};
    const Accumulator accumulators[] = {flat_accumulator(&flat), another ? *another : (Accumulator){0}};
    int result = CTI_Profile_create(&(CTI_Profile_options){.streaming = true}, &flat.profile);
    if (result == CTI_SUCCESS) result = input_pass(input, accumulators, CTI_LENGTH(accumulators));
    flat_free(&flat);
    return flat_reduce(input, result, &flat.profile, statistics);
}

int flat_reduce(Input *input, int result, CTI_Profile *profile, CTI_Statistics *statistics)
{
    result = input_settle(input, result);
    if (result == CTI_SUCCESS) result = CTI_Statistics_reduce(*profile, CTI_GROUP_WORLD, 0, statistics);
    if (*profile) (void)CTI_Profile_free(profile);
    return result;
}
