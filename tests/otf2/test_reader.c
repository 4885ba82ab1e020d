/* The reader's calls: finding the input, describing it, selecting, merging and refusing. */
#include "tests/otf2/described.h"

#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

TestSuite(reader, .init = start_cti, .fini = end_cti);

static int try_open(const char *path)
{
    CTI_Reader reader = CTI_READER_NULL;
    const int status = CTI_Reader_open(CTI_GROUP_WORLD, path, CTI_DECODER_AUTO, &reader);
    return status == CTI_SUCCESS ? CTI_Reader_close(&reader) : status;
}

Test(reader, any_part_of_an_archive_finds_its_anchor)
{
    const char *folder = generated((trace_shape){1, 10});
    file_write_text(text_format("%s/._traces.otf2", folder), "from a Mac");
    file_write_text(text_format("%s/folder.otf2/notes", folder), "unrelated");
    const char *const *parts =
        LIST("", "/", "/traces.otf2", "/traces.def", "/traces", "/traces/", "/traces/0.evt", "/traces/0.def");
    for (; *parts; parts++) ok(try_open(text_format("%s%s", folder, *parts)));

    file_write_text(text_format("%s/other.otf2", folder), "");
    assert_fails(try_open(folder), CTI_ERR_ARGUMENT, "name one of: other.otf2, traces.otf2");
    assert_fails(try_open(scratch_folder()), CTI_ERR_NOT_FOUND, "Looked for an OTF2 anchor");
    assert_fails(try_open(scratch_path("absent")), CTI_ERR_SYSTEM, "absent: No such file");
}

Test(reader, describes_the_input)
{
    CTI_Reader reader = open_reader(generated((trace_shape){12, 10, .counters = true, .with_gpus = true}), 0);
    const CTI_Input *input = NULL;
    const CTI_Location *location = NULL;
    const CTI_Region *region = NULL;
    const CTI_Metric *metric = NULL;
    size_t regions = 0;
    ok(CTI_Reader_input(reader, &input));
    ok(CTI_Reader_location(reader, 11, &location));
    ok(CTI_Reader_region(reader, 2, &region));
    ok(CTI_Reader_region_count(reader, &regions));
    ok(CTI_Reader_metric(reader, 2, &metric));
    assert_same_text(text_format("%s by %s, %zu locations, %zu regions, %zu metrics up to %s", input->format,
                                 input->producer, input->location_count, regions, input->metric_count, metric->name),
                     "otf2 by CTI's tests, 12 locations, 499 regions, 3 metrics up to misses");
    assert_same_text(text_format("%s is %s of rank %d; %s is %s", location->name,
                                 CTI_Location_kind_name(location->kind), location->rank, region->name,
                                 region->paradigm),
                     "11 is gpu of rank 11; f2 is mpi");
    cr_assert(region->role == CTI_ROLE_COLLECTIVE && input->ticks_per_second == 1000000000 && input->end > 1000);
    ok(CTI_Reader_close(&reader));
    cr_assert_null(reader);
}

Test(reader, numbers_threads_and_gpus_within_their_process)
{
    CTI_Reader reader = open_reader(described((description){LIST("0:", "0g:", "1:", "0:", "1g:", "0g:")}), 0);
    const char *text = "";
    const CTI_Location *location = NULL;
    for (size_t i = 0; CTI_Reader_location(reader, i, &location) == CTI_SUCCESS; i++)
        text = text_format("%s%d/%s%u ", text, location->rank, CTI_Location_kind_name(location->kind),
                           location->number_in_process);
    assert_same_text(text, "0/cpu0 0/gpu0 1/cpu0 0/cpu1 1/gpu0 0/gpu1 ");
    ok(CTI_Reader_close(&reader));
}

