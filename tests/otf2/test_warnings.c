/* What a reader says of definitions that are missing or contradict the events, and of its repairs. */
#include "tests/otf2/described.h"
#include "tests/otf2/writers.h"

#include <stdio.h>

TestSuite(warnings, .init = start_cti, .fini = end_cti);

static void check_folder(const char *folder, const char *part)
{
    CTI_Reader reader = open_reader(folder, CTI_DECODER_NATIVE);
    const char *text = faults_text(reader);
    ok(CTI_Reader_close(&reader));
    assert_contains(text, part);
    assert_gives(folder, faults_text, text);
}

static void check(description archive, const char *part)
{
    const char *const *usual = LIST("0:+1@0 >1@1 -1@2", "1:+1@0 -1@2");
    if (!archive.locations) archive.locations = usual;
    check_folder(described(archive), part);
}

#define DEFINER(name, ...)                             \
    static void name(OTF2_GlobalDefWriter *writer)     \
    {                                                  \
        must(OTF2_GlobalDefWriter_Write##__VA_ARGS__); \
    }
DEFINER(same_region, Region(writer, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0))
DEFINER(other_region, Region(writer, 1, 2, 2, 2, 0, 0, 0, 0, 0, 0))
DEFINER(other_string, String(writer, 3, "other"))
DEFINER(other_clock, ClockProperties(writer, 5, 0, 1, OTF2_UNDEFINED_TIMESTAMP))
DEFINER(other_context, CallingContext(writer, 12, 3, UINT32_MAX, 1))
DEFINER(other_location, Location(writer, 1, 0, OTF2_LOCATION_TYPE_CPU_THREAD, 1, 0))
DEFINER(other_group, Group(writer, 1, 0, OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_MPI, 0, 1, (uint64_t[]){1}))
DEFINER(other_comm, Comm(writer, 1, 0, 0, UINT32_MAX, 0))
DEFINER(other_window, RmaWin(writer, 1, 0, 0, 0))
DEFINER(comm_without_group, Comm(writer, 5, 0, 77, UINT32_MAX, 0))
DEFINER(own_parent, CallingContext(writer, 5, 1, UINT32_MAX, 5))
DEFINER(no_parent, CallingContext(writer, 5, 1, UINT32_MAX, 6))

Test(warnings, a_healthy_archive_has_none)
{
    assert_gives(described((description){LIST("0:+1@0 >1@1 -1@2", "0g:", "1:"), .define_more = same_region}),
                 faults_text, "");
}

Test(warnings, ids_defined_twice_in_different_ways)
{
    check((description){.define_more = other_region}, "twice in different ways, such as region 1");
    check((description){.define_more = other_string}, "such as string 3");
    check((description){.define_more = other_clock}, "such as clock");
    check((description){.define_more = other_context}, "such as calling context 12");
    check((description){.define_more = other_location}, "such as location 1");
    check((description){.define_more = other_group}, "such as group 1");
    check((description){.define_more = other_comm}, "such as communicator 1");
    check((description){.define_more = other_window}, "such as RMA window 1");
}

Test(warnings, events_that_use_what_is_not_defined)
{
    check((description){LIST("0:>99@1", "1:>7@1 >5@2")}, "peers that their communicator does not define, such as 7");
    check((description){LIST("0:>0/9@1")}, "communicators that are not defined or lack their group, such as 9");
    check((description){LIST("0:>0/5@1"), .define_more = comm_without_group}, "lack their group, such as 5");
    check((description){LIST("0:MpiCollectiveEnd(b0,8,-1,0,0)@1")}, "lack their group, such as 8");
    check((description){LIST("0:RmaPut(6,0,1,0)@1")}, "RMA windows that are not defined, such as 6");
    check((description){LIST("0g:RmaPut(2,4,1,0)@1")}, "copies name a location that their window does not define");
    check((description){LIST("0:CallingContextSample(7,1,0)@1")}, "calling contexts, such as 7, are not defined");
    check((description){LIST("0:?@1")}, "kinds that are newer than OTF2 3.0");
}

Test(warnings, broken_chains_of_calling_contexts)
{
    check((description){.define_more = own_parent}, "calling contexts such as 5 are not defined or are their own");
    check((description){.define_more = no_parent}, "calling contexts such as 6 are not defined");
}

Test(warnings, locations_and_ranks_that_do_not_fit)
{
    check((description){.world = LIST("0", "9")}, "MPI ranks such as 1 have no defined location");
    check((description){.world = LIST("0")}, "no rank for locations such as 1");
    check((description){.world = LIST("0")}, "peers that their communicator does not define, such as 1");
    const char *folder = described((description){LIST("0:+1@0 -1@1"), .no_world = true});
    write_script(text_format("%s/traces/4.evt", folder), "+1@0 -1@1");
    check_folder(folder, "event files such as 4.evt are left out");
}

Test(warnings, no_timer_resolution)
{
    check((description){.no_resolution = true}, "no timer resolution");
}

Test(warnings, score_p_without_local_definitions_is_damaged_but_read)
{
    assert_gives(described((description){LIST("0:+1@0 -1@2"), .producer = "Score-P 8.4"}), profile_and_faults,
                 "0,f1,1,2,2\ndamage: all of Score-P's local definition files (*.def) are missing, so names, peers and "
                 "times may be wrong\n");
}

static void check_repairs(const char *script, const char *expected)
{
    assert_gives(described((description){LIST(script)}), faults_text, expected);
}

Test(warnings, repairs_name_their_regions_and_time)
{
    /* f2 overlaps f1, and keeps 10 of its 90 ticks. */
    check_repairs("0:+1@0 +2@10 -1@20 -2@100", "repaired 80: f2=80\n");
    check_repairs("0:+1@0 +2@10 +3@12 -3@19 -1@20", "repaired 3: f2=3\n");
    check_repairs("0:+1@0 +2@5 -2@95", "repaired 5: f1=5\n");
    check_repairs("0:+1@0 -2@7 +3@10 -1@30", "repaired 27: f3=20 f2=7\n");
    check_repairs("0:+1@50 +2@10 -2@20 -1@60", "repaired 40: f1=40\n");
}

Test(warnings, a_leave_that_comes_first_does_not_touch_the_time_before_the_trace)
{
    check_repairs("0:-2@900000 -3@900004 +1@900010 -1@900020", "repaired 4: f3=4 f2=0\n");
}

static const char *faults_in_window(CTI_Reader reader)
{
    ok(CTI_Reader_select_window(reader, 70, 200));
    return faults_text(reader);
}

Test(warnings, only_repaired_time_in_the_window_counts)
{
    assert_gives(described((description){LIST("0:+1@0 +2@10 -1@20 -2@100")}), faults_in_window, "repaired 30: f2=30\n");
}

typedef struct {
    const char *folder;
    char text[3][1000];
} job;

static int read_share(void *arg)
{
    job *self = arg;
    int rank = 0;
    CTI_Reader reader = CTI_READER_NULL;
    const size_t *locations = NULL;
    size_t count = 0;
    const CTI_Faults *faults = NULL;
    int status = CTI_Group_rank(CTI_GROUP_WORLD, &rank);
    if (!status) status = CTI_Reader_open(CTI_GROUP_WORLD, self->folder, CTI_DECODER_AUTO, &reader);
    if (!status) status = CTI_Reader_share(reader, &locations, &count);
    for (size_t i = 0; !status && i < count; i++)
        status = CTI_Reader_read(reader, locations[i], READ_ALL, ignore_records, NULL, NULL);
    if (!status) status = CTI_Reader_faults(reader, &faults);
    if (!status && faults->warning_count == 2 && faults->repaired_region_count == 1)
        (void)snprintf(self->text[rank], sizeof self->text[rank], "%s %s %.0Lf", faults->warnings[0],
                       faults->warnings[1], faults->repaired_regions[0].time);
    (void)CTI_Reader_close(&reader);
    return status;
}

Test(warnings_on_ranks, are_the_same_however_the_locations_are_shared)
{
    const char *folder = described((description){
        LIST("0:>30@1 +11@2 -11@3", "1:+10@0 >9@1 -10@1 +1@2 +1@5 -1@6", "2:+10@0 -10@1 +11@2 -11@3 +1@3 +1@4")});
    job alone = {folder};
    job together = {folder};
    ok(CTI_Run(1, read_share, &alone));
    ok(CTI_Run(3, read_share, &together));
    assert_contains(alone.text[0], "such as 9");
    assert_contains(alone.text[0], "for 1 call of MPI_Send, 2 calls of MPI_Sendrecv ");
    for (int rank = 0; rank < 3; rank++) assert_same_text(together.text[rank], alone.text[0]);
}
