/* Missing, cut and corrupt files. */
#include "tests/otf2/reading.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

TestSuite(damage, .init = start_cti, .fini = end_cti);

enum { CHUNK = 256 * 1024 };

static const char *in(const char *folder, const char *name)
{
    return text_format("%s/%s", folder, name);
}

static void remove_file(const char *folder, const char *name)
{
    cr_assert_eq(remove(in(folder, name)), 0);
}

/* damage is a part of the one sentence expected, or NULL for none. */
static void check(const char *folder, const char *profile, const char *damage)
{
    for (CTI_Decoder decoder = CTI_DECODER_NATIVE; decoder <= CTI_DECODER_LIBOTF2; decoder++) {
        CTI_Reader reader = open_reader(folder, decoder);
        const char *rows = profile_text(reader, 0);
        if (profile) assert_same_text(rows, profile);
        cr_assert_eq(faults_of(reader)->damage_count, damage ? 1 : 0);
        if (damage) assert_contains(faults_of(reader)->damage[0], damage);
        ok(CTI_Reader_close(&reader));
    }
}

static const char *const first_only = "0,\"f1\",1,5,5\n";

static const char *two_locations(void)
{
    return scripted(LIST("+1@0 -1@5", "+2@0 +3@1 -3@4 -2@9"));
}

Test(damage, a_bad_event_file_is_named_and_the_rest_is_kept)
{
    const char *folder = two_locations();
    cr_assert_eq(truncate(in(folder, "traces/1.evt"), 18 + 3 * 15 + 11), 0);
    check(folder, "0,\"f1\",1,5,5\n1,\"f2\",1,4,1\n1,\"f3\",1,3,3\n", "traces/1.evt: cut short after 74 bytes");
    file_write_text(in(folder, "traces/1.evt"), "");
    check(folder, first_only, "traces/1.evt: the file is empty");
    file_write_text(in(folder, "traces/1.evt"), "this is some other file, and long enough");
    check(folder, first_only, "traces/1.evt: no OTF2 chunk starts at byte 0");
    remove_file(folder, "traces/1.evt");
    check(folder, first_only, "traces/1.evt: No such file");
    cr_assert_eq(mkfifo(in(folder, "traces/1.evt"), 0600), 0);
    check(folder, first_only, "traces/1.evt: not a regular file");
}

Test(damage, local_definitions_are_needed_everywhere_or_nowhere)
{
    const char *folder = two_locations();
    cr_assert_eq(truncate(in(folder, "traces/1.def"), 18), 0);
    check(folder, first_only, "traces/1.def: cut short after 18 bytes; location 1 is left out");
    remove_file(folder, "traces/1.def");
    check(folder, first_only, "traces/1.def: No such file");
    remove_file(folder, "traces/0.def");
    check(folder, "0,\"f1\",1,5,5\n1,\"f2\",1,9,6\n1,\"f3\",1,3,3\n", NULL);
}

Test(damage, a_location_that_declares_no_events_needs_no_files)
{
    const char *folder = generated((trace_shape){.locations = 2});
    remove_file(folder, "traces/1.evt");
    remove_file(folder, "traces/1.def");
    check(folder, "", NULL);
}

Test(damage, a_block_of_zeros_does_not_pass_for_the_end_of_a_chunk)
{
    const char *folder = generated((trace_shape){1, 50000, .small_chunks = true});
    size_t size = 0;
    char *bytes = file_read(in(folder, "traces/0.evt"), &size);
    memset(bytes + CHUNK - 8192, 0, 8192);
    file_write(in(folder, "traces/0.evt"), bytes, size);
    check(folder, NULL, "of its events missing");
}

Test(damage, nothing_readable_is_a_failure)
{
    const char *folder = two_locations();
    const CTI_Faults *faults = NULL;
    remove_file(folder, "traces/0.evt");
    file_write_text(in(folder, "traces/1.evt"), "");
    CTI_Reader reader = open_reader(folder, CTI_DECODER_AUTO);
    assert_same_text(profile_text(reader, 0), "");
    assert_fails(CTI_Reader_faults(reader, &faults), CTI_ERR_FORMAT, "traces/0.evt: No such file");
    ok(CTI_Reader_close(&reader));

    cr_assert_eq(truncate(in(folder, "traces.def"), 1000), 0);
    assert_fails(CTI_Reader_open(CTI_GROUP_WORLD, folder, 0, &reader), CTI_ERR_FORMAT, "traces.def: cut short");
    remove_file(folder, "traces.def");
    assert_fails(CTI_Reader_open(CTI_GROUP_WORLD, folder, 0, &reader), CTI_ERR_SYSTEM, "traces.def: No such file");
    file_write_text(in(folder, "traces.otf2"), "text");
    assert_fails(CTI_Reader_open(CTI_GROUP_WORLD, folder, 0, &reader), CTI_ERR_FORMAT, "traces.otf2: not an OTF2");
}

