#include "cti/base/checked.h"
#include "tests/tau/reading.h"
#include "tests/tau/samples.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void write_records(const char *name, const tau_record records[], size_t count, tau_layout layout)
{
    unsigned char *bytes = lasting_memory(count * layout.size + 1);
    file_write(scratch_path(name), bytes, encode_records(records, count, layout, bytes));
}

static const char *write_thread(unsigned node, unsigned thread, tau_layout layout, const char *edf)
{
    tau_record records[SAMPLE_RECORDS];
    sample_records(node, thread, records);
    const char *name = text_format("tautrace.%u.0.%u.trc", node, thread);
    write_records(name, records, SAMPLE_RECORDS, layout);
    file_write_text(scratch_path(text_format("events.%u.edf", node)), edf);
    return scratch_path(name);
}

/* Threads 3.0.0 and 0.0.1, interleaved. */
static void write_merged(const char *stem, tau_layout layout)
{
    tau_record threads[2][SAMPLE_RECORDS];
    tau_record merged[2 * SAMPLE_RECORDS];
    sample_records(3, 0, threads[0]);
    sample_records(0, 1, threads[1]);
    for (size_t i = 0; i < CTI_LENGTH(merged); i++) merged[i] = threads[i % 2][i / 2];
    write_records(text_format("%s.trc", stem), merged, CTI_LENGTH(merged), layout);
    file_write_text(scratch_path(text_format("%s.edf", stem)), sample_edf);
}

static const char *rows_of(const char *locations[])
{
    const char *rows = "";
    for (; *locations; locations++)
        rows = text_format("%s%s,main,1,100,70\n%s,\"work(\"\"x\"\") C\",1,30,30\n", rows, *locations, *locations);
    return rows;
}
#define ROWS_OF(...) rows_of((const char *[]){__VA_ARGS__, NULL})

static reading read_folder(void)
{
    return read_input(scratch_path(""), NULL);
}

Test(trace, reads_both_layouts_in_both_byte_orders)
{
    for (size_t i = 0; i < LAYOUTS; i++) {
        write_thread(3, 0, layouts[i], sample_edf);
        const reading result = read_folder();
        assert_whole(result, ROWS_OF("3.0.0"));
        assert_lines(result.messages, "3.0.0 to 3 tag 0: 4000 bytes at 1020\n"
                                      "3.0.0 to 33026 tag 43981: 67108863 bytes at 1021\n"
                                      "3.0.0 from 1 tag 5: 16 bytes at 1030\n");
        assert_contains(result.about, "TAU trace (tautrace.*.trc); TAU 2.33; TIME* PAPI_TOT_CYC");
        cr_assert(result.start == 1000 && result.end == 1101);
    }
}

Test(trace, reads_a_merged_file_in_every_layout)
{
    for (size_t i = 0; i < LAYOUTS; i++) {
        write_merged("tau", layouts[i]);
        assert_whole(read_folder(), ROWS_OF("0.0.1", "3.0.0"));
    }
}

Test(trace, reads_a_merged_thread_that_is_larger_than_the_cache)
{
    enum { CALLS = 530000, COUNT = 2 * SAMPLE_RECORDS + 2 * CALLS };
    tau_record *records = lasting_memory(COUNT * sizeof *records);
    sample_records(0, 0, records);
    for (size_t i = 0; i < 2 * CALLS; i++)
        records[SAMPLE_RECORDS + i] = (tau_record){ID_FLUSH, i % 2 ? -1 : 1, 2000 + i, 0, 0};
    sample_records(1, 0, records + COUNT - SAMPLE_RECORDS);
    write_records("tau.trc", records, COUNT, layouts[2]);
    file_write_text(scratch_path("tau.edf"), sample_edf);
    assert_whole(read_folder(), text_format("%s0.0.0,FLUSH,530000,530000,530000\n", ROWS_OF("0.0.0", "1.0.0")));
}

Test(trace, keeps_ids_local_to_a_node)
{
    write_thread(0, 0, layouts[0], sample_edf);
    write_thread(0, 1, layouts[0], sample_edf);
    write_thread(1, 0, layouts[1], replaced(sample_edf, "main", "other"));
    assert_whole(read_folder(),
                 text_format("%s%s", ROWS_OF("0.0.0", "0.0.1"), replaced(ROWS_OF("1.0.0"), "main", "other")));
}

