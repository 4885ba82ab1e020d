/* The numbers of `cti timeline`. */
#include "cti/base/checked.h"
#include "tests/tau/samples.h"
#include "tests/waits/traces.h"

#include <cti/analysis.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

#define TIMELINE(...) lines_of(CSV("timeline", __VA_ARGS__))

static const char *lines_of(const char *csv)
{
    return sheet_lines(sheet_parse(csv), LIST("interval", "start", "end", "class", "mean", "max", "max_location"));
}

static cti_uint128 whole_number(const char *digits)
{
    cti_uint128 number = 0;
    for (; *digits; digits++) number = 10 * number + (unsigned)(*digits - '0');
    return number;
}

/* Of a column, over the rows of one kind. */
static cti_uint128 sum_of(const char *csv, const char *kind, const char *column)
{
    const sheet table = sheet_parse(csv);
    cti_uint128 sum = 0;
    for (size_t row = 0; row < table.rows; row++)
        if (strcmp(sheet_at(table, row, "kind"), kind) == 0) sum += whole_number(sheet_at(table, row, column));
    return sum;
}

static const char *csv_of(const char *const verb[], const char *const options[])
{
    const run_result result = cti_with(list_join(list_join(verb, LIST("--format=csv", "--unit=ticks")), options), NULL);
    return result.status == 0 || result.status == 3 ? result.out : NULL;
}

/* False if `profile` refuses the input too. */
static bool assert_adds_up(const char *const options[])
{
    const bool has_window = options[1] && strstr(options[1], "--from");
    const char *const *verb = list_join(LIST("timeline", "--bins=7"), has_window ? LIST("--no-align") : NULL);
    const char *timeline = csv_of(list_join(verb, LIST("-j1")), options);
    const char *profile = csv_of(LIST("profile", "-j1"), options);
    cr_assert_eq(!timeline, !profile, "%s %s", options[0], options[1] ? options[1] : "");
    if (!timeline) return false;
    for (const char *const *kind = LIST("cpu", "gpu", "other"); *kind; kind++)
        cr_assert_eq(sum_of(timeline, *kind, "time") - sum_of(timeline, *kind, "outside"),
                     sum_of(profile, *kind, "exclusive"), "%s", options[0]);
    assert_same_text(csv_of(list_join(verb, LIST("-j3")), options), timeline);
    return true;
}

Test(timeline, cuts_the_real_span_into_equal_intervals)
{
    const char *trace = RUN("1000-1070 work; 1070-1100 MPI_Recv", "1000-1020 work; 1020-1090 MPI_Recv");
    assert_contains(CSV("timeline", trace), "interval,start,end,class,mean,max,max_location,");
    assert_same_text(TIMELINE("--bins=3", trace), "0,0,33,computation,26.5,33,0\n"
                                                  "0,0,33,point-to-point,6.5,13,1\n"
                                                  "1,33,66,computation,16.5,33,0\n"
                                                  "1,33,66,point-to-point,16.5,33,1\n"
                                                  "2,66,100,computation,2,4,0\n"
                                                  "2,66,100,point-to-point,27,30,0\n");
    assert_same_text(TIMELINE("--bins=1", "--from=30ns", "--to=50ns", "--ranks=1", trace),
                     "0,30,50,point-to-point,20,20,1\n");
}

Test(timeline, has_no_interval_shorter_than_a_tick)
{
    assert_same_text(TIMELINE("--bins=50", RUN("5-7 work")), "0,0,1,computation,1,1,0\n1,1,2,computation,1,1,0\n");
    assert_contains(OUTPUT("timeline", RUN("5-5 work")), "No time passes");
}

Test(timeline, counts_time_outside_regions_on_main_threads_only)
{
    const char *csv = CSV("timeline", "--bins=1",
                          written_trace(LIST("0 cpu +a@0 -a@10 +a@30 -a@40", "0 cpu +a@0 -a@5 +a@35 -a@40",
                                             "0 gpu +k@0 -k@1 +k@8 -k@9")));
    assert_same_text(sheet_lines(sheet_parse(csv), LIST("kind", "locations", "time", "outside")),
                     "cpu,2,50,20\ngpu,1,2,0\n");
}