Test(damage, a_definition_is_checked_up_to_its_last_field)
{
    enum { HEADER = 18, REGION = 15 };
    const char *folder = two_locations();
    size_t size = 0;
    unsigned char *bytes = (unsigned char *)file_read(in(folder, "traces.def"), &size);
    size_t start = HEADER;
    while (bytes[start] != REGION) start += 2 + bytes[start + 1];
    bytes[start + 1 + bytes[start + 1]] = 1; /* the length of its flags, which now pass its end */
    file_write(in(folder, "traces.def"), bytes, size);
    CTI_Reader reader = CTI_READER_NULL;
    assert_fails(CTI_Reader_open(CTI_GROUP_WORLD, folder, CTI_DECODER_NATIVE, &reader), CTI_ERR_FORMAT,
                 text_format("traces.def: malformed record at byte %zu", start));
}

/* NULL if the archive does not open, which must then be said with a file's name. */
static const char *try_reading(const char *folder, CTI_Decoder decoder, unsigned what)
{
    CTI_Reader reader = CTI_READER_NULL;
    if (CTI_Reader_open(CTI_GROUP_WORLD, folder, decoder, &reader) != CTI_SUCCESS) {
        assert_contains(CTI_Error_message(), folder);
        return NULL;
    }
    const char *text = digest(reader, what);
    ok(CTI_Reader_close(&reader));
    return text;
}

static const trace_shape small_and_rich = {
    1, 300, .seed = 3, .irregular = true, .mapped = true, .clocked = true, .counters = true, .every_kind = true};

/* Both decoders must keep the same part, and say that it is a part. */
static void cut(const char *folder, const char *name, size_t from, size_t to, size_t step)
{
    size_t size = 0;
    const char *bytes = file_read(in(folder, name), &size);
    /* The last bytes come after the end mark. */
    for (size_t length = from; length < to && length + 3 < size; length += step) {
        file_write(in(folder, name), bytes, length);
        const char *native = try_reading(folder, CTI_DECODER_NATIVE, READ_ALL & ~CTI_READ_COUNTS);
        const char *library = try_reading(folder, CTI_DECODER_LIBOTF2, READ_ALL & ~CTI_READ_COUNTS);
        assert_same_text(native ? native : "", library ? library : "");
        if (native) assert_contains(native, name);
    }
    file_write(in(folder, name), bytes, size);
}

Test(damage, files_cut_at_many_offsets)
{
    const char *folder = generated(small_and_rich);
    cut(folder, "traces.otf2", 0, SIZE_MAX, 1);
    cut(folder, "traces.def", 0, SIZE_MAX, 397);
    cut(folder, "traces/0.def", 0, SIZE_MAX, 67);
    cut(folder, "traces/0.evt", 0, 70, 1);
    cut(folder, "traces/0.evt", 70, SIZE_MAX, 331);
}

Test(damage, an_event_file_cut_around_a_later_chunks_header)
{
    cut(generated((trace_shape){1, 23000, .small_chunks = true}), "traces/0.evt", CHUNK - 6, CHUNK + 33, 3);
}

static void corrupt(const char *folder, const char *name, int rounds, rng *random)
{
    size_t size = 0;
    const char *bytes = file_read(in(folder, name), &size);
    unsigned char *copy = lasting_memory(size);
    for (int round = 0; round < rounds; round++) {
        memcpy(copy, bytes, size);
        for (uint64_t spots = 1 + rng_below(random, 3); spots > 0; spots--) {
            const unsigned char telling[] = {0, 1, 2, 4, 5, 8, 12, 13, 18, 0xFF, (unsigned char)rng_next(random)};
            copy[rng_below(random, size)] = telling[rng_below(random, sizeof telling)];
        }
        file_write(in(folder, name), copy, size);
        (void)try_reading(folder, CTI_DECODER_NATIVE, READ_ALL & ~(round % 2 ? CTI_READ_COUNTS : 0));
        (void)try_reading(folder, CTI_DECODER_LIBOTF2, READ_ALL);
    }
    file_write(in(folder, name), bytes, size);
}

Test(damage, corrupt_bytes_give_an_error_or_balanced_records)
{
    const char *folder = generated(small_and_rich);
    rng random = {4};
    for (const char *const *name = LIST("traces.otf2", "traces.def", "traces/0.def", "traces/0.evt"); *name; name++)
        corrupt(folder, *name, 80, &random);
}