Test(trace, measures_a_counter)
{
    write_thread(0, 0, layouts[0], sample_edf);
    assert_whole(read_input(scratch_path(""), "PAPI_TOT_CYC"),
                 "0.0.0,main,1,3000,1000\n0.0.0,\"work(\"\"x\"\") C\",1,2000,2000\n");
    write_thread(1, 0, layouts[0], replaced(sample_edf, "TOT_CYC", "L1_DCM"));
    assert_contains(read_input(scratch_path(""), "PAPI_TOT_CYC").damage, "events.1.edf: this node did not measure");
}

Test(trace, measures_several_metrics_at_once)
{
    write_thread(0, 0, layouts[0], sample_edf);
    assert_lines(read_input(scratch_path(""), "TIME,PAPI_TOT_CYC").values,
                 "0.0.0 main 100/70 3000/1000\n0.0.0 work(\"x\") C 30/30 2000/2000\n");
    assert_lines(read_input(scratch_path(""), "PAPI_TOT_CYC/TIME").values,
                 "0.0.0 main 3000/1000 100/70\n0.0.0 work(\"x\") C 2000/2000 30/30\n");
}

Test(trace, reads_definitions_however_they_were_saved)
{
    const char *const *forms =
        LIST(replaced(sample_edf, "\n", "\r\n"), replaced(sample_edf, "\n", "\n\n# note\n"),
             text_format("\xEF\xBB\xBF%s", sample_edf), text_format("%.*s", (int)strlen(sample_edf) - 1, sample_edf),
             replaced(sample_edf, "TAU_USER", "\"A B\""), replaced(sample_edf, "TAU_USER", "A | B"),
             replaced(sample_edf, "12 dyn", "11 dyn"), replaced(sample_edf, "12 dyn", "99 dyn"));
    for (; *forms; forms++) {
        write_thread(0, 0, layouts[0], *forms);
        assert_whole(read_folder(), ROWS_OF("0.0.0"));
    }
}

Test(trace, names_a_region_that_is_not_defined)
{
    write_thread(0, 0, layouts[0], replaced(replaced(sample_edf, "\n2 TAU", "\n22 TAU"), "\n3 TAU", "\n33 TAU"));
    assert_whole(read_folder(), "0.0.0,main,1,100,70\n0.0.0,<region 2>,1,30,30\n");
}

Test(trace, prefers_threads_to_merged_to_profiles_unless_a_file_is_named)
{
    file_write_text(scratch_path("profile.0.0.0"), sample_profile);
    write_merged("run", layouts[0]);
    assert_contains(read_folder().about, "merged TAU trace");
    write_merged("other", layouts[0]);
    assert_contains(read_folder().error, "other.trc, run.trc");
    write_thread(7, 0, layouts[0], sample_edf);
    assert_whole(read_folder(), ROWS_OF("7.0.0"));
    assert_whole(read_input(scratch_path("events.7.edf"), NULL), ROWS_OF("7.0.0"));
    assert_whole(read_input(scratch_path("run.edf"), NULL), ROWS_OF("0.0.1", "3.0.0"));
    assert_contains(read_input(scratch_path("profile.0.0.0"), NULL).about, "TAU profile");
}

Test(trace, notices_every_cut_before_the_close)
{
    write_thread(0, 0, layouts[0], sample_edf);
    const char *path = write_thread(1, 0, layouts[0], sample_edf);
    for (off_t size = (SAMPLE_RECORDS - 1) * 24 - 4; size >= 0; size -= 4) {
        cr_assert(truncate(path, size) == 0);
        const reading result = read_folder();
        assert_contains(result.damage, "tautrace.1.0.0.trc: ");
        assert_contains(result.rows, "0.0.0,main,1,100,70\n");
        if (size >= 13 * 24) assert_contains(result.rows, "1.0.0,\"work(\"\"x\"\") C\",1,30,30\n");
    }
}

