/* Finds the longest single call of a region in a trace, in parallel under a launcher:  longest_call TRACE REGION */
#include <cti.h>
#include <cti/reader.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    CTI_Reader reader;
    const char *name;
    CTI_Uint64_loc longest;
} search;

static void check(int status)
{
    if (status == CTI_SUCCESS) return;
    (void)fprintf(stderr, "longest_call: %s\n", CTI_Error_message());
    exit(EXIT_FAILURE);
}

static int on_records(size_t location, const CTI_Record *records, size_t count, void *arg)
{
    search *self = arg;
    for (size_t i = 0; i < count; i++) {
        if (records[i].kind != CTI_RECORD_LEAVE || records[i].inclusive <= self->longest.value) continue;
        const CTI_Region *region = NULL;
        check(CTI_Reader_region(self->reader, records[i].region, &region));
        if (strcmp(region->name, self->name) == 0)
            self->longest = (CTI_Uint64_loc){records[i].inclusive, (int64_t)location};
    }
    return CTI_SUCCESS;
}

static void report(const search *self, const CTI_Faults *faults)
{
    const CTI_Input *input = NULL;
    const CTI_Location *location = NULL;
    for (size_t i = 0; i < faults->damage_count; i++) (void)fprintf(stderr, "damaged: %s\n", faults->damage[i]);
    if (self->longest.value == 0) {
        printf("%s never took any time\n", self->name);
        return;
    }
    check(CTI_Reader_input(self->reader, &input));
    check(CTI_Reader_location(self->reader, (size_t)self->longest.location, &location));
    printf("%s took %.3f ms on location %s\n", self->name,
           1e3 * (double)self->longest.value / (double)input->ticks_per_second, location->name);
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        (void)fputs("usage: longest_call TRACE REGION\n", stderr);
        return 2;
    }
    search self = {.name = argv[2]};
    const size_t *locations = NULL;
    size_t count = 0;
    check(CTI_Init(&argc, &argv));
    check(CTI_Reader_open(CTI_GROUP_WORLD, argv[1], CTI_DECODER_AUTO, &self.reader));
    check(CTI_Reader_share(self.reader, &locations, &count));

    int status = CTI_SUCCESS;
    for (size_t i = 0; i < count && status == CTI_SUCCESS; i++)
        status = CTI_Reader_read(self.reader, locations[i], CTI_READ_CALLS, on_records, &self, NULL);
    check(CTI_Agree(CTI_GROUP_WORLD, status));

    const CTI_Faults *faults = NULL;
    int rank = 0;
    check(CTI_Reader_faults(self.reader, &faults));
    check(CTI_Reduce(CTI_GROUP_WORLD, &self.longest, &self.longest, 1, CTI_UINT64_LOC, CTI_MAXLOC, 0));
    check(CTI_Group_rank(CTI_GROUP_WORLD, &rank));
    if (rank == 0) report(&self, faults);
    check(CTI_Reader_close(&self.reader));
    check(CTI_Finalize());
    return EXIT_SUCCESS;
}