Test(reader, a_barrier_of_a_device_api_is_a_wait_for_the_device)
{
    CTI_Reader reader = open_reader(described((description){LIST("0:")}), 0);
    const CTI_Region *regions[3];
    for (size_t i = 0; i < 3; i++) ok(CTI_Reader_region(reader, 7 + i, &regions[i]));
    cr_assert(regions[0]->time_class == CTI_CLASS_BY_NAME && regions[0]->role == CTI_ROLE_UNKNOWN);
    cr_assert(regions[1]->time_class == CTI_CLASS_COLLECTIVE && regions[1]->role == CTI_ROLE_COLLECTIVE);
    cr_assert(regions[2]->time_class == CTI_CLASS_DEVICE_WAIT && regions[2]->role == CTI_ROLE_COLLECTIVE);
    ok(CTI_Reader_close(&reader));
}

Test(reader, counts_events_by_kind)
{
    CTI_Reader reader = open_reader(scripted(LIST("?@3 +1@4 >0@5 +1@6 -1@7 -1@8")), CTI_DECODER_AUTO);
    assert_contains(digest(reader, CTI_READ_COUNTS),
                    "times 3 to 8, damage none\nEnter 2\nLeave 2\nMpiSend 1\nUnknown 1\n");
    ok(CTI_Reader_select_window(reader, 5, 7));
    assert_contains(digest(reader, CTI_READ_COUNTS), "times 5 to 6, damage none\nEnter 1\nMpiSend 1\n");
    ok(CTI_Reader_close(&reader));
}

static void assert_share(CTI_Reader reader, const char *expected)
{
    const size_t *locations = NULL;
    size_t count = 0;
    ok(CTI_Reader_share(reader, &locations, &count));
    const char *text = "";
    for (size_t i = 0; i < count; i++) text = text_format("%s%s%zu", text, i ? " " : "", locations[i]);
    assert_same_text(text, expected);
}

Test(reader, selects_locations)
{
    CTI_Reader reader = open_reader(generated((trace_shape){12, 10, .with_gpus = true}), CTI_DECODER_AUTO);
    ok(CTI_Reader_select_locations(reader, "10-, 1-3,2,7", 0));
    assert_share(reader, "1 2 3 7 10 11");
    ok(CTI_Reader_select_locations(reader, "0-6", 1U << CTI_LOCATION_GPU));
    assert_share(reader, "1 3 5");
    for (const char *const *bad = LIST("3-1", "1-x", "-1"); *bad; bad++)
        assert_fails(CTI_Reader_select_locations(reader, *bad, 0), CTI_ERR_ARGUMENT, "rising range");
    for (const char *const *bad = LIST("12", "1,99999999999999999999"); *bad; bad++)
        assert_fails(CTI_Reader_select_locations(reader, *bad, 0), CTI_ERR_NOT_FOUND, "It has 12, from 0 to 11");
    assert_fails(CTI_Reader_select_locations(reader, "", 0), CTI_ERR_ARGUMENT, "empty");
    assert_fails(CTI_Reader_select_locations(reader, NULL, 1U << CTI_LOCATION_METRIC), CTI_ERR_NOT_FOUND, "cpu, gpu");
    assert_share(reader, "1 3 5");
    ok(CTI_Reader_close(&reader));
}

typedef struct {
    uint64_t time;
    size_t location;
    size_t records;
} order;

static int check_order(size_t location, const CTI_Record *records, size_t count, void *arg)
{
    order *seen = arg;
    for (size_t i = 0; i < count; i++) {
        if (records[i].time < seen->time || (records[i].time == seen->time && location < seen->location))
            return CTI_Error_set(CTI_ERR_STATE, "out of order");
        *seen = (order){records[i].time, location, seen->records + 1};
    }
    return CTI_SUCCESS;
}

/* Returns the limit that held before. */
static rlim_t limit_descriptors(rlim_t most)
{
    struct rlimit limit;
    cr_assert_eq(getrlimit(RLIMIT_NOFILE, &limit), 0);
    cr_assert_eq(setrlimit(RLIMIT_NOFILE, &(struct rlimit){most, limit.rlim_max}), 0);
    return limit.rlim_cur;
}