Test(trace, names_damaged_definitions)
{
    write_thread(0, 0, layouts[0], sample_edf);
    write_thread(1, 0, layouts[0], text_format("%.*s", (int)(strstr(sample_edf, "5 TRACER") - sample_edf), sample_edf));
    write_thread(2, 0, layouts[0], replaced(sample_edf, "\"MESSAGE_RECV\" par\n", "\"MESS"));
    write_thread(3, 0, layouts[0], sample_edf);
    cr_assert(remove(scratch_path("events.0.edf")) == 0);
    const reading result = read_folder();
    assert_contains(result.damage, "events.0.edf");
    assert_contains(result.damage, "events.1.edf: line 7: cut short after 5 of 12 events");
    assert_contains(result.damage, "events.2.edf: line 13: expected a group, a tag and a name in quotes");
    cr_assert(text_count(result.damage, "\n") == 3 && !strstr(result.rows, "0.0.0,"));
    assert_contains(result.rows, "3.0.0,main,1,100,70\n");
}

static int64_t message_to(unsigned peer, unsigned bytes)
{
    return (int64_t)((uint64_t)(peer >> 8) << 56 | (peer & 0xFF) << 24 | bytes);
}

/* Thread 0.0.1 gets 8 bytes from node 2, which has no thread 1, puts 16 there, and gets 32 from node 5, which is
 * absent. */
static size_t one_sided_records(tau_record records[])
{
    const tau_record origin[] = {
        {ID_INIT, 3, 10, 0, 1},
        {ID_SEND, message_to(0, 8), 11, 2, 1},
        {ID_RECEIVE, message_to(2, 8), 12, 0, 1},
        {ID_SEND, message_to(2, 16), 13, 0, 1},
        {ID_RECEIVE, message_to(0, 16), 14, 2, 1},
        {ID_SEND, message_to(0, 32), 15, 5, 1},
        {ID_CLOSE, 0, 16, 0, 1},
    };
    memcpy(records, origin, sizeof origin);
    return CTI_LENGTH(origin);
}

Test(trace, books_a_get_as_sent_by_its_target)
{
    tau_record records[16];
    write_records("tautrace.0.0.1.trc", records, one_sided_records(records), layouts[0]);
    file_write_text(scratch_path("events.0.edf"), sample_edf);
    assert_lines(read_folder().messages, "0.0.1 for 2 to 0 tag 0: 8 bytes at 11\n0.0.1 from 2 tag 0: 8 bytes at 12\n"
                                         "0.0.1 to 2 tag 0: 16 bytes at 13\n0.0.1 for 5 to 0 tag 0: 32 bytes at 15\n");
}

Test(trace, makes_no_location_of_a_thread_that_only_messages_name)
{
    tau_record records[16];
    size_t count = one_sided_records(records);
    records[count++] = (tau_record){ID_INIT, 3, 20, 2, 0};
    records[count++] = (tau_record){ID_CLOSE, 0, 21, 2, 0};
    write_records("tau.trc", records, count, layouts[0]);
    file_write_text(scratch_path("tau.edf"), sample_edf);
    const reading result = read_folder();
    assert_whole(result, "");
    assert_lines(result.locations, "0.0.1: cpu 1 of rank 0\n2.0.0: cpu 0 of rank 2\n");
    assert_lines(result.messages, "2.0.0 to 0 tag 0: 8 bytes at 11\n0.0.1 from 2 tag 0: 8 bytes at 12\n"
                                  "0.0.1 to 2 tag 0: 16 bytes at 13\n2.0.0 from 0 tag 0: 16 bytes at 14\n"
                                  "0.0.1 for 5 to 0 tag 0: 32 bytes at 15\n");
}

Test(trace, has_no_messages_with_the_null_process)
{
    const tau_record records[] = {
        {ID_INIT, 3, 10, 0, 0},
        {ID_SEND, message_to(0xFFFF, 8), 11, 0, 0},
        {ID_SEND, message_to(0xFFFE, 8), 12, 0, 0},
        {ID_RECEIVE, message_to(0xFFFE, 0), 13, 0, 0},
        {ID_SEND, message_to(0xFFFD, 8), 14, 0, 0},
        {ID_CLOSE, 0, 15, 0, 0},
    };
    write_records("tautrace.0.0.0.trc", records, CTI_LENGTH(records), layouts[0]);
    file_write_text(scratch_path("events.0.edf"), sample_edf);
    assert_lines(read_folder().messages, "0.0.0 to 65533 tag 0: 8 bytes at 14\n");

    write_thread(0xFFFE, 0, layouts[0], sample_edf);
    assert_contains(read_folder().messages, "0.0.0 to 65534 tag 0: 8 bytes at 12\n");
}