Test(timeline, adds_up_to_the_profile_of_every_shared_trace)
{
    size_t count = 0;
    for (const char *const *depth = LIST("*/*", "*/*/*"); *depth; depth++) {
        const char *folders = text_format("%s/%s", shared_path("data"), *depth);
        const char *const *files = list_join(paths_matching(text_format("%s/*.otf2", folders)),
                                             paths_matching(text_format("%s/*.edf*", folders)));
        for (const char *last = ""; *files; files++) {
            const char *folder = dirname(text_format("%s", *files));
            if (strcmp(folder, last) != 0) count += assert_adds_up(LIST(folder));
            last = folder;
        }
    }
    cr_assert_geq(count, 35);
}

Test(timeline, adds_up_in_any_selection)
{
    const char *faulty = generated((trace_shape){
        .locations = 4, .events = 3000, .irregular = true, .faulty = true, .flushes = true, .with_gpus = true});
    cr_assert(assert_adds_up(LIST(faulty)));
    cr_assert(assert_adds_up(LIST(faulty, "--from=100us", "--to=300us")));
    const char *run = simulated((simulation){.ranks = 4, .steps = 6, .seed = 1, .skew = 1000}).folder;
    cr_assert(assert_adds_up(LIST(run, "--no-startup")));
    cr_assert(assert_adds_up(LIST(run, "--within=smooth")));
    cr_assert_eq(sum_of(CSV("timeline", "--within=smooth", run), "cpu", "outside"), 0);
}

/* Its files have several chunks, of which only the first and last are read to find the span. */
Test(timeline, of_a_long_trace_ends_at_its_last_readable_event)
{
    const char *trace =
        generated((trace_shape){.locations = 1, .events = 90000, .small_chunks = true, .clocked = true});
    for (int status = 0; status <= 3; status += 3) {
        const char *const *options = LIST("--bins=2", "--format=json", "--unit=ticks", trace);
        const char *text = assert_status(cti_with(list_join(LIST("timeline"), options), NULL), status).out;
        yajl_val json = json_parse(text);
        const size_t last = json_at(json, "intervals")->u.array.len - 1;
        cr_assert_eq(json_count(json, text_format("intervals/%zu/end", last)), json_count(json, "duration"));
        cr_assert_eq(json_count(json, "intervals/0/end"), json_count(json, "duration") / 2);

        size_t size = 0;
        char *events = file_read(text_format("%s/traces/0.evt", trace), &size);
        cr_assert_gt(size, 3 << 18);
        events[1 << 18] = 0; /* the second chunk's header */
        file_write(text_format("%s/traces/0.evt", trace), events, size);
    }
}

static void assert_ends_are_found(const char *trace)
{
    CTI_Reader reader = open_reader(trace, CTI_DECODER_AUTO);
    for (size_t location = 0; location < location_count(reader); location++) {
        const CTI_Location_summary *summary = NULL;
        ok(CTI_Reader_read(reader, location, 0, NULL, NULL, &summary));
        const CTI_Location_summary whole = *summary;
        ok(CTI_Reader_read(reader, location, CTI_READ_ENDS, NULL, NULL, &summary));
        cr_assert_null(summary->damage);
        cr_assert(summary->first_time == whole.first_time && summary->last_time == whole.last_time);
    }
    ok(CTI_Reader_close(&reader));
}

Test(ends, of_long_locations_are_found_without_their_middles, .init = start_cti, .fini = end_cti)
{
    assert_ends_are_found(generated((trace_shape){.locations = 3, .events = 20000, .big_endian = true}));
    assert_ends_are_found(generated((trace_shape){.locations = 8,
                                                  .events = 20000,
                                                  .irregular = true,
                                                  .every_kind = true,
                                                  .clocked = true,
                                                  .small_chunks = true}));

    enum { RECORDS = 5000 };
    tau_record *records = lasting_memory(RECORDS * sizeof *records);
    for (size_t i = 0; i < RECORDS; i++) records[i] = (tau_record){ID_WORK, i % 2 ? 1 : -1, 100 + i};
    records[0] = (tau_record){ID_INIT, 3, 100};
    records[RECORDS - 1].id = ID_CLOSE;
    unsigned char *bytes = lasting_memory((size_t)RECORDS * LARGEST_RECORD);
    const char *folder = scratch_folder();
    file_write(text_format("%s/tautrace.0.0.0.trc", folder), bytes,
               encode_records(records, RECORDS, layouts[0], bytes));
    file_write_text(text_format("%s/events.0.edf", folder), sample_edf);
    assert_ends_are_found(folder);
}