Test(reader, merges_more_locations_than_it_may_open)
{
    enum { COUNT = 80, WHAT = CTI_READ_CALLS | READ_MESSAGES };
    CTI_Reader reader = open_reader(generated((trace_shape){COUNT, 1500, .irregular = true, .clocked = true}), 0);
    size_t locations[COUNT];
    size_t apart = 0;
    for (size_t i = 0; i < COUNT; i++) {
        order one = {0};
        ok(CTI_Reader_read(reader, locations[i] = i, WHAT, check_order, &one, NULL));
        apart += one.records;
    }
    (void)limit_descriptors(64);
    order all = {0};
    ok(CTI_Reader_read_merged(reader, locations, COUNT, WHAT, check_order, &all));
    cr_assert(all.records == apart && apart >= (size_t)COUNT * 1500);
    ok(CTI_Reader_read_merged(reader, NULL, 0, WHAT, check_order, &all));
    ok(CTI_Reader_close(&reader));
}

Test(reader, running_out_of_descriptors_is_not_damage)
{
    const char *folder = generated((trace_shape){1, 10});
    CTI_Reader reader = open_reader(folder, CTI_DECODER_AUTO);
    const rlim_t before = limit_descriptors(0);
    const int opened = try_open(folder);
    const int read = CTI_Reader_read(reader, 0, CTI_READ_PROFILE, NULL, NULL, NULL);
    (void)limit_descriptors(before);
    cr_assert_eq(opened, CTI_ERR_LIMIT);
    assert_fails(read, CTI_ERR_LIMIT, "Too many open files");
    ok(CTI_Reader_close(&reader));
}

static void note_progress(double done, void *arg)
{
    double *seen = arg;
    if (done < seen[0]) cr_assert_fail("progress went from %f to %f", seen[0], done);
    seen[0] = done;
    seen[1]++;
}

Test(reader, progress_rises_to_one)
{
    CTI_Reader reader = open_reader(generated((trace_shape){2, 100000}), CTI_DECODER_AUTO);
    double seen[2] = {0};
    ok(CTI_Reader_set_progress(reader, note_progress, seen));
    assert_share(reader, "0 1");
    (void)digest(reader, CTI_READ_CALLS);
    cr_assert(seen[0] == 1 && seen[1] > 2);
    ok(CTI_Reader_close(&reader));
}

static int read_again(size_t location, const CTI_Record *records, size_t count, void *reader)
{
    (void)records, (void)count;
    return CTI_Reader_read(reader, location, CTI_READ_PROFILE, NULL, NULL, NULL);
}

Test(reader, refuses_misuse)
{
    const char *folder = generated((trace_shape){1, 10});
    CTI_Reader reader = open_reader(folder, CTI_DECODER_AUTO);
    const CTI_Region *region = NULL;
    assert_fails(CTI_Reader_open(CTI_GROUP_WORLD, NULL, 0, &reader), CTI_ERR_ARGUMENT, "CTI_Reader_open");
    assert_fails(CTI_Reader_open(CTI_GROUP_NULL, folder, 0, &reader), CTI_ERR_ARGUMENT, "group");
    assert_fails(CTI_Reader_read(NULL, 0, 0, NULL, NULL, NULL), CTI_ERR_ARGUMENT, "CTI_Reader_read");
    assert_fails(CTI_Reader_read(reader, 1, 0, NULL, NULL, NULL), CTI_ERR_ARGUMENT, "no location 1 among 1");
    assert_fails(CTI_Reader_region(reader, 499, &region), CTI_ERR_ARGUMENT, "no region 499");
    assert_fails(CTI_Reader_select_window(reader, 5, 5), CTI_ERR_ARGUMENT, "empty");
    assert_fails(CTI_Reader_read(reader, 0, CTI_READ_CALLS, read_again, reader, NULL), CTI_ERR_STATE, "inside a read");
    ok(CTI_Reader_close(&reader));
    ok(CTI_Reader_close(&reader));
    assert_fails(CTI_Reader_close(NULL), CTI_ERR_ARGUMENT, "CTI_Reader_close");
}
