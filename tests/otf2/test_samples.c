/* Calling contexts: samples, and enters and leaves that come with their whole path. */
#include "tests/otf2/described.h"

TestSuite(samples, .init = start_cti, .fini = end_cti);

#define SAMPLE(context, distance) "CallingContextSample(" #context "," #distance ",0)"
#define ENTER(context, distance) "CallingContextEnter(" #context "," #distance ")"
#define LEAVE(context) "CallingContextLeave(" #context ")"

static void check(const char *script, const char *expected)
{
    assert_gives(described((description){LIST(script)}), profile_and_faults, expected);
}

/* clang-format off */
Test(samples, a_path_holds_until_the_next_event_and_the_last_gets_no_time)
{
    check("0:" SAMPLE(12, 3) "@0 " SAMPLE(12, 1) "@10 " SAMPLE(12, 2) "@30 " SAMPLE(134, 3) "@60 " SAMPLE(12, 2) "@100",
          "0,f1,1,100,0\n0,f2,3,60,60\n0,f3,1,40,0\n0,f4,1,40,40\nsampled 1\n");
}

Test(samples, an_enter_opens_its_callers_and_a_leave_keeps_them)
{
    check("0:" ENTER(123, 4) "@0 " LEAVE(123) "@10 " ENTER(14, 2) "@30 " LEAVE(14) "@35",
          "0,f1,1,35,0\n0,f2,1,30,20\n0,f3,1,10,10\n0,f4,1,5,5\n");
}

Test(samples, a_sample_never_enters_an_entered_call_again)
{
    check("0:" ENTER(1, 2) "@0 " SAMPLE(12, 4) "@5 " SAMPLE(11, 9) "@10 " LEAVE(1) "@30",
          "0,f1,2,30,25\n0,f2,1,5,5\nsampled 1\n");
}

Test(samples, paths_need_not_show_the_calls_that_were_entered)
{
    check("0:+7@0 " SAMPLE(12, 3) "@10 " SAMPLE(13, 2) "@20 -7@50",
          "0,f1,1,40,0\n0,f2,1,10,10\n0,f3,1,30,30\n0,f7,1,50,10\nsampled 1\n");
}
/* clang-format on */

/* Long runs of repeated calls keep the native decoder in its fast path, which must follow the same rules. */
Test(samples, the_decoders_agree_on_random_paths)
{
    rng random = {3};
    const char *script = "0:+0@0";
    unsigned entered[4];
    unsigned depth = 0;
    for (unsigned time = 1; time < 1500; time++) {
        unsigned path = depth ? entered[depth - 1] : 0;
        const uint64_t choice = rng_below(&random, 20);
        if (path > 999 || (depth > 0 && choice < 9)) {
            script = text_format("%s CallingContextLeave(%u)@%u", script, entered[--depth], time);
            continue;
        }
        do path = 10 * path + 1 + (unsigned)rng_below(&random, 2);
        while (path < 999 && rng_below(&random, 5) == 0);
        const unsigned distance = (unsigned)rng_below(&random, 4);
        if (choice < 18) entered[depth++] = path;
        script = text_format("%s CallingContext%s(%u,%u,0)@%u", script, choice < 18 ? "Enter" : "Sample", path,
                             distance, time);
    }
    const char *folder = described((description){LIST(script)});
    CTI_Reader readers[] = {open_reader(folder, CTI_DECODER_NATIVE), open_reader(folder, CTI_DECODER_LIBOTF2)};
    assert_same_text(digest(readers[0], READ_ALL), digest(readers[1], READ_ALL));
    cr_assert_eq(faults_of(readers[0])->skipped_leaves + faults_of(readers[0])->stray_leaves, 0);
    for (int i = 0; i < 2; i++) ok(CTI_Reader_close(&readers[i]));
}
