/* Times in which the tracer did not record the program. */
#include "tests/otf2/described.h"

TestSuite(pauses, .init = start_cti, .fini = end_cti);

static const char *one_location(const char *script)
{
    return described((description){LIST(script)});
}

static const char *profile(CTI_Reader reader)
{
    return without_quotes(profile_text(reader, 0));
}

static const char *records(CTI_Reader reader)
{
    return record_text(reader, 0, CTI_READ_CALLS | CTI_READ_SENDS);
}

Test(pauses, a_flush_is_a_call_after_the_event_that_caused_it)
{
    assert_gives(one_location("0:+1@0 +2@1 -2@2 BufferFlush(f540)@40 +2@40 -2@590 -1@600"), profile,
                 "0,TRACE BUFFER FLUSH,1,500,500\n0,f1,1,600,49\n0,f2,2,551,51\n");
    assert_gives(one_location("0:+1@0 BufferFlush(f30)@10 -1@10 >0@35"), records,
                 "+f1@0 -f1@10=10 +TRACE BUFFER FLUSH@10 -TRACE BUFFER FLUSH@30=20 >0@35");
}

Test(pauses, an_event_inside_a_flush_splits_it)
{
    assert_gives(one_location("0:+1@0 BufferFlush(f30)@10 +2@12 -2@35 -1@40"), profile,
                 "0,TRACE BUFFER FLUSH,1,20,20\n0,f1,1,40,15\n0,f2,1,23,5\n");
}

Test(pauses, a_flush_after_the_last_event_is_no_call)
{
    assert_gives(one_location("0:+1@0 BufferFlush(f30)@10 -1@10"), profile, "0,f1,1,10,10\n");
}

static const char *warnings_of(const char *const locations[])
{
    CTI_Reader reader = open_reader(described((description){locations}), CTI_DECODER_AUTO);
    const char *text = faults_text(reader);
    ok(CTI_Reader_close(&reader));
    return text;
}

Test(pauses, a_flush_gives_a_warning)
{
    assert_contains(warnings_of(LIST("0:+1@0 BufferFlush(f1400)@400 -1@2000", "1:+1@0 BufferFlush(f5400)@400 -1@6000")),
                    "flush its buffers for 6 s in all, and longest on rank 1 (5 s)");
}

#define OFF "MeasurementOnOff(b2)"
#define ON "MeasurementOnOff(b1)"

Test(pauses, switching_off_gives_a_warning_unless_it_is_short_and_between_calls)
{
    assert_contains(warnings_of(LIST("0:" OFF "@10 " ON "@30 " OFF "@50")), "switched off for 20 ms in all");
    assert_contains(warnings_of(LIST("0:+1@0 " OFF "@10 " ON "@12 -1@1000")), "switched off for 2 ms in all");
    assert_same_text(warnings_of(LIST("0:" OFF "@10 " ON "@12 +1@12 -1@1000")), "");
}