Test(trace, warns_of_missing_nodes)
{
    write_thread(0, 0, layouts[0], sample_edf);
    write_thread(1, 0, layouts[0], sample_edf);
    assert_lines(read_folder().warnings, "");
    file_write_text(scratch_path("events.2.edf"), sample_edf);
    assert_contains(read_folder().warnings, "node 2 is missing");
    write_merged("tau", layouts[0]);
    assert_contains(read_input(scratch_path("tau.trc"), NULL).warnings, "nodes 1-2 are missing");
}

Test(trace, reads_gzipped_files_alike)
{
    write_thread(0, 0, layouts[0], sample_edf);
    write_thread(1, 0, layouts[3], sample_edf);
    write_merged("run", layouts[1]);
    const reading plain = read_folder();
    gzip_files("*");
    for (const char *const *name = LIST("", "tautrace.1.0.0.trc.gz", "events.0.edf.gz"); *name; name++) {
        const reading result = read_input(scratch_path(*name), NULL);
        assert_whole(result, plain.rows);
        assert_lines(text_format("%s%s", result.messages, result.warnings), plain.messages);
        cr_assert(result.start == plain.start && result.end == plain.end);
    }
    assert_whole(read_input(scratch_path("run.trc.gz"), NULL), ROWS_OF("0.0.1", "3.0.0"));
    assert_whole(read_input(scratch_path("run.edf.gz"), NULL), ROWS_OF("0.0.1", "3.0.0"));
}

Test(trace, keeps_the_start_of_a_gzipped_file_that_is_cut_short)
{
    enum { CALLS = 20000, COUNT = SAMPLE_RECORDS + 2 * CALLS };
    tau_record *records = lasting_memory(COUNT * sizeof *records);
    sample_records(0, 0, records);
    for (size_t i = 0; i < 2 * CALLS; i++)
        records[SAMPLE_RECORDS + i] = (tau_record){ID_FLUSH, i % 2 ? -1 : 1, 2000 + i, 0, 0};
    file_write_text(scratch_path("events.0.edf"), sample_edf);
    file_write_text(scratch_path("tau.edf"), sample_edf);
    for (const char *const *name = LIST("tau.trc", "tautrace.0.0.0.trc"); *name; name++) {
        write_records(*name, records, COUNT, layouts[0]);
        gzip_files(*name);
        const reading whole = read_folder();
        assert_whole(whole, text_format("%s0.0.0,FLUSH,20000,20000,20000\n", ROWS_OF("0.0.0")));
        cr_assert(whole.end == 2000 + 2 * CALLS - 1);

        cr_assert(truncate(scratch_path(text_format("%s.gz", *name)), 20000) == 0);
        const reading cut = read_folder();
        assert_contains(cut.damage, text_format("%s.gz: the compressed data is cut short", *name));
        assert_contains(cut.rows, "0.0.0,main,1,100,70\n");
    }
}

static int check_order(size_t location, const CTI_Record *records, size_t count, void *arg)
{
    const char **order = arg;
    for (size_t i = 0; i < count; i++) *order = text_format("%s %zu@%d", *order, location, (int)records[i].time);
    return CTI_SUCCESS;
}

Test(trace, merges_threads_in_time_order)
{
    write_merged("tau", layouts[0]);
    CTI_Reader reader = CTI_READER_NULL;
    const char *order = "";
    cr_assert(!CTI_Init(NULL, NULL) && !CTI_Reader_open(CTI_GROUP_WORLD, scratch_path(""), CTI_DECODER_AUTO, &reader));
    cr_assert(!CTI_Reader_read_merged(reader, (size_t[]){1, 0}, 2, CTI_READ_CALLS, check_order, &order));
    assert_contains(order, " 1@1000 0@1000 1@1010 0@1010 1@1040 0@1040 1@1100 0@1100");
    cr_assert(!CTI_Reader_close(&reader) && !CTI_Finalize());
}