Test(timeline, aligns_clocks_that_a_collective_or_a_message_contradicts)
{
    const char *meeting =
        RUN("5000-6000 work; 6000-6000 MPI_Barrier barrier", "0-1000 work; 1000-1000 MPI_Barrier barrier");
    assert_same_text(TIMELINE("--bins=1", meeting), "0,5000,6000,computation,1000,1000,0\n");
    assert_contains(CTI("timeline", meeting).err, "aligned");
    assert_same_text(TIMELINE("--bins=1", "--no-align", meeting), "0,0,6000,computation,1000,1000,0\n");
    assert_same_text(json_text_at(JSON("timeline", RUN("5000-5001 MPI_Send send 1", "0-100 MPI_Recv recv 0")),
                                  "clock_offsets/1/offset"),
                     "4900");
    assert_same_text(CTI("timeline", RUN("50-51 MPI_Send send 1", "0-100 MPI_Recv recv 0")).err, "");
}

Test(timeline, aligns_a_long_trace_by_its_start)
{
    enum { RANKS = 5, SKEW = 1000000 };
    const char *trace = simulated((simulation){.ranks = RANKS, .steps = 400, .seed = 1, .skew = SKEW}).folder;
    yajl_val json = JSON("timeline", "-j1", trace);
    for (int rank = 0; rank < RANKS; rank++) {
        const int64_t found = (int64_t)json_count(json, text_format("clock_offsets/%d/offset", rank));
        cr_assert_lt(llabs(found - (int64_t)(RANKS - 1 - rank * 7 % RANKS) * SKEW), SKEW / 1000);
    }
    assert_same_text(CSV("timeline", "-j4", trace), CSV("timeline", "-j1", trace));
}

Test(timeline, gives_a_rank_the_same_times_in_any_selection)
{
    const char *trace = RUN("5000-5001 MPI_Send send 1", "0-100 MPI_Recv recv 0");
    assert_same_text(TIMELINE("--bins=1", "--ranks=1", "-j1", trace), "0,4900,5000,point-to-point,100,100,1\n");
    assert_same_text(TIMELINE("--bins=1", "--ranks=1", "-j3", trace), "0,4900,5000,point-to-point,100,100,1\n");
}

Test(timeline, in_a_window_on_aligned_clocks_lasts_as_long_as_the_window)
{
    const char *trace =
        RUN("5000-6000 work; 6000-6000 MPI_Barrier barrier", "0-1000 work; 1000-1000 MPI_Barrier barrier");
    cr_assert_eq(json_count(JSON("timeline", "--from=5200ns", "--to=5500ns", trace), "duration"), 300);
    cr_assert_eq(json_count(JSON("waits", "--from=5200ns", "--to=5500ns", trace), "duration"), 300);
}

/* The only violation comes after the messages that `timeline` looks at. */
static const char *late_violation(void)
{
    const char *sender = "0-1 MPI_Send send 1";
    const char *receiver = "0-2 MPI_Recv recv 0";
    for (int time = 10; time < 1000; time += 10) {
        sender = text_format("%s; %d-%d MPI_Send send 1", sender, time, time + 1);
        receiver = text_format("%s; %d-%d MPI_Recv recv 0", receiver, time, time + 9);
    }
    return RUN(text_format("%s; 1005-1006 MPI_Send send 1", sender),
               text_format("%s; 1000-1001 MPI_Recv recv 0", receiver));
}

Test(timeline, of_a_report_and_an_export_have_the_shifts_of_waits)
{
    const char *trace = late_violation();
    const char *warning = CTI("waits", trace).err;
    assert_contains(warning, "aligned");
    assert_contains(CTI("export", "--ranks=1", trace).err, warning);
    assert_contains(CTI("report", "--ranks=1", "-o", scratch_path("report.html"), trace).err, warning);
    assert_same_text(CTI("timeline", trace).err, "");
}

