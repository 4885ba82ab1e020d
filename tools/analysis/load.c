#include "tools/analysis/load.h"

#include "cti/collective.h"
#include "cti/reduce.h"
#include "tools/analysis/flat.h"

#include <stdlib.h>

/* `added` is of later locations than `sum`. */
static void add_load(KindLoad *sum, const KindLoad *added)
{
    if (!sum->locations || CTI_Amount_compare(added->most_computation.time, sum->most_computation.time) > 0)
        sum->most_computation = added->most_computation;
    if (added->communicating &&
        (!sum->communicating || CTI_Amount_compare(added->least_communication.time, sum->least_communication.time) < 0))
        sum->least_communication = added->least_communication;
    sum->communicating += added->communicating;
    sum->locations += added->locations;
    for (size_t i = 0; i < CTI_CLASS_COUNT; i++) sum->time[i] = CTI_Amount_add(sum->time[i], added->time[i]);
}

static int learn_classes(Load *load)
{
    size_t count = 0;
    CTI_TRY(CTI_Reader_region_count(load->input->reader, &count));
    while (load->classes.count < count) {
        const CTI_Class time_class = region_class(input_region(load->input, load->classes.count));
        CTI_TRY(CTI_ARRAY_PUSH(&load->classes, time_class));
    }
    return CTI_SUCCESS;
}

static int add_location(size_t location, const CTI_Location_summary *summary, void *state)
{
    Load *load = state;
    if (!summary->row_count) return CTI_SUCCESS;
    CTI_TRY(learn_classes(load));
    long double time[CTI_CLASS_COUNT] = {0};
    for (size_t i = 0; i < summary->row_count; i++)
        time[load->classes.items[summary->rows[i].region]] += summary->rows[i].exclusive;

    const long double communication = time[CTI_CLASS_POINT_TO_POINT] + time[CTI_CLASS_COLLECTIVE];
    KindLoad own = {.locations = 1, .communicating = communication > 0};
    for (size_t i = 0; i < CTI_CLASS_COUNT; i++) own.time[i] = amount_from_reader(time[i]);
    own.most_computation = (LoadExtreme){own.time[CTI_CLASS_COMPUTATION], location};
    own.least_communication = (LoadExtreme){amount_from_reader(communication), location};
    add_load(&load->kinds[input_location(load->input, location)->kind], &own);
    return CTI_SUCCESS;
}

Accumulator load_accumulator(Load *load)
{
    return (Accumulator){CTI_READ_PROFILE, load, NULL, add_location};
}

static void combine(void *lower, const void *upper, size_t count, void *arg)
{
    (void)arg;
    for (size_t i = 0; i < count; i++) add_load((KindLoad *)lower + i, (const KindLoad *)upper + i);
}

int load_merge(Load *load)
{
    CTI_Type type = CTI_TYPE_NULL;
    CTI_Op op = CTI_OP_NULL;
    int result = CTI_Type_contiguous(sizeof(KindLoad) / sizeof(uint64_t), CTI_UINT64, &type);
    if (result == CTI_SUCCESS) result = CTI_Op_create(combine, NULL, &op);
    result = CTI_Agree(CTI_GROUP_WORLD, result);
    if (result == CTI_SUCCESS)
        result = CTI_Reduce(CTI_GROUP_WORLD, load->kinds, load->kinds, CTI_LOCATION_KIND_COUNT, type, op, 0);
    if (op) (void)CTI_Op_free(&op);
    if (type) (void)CTI_Type_free(&type);
    return result;
}

void load_free(Load *load)
{
    free(load->classes.items);
}

double load_of_class(const Load *load, CTI_Class time_class)
{
    double sum = 0;
    for (size_t i = 0; i < CTI_LOCATION_KIND_COUNT; i++) sum += CTI_Amount_to_double(load->kinds[i].time[time_class]);
    return sum;
}

double load_total(const Load *load)
{
    double sum = 0;
    for (CTI_Class time_class = 0; time_class < CTI_CLASS_COUNT; time_class++) sum += load_of_class(load, time_class);
    return sum;
}
