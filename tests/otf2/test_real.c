/* Archives from real producers, and hard cases, against their known answers. */
#include "tests/otf2/reading.h"

#include <inttypes.h>
#include <libgen.h>
#include <string.h>

TestSuite(real, .init = start_cti, .fini = end_cti);

/* Files differ in which names they quote. */
static const char *unquoted_lines(const char *lines)
{
    return sorted_lines(without_quotes(lines));
}

static const char *expected_rows(const char *path)
{
    return unquoted_lines(strchr(file_read(path, NULL), '\n') + 1);
}

enum { MOST_RANKS = 64 };

typedef struct {
    int sender;
    uint64_t messages[MOST_RANKS][MOST_RANKS], bytes[MOST_RANKS][MOST_RANKS];
} matrix;

static int add_sends(size_t location, const CTI_Record *records, size_t count, void *arg)
{
    matrix *self = arg;
    for (size_t i = 0; i < count; i++) {
        const uint32_t peer = records[i].message.peer;
        if (peer >= MOST_RANKS) return CTI_Error_set(CTI_ERR_LIMIT, "location %zu sends to %" PRIu32, location, peer);
        self->messages[self->sender][peer]++;
        self->bytes[self->sender][peer] += records[i].message.bytes;
    }
    return CTI_SUCCESS;
}

static const char *matrix_text(CTI_Reader reader)
{
    matrix *sums = lasting_memory(sizeof *sums);
    for (size_t i = 0; i < location_count(reader); i++) {
        const CTI_Location *location = NULL;
        ok(CTI_Reader_location(reader, i, &location));
        sums->sender = location->rank;
        ok(CTI_Reader_read(reader, i, CTI_READ_SENDS, add_sends, sums, NULL));
    }
    const char *text = "";
    for (int from = 0; from < MOST_RANKS; from++)
        for (int to = 0; to < MOST_RANKS; to++)
            if (sums->messages[from][to])
                text = text_format("%s%d,%d,%" PRIu64 ",%" PRIu64 "\n", text, from, to, sums->messages[from][to],
                                   sums->bytes[from][to]);
    return sorted_lines(text);
}

static void check_archive(const char *folder)
{
    const char *everything[2];
    for (int i = 0; i < 2; i++) {
        CTI_Reader reader = open_reader(folder, i ? CTI_DECODER_LIBOTF2 : CTI_DECODER_NATIVE);
        assert_same_text(unquoted_lines(profile_text(reader, 0)),
                         expected_rows(text_format("%s/expected-profile.csv", folder)));
        assert_same_text(matrix_text(reader), expected_rows(text_format("%s/expected-comm.csv", folder)));
        everything[i] = digest(reader, READ_ALL);
        cr_assert_eq(faults_of(reader)->damage_count, 0, "%s", faults_of(reader)->damage[0]);
        cr_assert_eq(faults_of(reader)->warning_count, 0, "%s", faults_of(reader)->warnings[0]);
        ok(CTI_Reader_close(&reader));
    }
    assert_same_text(everything[0], everything[1]);
}

static void check_archives(const char *parent)
{
    const char *const *answers = paths_matching(text_format("%s/*/expected-profile.csv", shared_path(parent)));
    cr_assert_not_null(*answers);
    for (; *answers; answers++) {
        const char *folder = dirname(text_format("%s", *answers));
        if (*paths_matching(text_format("%s/*.otf2", folder))) check_archive(folder);
    }
}

Test(real, public_archives)
{
    check_archives("data/public/otf2");
}

Test(real, hard_cases)
{
    check_archives("data/cases/otf2");
}

Test(real, tasks_samples_and_cancelled_sends)
{
    check_archives("data/records");
}

Test(real, damaged_cases_give_a_partial_result)
{
    const char *const cases[][2] = {
        {"cut-short", ".evt: cut short"}, {"lost-events", "1.evt: No such"}, {"lost-mapping", "1.def: No such"}};
    for (int i = 0; i < 6; i++) {
        const char *folder = shared_path(text_format("data/cases/damaged/%s", cases[i / 2][0]));
        CTI_Reader reader = open_reader(folder, i % 2 ? CTI_DECODER_LIBOTF2 : CTI_DECODER_NATIVE);
        assert_contains(profile_text(reader, 0), "0,\"");
        cr_assert_eq(faults_of(reader)->damage_count, 1);
        assert_contains(faults_of(reader)->damage[0], cases[i / 2][1]);
        ok(CTI_Reader_close(&reader));
    }
}

Test(real, papi_counters_are_metrics)
{
    CTI_Reader reader = open_reader(shared_path("data/public/otf2/pipit-pingpong-papi"), CTI_DECODER_AUTO);
    assert_fails(CTI_Reader_select_metric(reader, "flops"), CTI_ERR_NOT_FOUND, "'PAPI_TOT_CYC'");
    ok(CTI_Reader_select_metric(reader, "PAPI_L2_TCM"));
    /* otf2-print shows 2580 at its enter and 467279 at its leave. */
    assert_contains(profile_text(reader, 0), "0,\"MPI_Init\",1,464699,464699\n");
    ok(CTI_Reader_close(&reader));
}