Test(timeline, can_align_by_the_whole_trace, .init = start_cti, .fini = end_cti)
{
    CTI_Reader reader = open_reader(late_violation(), CTI_DECODER_AUTO);
    CTI_Analysis analysis = NULL;
    ok(CTI_Analysis_create(CTI_GROUP_WORLD, &reader, 1, &analysis));
    ok(CTI_Analysis_add(analysis, "timeline"));
    ok(CTI_Analysis_add(analysis, "clocks"));
    ok(CTI_Analysis_set(analysis, "clocks.whole", "true"));
    ok(CTI_Analysis_run(analysis));
    cr_assert_eq(CTI_Table_row_count(CTI_Analysis_table(analysis, "clocks")), 2);
    ok(CTI_Analysis_free(&analysis));
    ok(CTI_Reader_close(&reader));
}

/* The second step of rank 0 calls itself. */
static const char *steps(void)
{
    return RUN("0 +step; 5-10 MPI_Recv; 10 -step; 10-20 save; 20 +step; 22-25 step; 50 -step; 50-99 save",
               "2-12 step; 12-30 MPI_Recv; 30-40 step");
}

Test(iterations, are_the_outermost_calls_on_each_location)
{
    assert_same_text(TIMELINE("--iterations=step", steps()), "0,0,12,computation,7.5,10,1\n"
                                                             "0,0,12,point-to-point,2.5,5,0\n"
                                                             "1,20,50,computation,20,30,0\n"
                                                             "1,20,50,point-to-point,0,0,\n");
    yajl_val json = JSON("timeline", "--iterations=step", steps());
    assert_same_text(json_text_at(json, "worst/0/interval"), "1");
    assert_same_text(json_text_at(json, "worst/0/length"), "30");
}

Test(iterations, can_take_the_gaps_before_them)
{
    assert_same_text(TIMELINE("--iterations=step", "--with-gaps", steps()), "0,0,12,computation,7.5,10,1\n"
                                                                            "0,0,12,point-to-point,2.5,5,0\n"
                                                                            "1,10,50,computation,25,40,0\n"
                                                                            "1,10,50,point-to-point,9,18,1\n");
}

Test(iterations, keep_their_numbers_in_a_window)
{
    assert_same_text(TIMELINE("--iterations=step", "--from=11ns", steps()),
                     "0,11,12,computation,1,1,1\n1,20,50,computation,20,30,0\n");
    assert_same_text(TIMELINE("--iterations=step", "--from=26ns", steps()), "1,26,50,computation,17,24,0\n");
    /* These windows start just as a call does. */
    assert_same_text(TIMELINE("--iterations=step", "--from=20ns", steps()), "1,20,50,computation,20,30,0\n");
    assert_same_text(TIMELINE("--iterations=step", "--from=30ns", steps()), "1,30,50,computation,15,20,0\n");
}

Test(iterations, add_up_to_the_profile_within_their_region)
{
    const char *trace = simulated((simulation){.ranks = 5, .steps = 9, .seed = 1, .skew = 5000}).folder;
    const char *csv = CSV("timeline", "--iterations=smooth", "-j1", trace);
    cr_assert_eq(sum_of(csv, "cpu", "time"), sum_of(CSV("profile", "--within=smooth", trace), "cpu", "exclusive"));
    assert_same_text(CSV("timeline", "--iterations=smooth", "-j4", trace), csv);
}

Test(iterations, that_differ_in_number_are_warned_of)
{
    const run_result result = CTI("timeline", "--iterations=a step", RUN("0-1 a~step; 2-3 a~step", "0-1 a~step"));
    assert_contains(assert_status(result, 0).err, "unequally often");
}

Test(timeline, refuses_what_it_cannot_do)
{
    assert_refused(CTI("timeline", tau_profiles(LIST("\"main\" 1 0 1 1 0\n"))), 1, "needs a trace");
    assert_refused(CTI("timeline", "--iterations=stpe", steps()), 1, "step");
    assert_refused(CTI("timeline", "--iterations=save", "--ranks=1", steps()), 1, "no selected location calls save");
    assert_refused(CTI("timeline", "--iterations=step", "--bins=3", steps()), 2, "give one");
    assert_refused(CTI("timeline", "--with-gaps", steps()), 2, "needs --iterations");
    assert_refused(CTI("timeline", "--bins=0", steps()), 2, "--bins");
    assert_refused(CTI("timeline", "--bins=1000001", steps()), 2, "--bins");
    assert_refused(CTI("timeline", "--metric=cycles", scripted(LIST("=1@0 +0@0 =5@9 -0@9"))), 1, "not of cycles");
}
