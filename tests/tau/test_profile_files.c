/* The grammar of one profile file. */
#include "tests/tau/reading.h"
#include "tests/tau/samples.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

#define LEGEND "# Name Calls Subrs Excl Incl ProfileCalls"
#define SAMPLE_ROWS "0.0.0,main,1,1000,100.25\n0.0.0,\"say \"\"hi\"\" 3 4\",1500,899.75,899.75\n"

static reading read_rows(const char *rows, const char *ending)
{
    return read_profile(
        text_format("%zu templated_functions\n" LEGEND "\n%s0 aggregates\n%s", text_count(rows, "\n"), rows, ending));
}

static void assert_sample(reading result)
{
    assert_whole(result, SAMPLE_ROWS);
    assert_lines(result.paths, "0.0.0 /main/say \"hi\" 3 4: 1500 899.75 899.75\n");
    assert_lines(result.messages, "0.0.0 to 7: 3 messages, 10 bytes\n");
    assert_contains(result.user_events, "node 7: 3 from 2 to 6, mean 3.33333, squares 44\n");
    assert_lines(result.metadata, "TAU Version: 2.34\nCommand: a <b> &amp;\n");
    assert_contains(result.about, "TAU profile (profile.*); TAU 2.34; TIME*");
}

Test(profile_file, reads_alike_however_it_was_saved)
{
    assert_sample(read_profile(sample_profile));
    assert_sample(read_profile(replaced(sample_profile, "\n", "\r\n")));
    assert_sample(read_profile(replaced(sample_profile, "\n", "\r")));
    assert_sample(read_profile(replaced(sample_profile, "\n", "\n\n \t\n")));
    assert_sample(read_profile(replaced(sample_profile, " \n", "\n")));
    assert_sample(read_profile(replaced(sample_profile, " 0 ", "\t0  ")));
    assert_sample(read_profile(replaced(sample_profile, " # <meta", "<meta")));
    assert_sample(read_profile(text_format("\xEF\xBB\xBF%s", sample_profile)));
    assert_sample(read_profile_bytes(sample_profile, strlen(sample_profile) - 1));
}

Test(profile_file, reads_alike_in_a_locale_with_a_decimal_comma)
{
    if (!file_exists("/usr/share/i18n/locales/de_DE")) cr_skip_test("the locales package is not installed");
    assert_status(run(LIST("localedef", "-i", "de_DE", "-f", "ISO-8859-1", scratch_path("comma"))), 0);
    setenv("LOCPATH", scratch_path(""), 1);
    cr_assert(setlocale(LC_NUMERIC, "comma"));
    const reading result = read_profile(sample_profile);
    setlocale(LC_NUMERIC, "C");
    assert_whole(result, replaced(replaced(SAMPLE_ROWS, ".25", ",25"), ".75", ",75"));
}

Test(profile_file, takes_a_decimal_comma_unless_it_could_separate_thousands)
{
    assert_whole(read_rows("\"f\" 1 0 0,125 1234,500 0\n", ""), "0.0.0,f,1,1234.5,0.125\n");
    assert_contains(read_rows("\"f\" 1 0 1,250 1,250 0\n", "").damage, "line 3: '1,250' is ambiguous");
}

Test(profile_file, takes_names_apart_from_the_right)
{
    assert_whole(read_rows("\"a \"b\" 1 2 3 4 0\" 1 0 5 6 0\n"
                           "\"c GROUP=\"d\"\" 1 0 1.2E+16 1.2E+16 0 GROUP=\"e\"\n"
                           "\"GROUP=\" 1 0 1 1 0 GROUP=\"\"\n"
                           "\"  f   g \" 1 0 1 2 0\n"
                           "\"f g\" 2 0 3 4 0\n",
                           ""),
                 "0.0.0,\"a \"\"b\"\" 1 2 3 4 0\",1,6,5\n"
                 "0.0.0,\"c GROUP=\"\"d\"\"\",1,12000000000000000,12000000000000000\n"
                 "0.0.0,GROUP=,1,1,1\n0.0.0,f g,3,6,4\n");
}

Test(profile_file, ignores_what_is_left_of_a_longer_profile)
{
    assert_sample(read_profile(text_format("%sork\" 1 0 5 5 0\n\"g\" 1 0 5 5 0\n0 aggregates\n", sample_profile)));
    assert_whole(read_rows("\"f\" 1 0 1 1 0\n", "1 0 5 5 0\n0 aggregates\n"), "0.0.0,f,1,1,1\n");
}

Test(profile_file, takes_very_long_lines)
{
    const char *name = text_format("%0*d", 1 << 20, 7);
    const reading result = read_rows(text_format("\"%s\" 1 0 1 1 0\n", name), "");
    cr_assert(strcmp(result.rows, text_format("0.0.0,%s,1,1,1\n", name)) == 0);
}

Test(profile_file, leaves_out_rows_that_repeat_time)
{
    const reading result = read_rows("\"main\" 1 0 9 9 0 GROUP=\"TAU_SAMPLER\"\n"
                                     "\"[CONTEXT] main\" 1 0 0 9 0\n"
                                     "\"main => [CONTEXT] main => [SAMPLE] f\" 1 0 9 9 0\n"
                                     "\"[UNWIND] f\" 1 0 0 9 0 GROUP=\"TAU_UNWIND\"\n"
                                     "\"[CALLSITE] f\" 1 0 9 9 0 GROUP=\"TAU_USER\"\n"
                                     "\"[SUMMARY] f\" 1 0 9 9 0\n"
                                     "\"main  [ <n> = <1> ] \" 1 0 9 9 0\n"
                                     "\"by group\" 1 0 9 9 0 GROUP=\"TAU_USER | TAU_PARAM\"\n"
                                     "\"never ran\" 0 0 0 0 0\n"
                                     "\"g [THROTTLED]\" 100001 0 2 2 0 GROUP=\"TAU_DISABLE\"\n",
                                     "");
    assert_whole(result, "0.0.0,main,1,9,9\n0.0.0,g [THROTTLED],100001,2,2\n");
    assert_lines(result.paths, "");
}

Test(profile_file, reads_old_variants)
{
    const reading result = read_profile("2 templated_functions_hw_counters\n"
                                        "# Name Calls Subrs Excl Incl SumExclSqr ProfileCalls\n"
                                        "\"f\" 2 0 5 6 13 2 GROUP=\"A\"\n2 3\n3 3\n"
                                        "\"g\" 1 0 1 1 1 0\n"
                                        "1 aggregates\ncoll 1 2 3\n");
    assert_whole(result, "0.0.0,f,2,6,5\n0.0.0,g,1,1,1\n");
    assert_lines(text_format("%s\n", result.about), "TAU profile (profile.*); TAU; HW_COUNTER\n");
}

Test(profile_file, counts_impossible_values_and_reads_them_as_zero)
{
    const reading result = read_rows("\"f\" 1 0 -3 7 0\n\"g\" 1 0 NAN INF 0\n\"h\" 1 0 1 1.844674407370955E+19 0\n",
                                     "1 userevents\n\"e\" 1 NAN NAN NAN NAN\n");
    assert_whole(result, "0.0.0,f,1,7,0\n0.0.0,g,1,0,0\n0.0.0,h,1,0,1\n");
    cr_assert(result.invalid_values == 5);
}

Test(profile_file, merges_user_events_of_one_name)
{
    const reading result = read_rows("", "3 userevents\n# eventname numevents max min mean sumsqr\n"
                                         "\"a \"b\" \" 1 2 2 2 4\n\"a \"b\"\" 3 8 4 6 116\n"
                                         "\"CUDA idle\" 0 -1.7E+308 1.7E+308 NAN 0\n");
    assert_lines(result.user_events, "0.0.0 a \"b\": 4 from 2 to 8, mean 5, squares 120\n");
    cr_assert(result.invalid_values == 0);
}

Test(profile_file, decodes_metadata)
{
    const reading result = read_profile(
        "0 templated_functions_MULTI_A\n" LEGEND " # <metadata>"
        "<attribute><name>Metric Name</name><value>PAPI_NATIVE:a=1 b</value></attribute>"
        "<attribute><name>text</name><value>&lt;&amp;lt;&quot;&apos;&gt;&#xa;]]&gt;</value></attribute>"
        "<attribute><name>timed</name><timer_context>main</timer_context><call_number>1</call_number>"
        "<timestamp>5</timestamp><value>v</value></attribute>"
        "<attribute><name>nested</name><value><attribute><name>a</name><value>1</value></attribute>"
        "<attribute><name>b</name><value><array_element>2</array_element><array_element>3</array_element></value>"
        "</attribute></value></attribute></metadata>\n0 aggregates\n");
    assert_lines(result.metadata,
                 "Metric Name: PAPI_NATIVE:a=1 b\ntext: <&lt;\"'>\n]]>\ntimed: v\nnested: a=1, b=2, 3\n");
    assert_contains(result.about, "; PAPI_NATIVE:a=1 b");
}

Test(profile_file, names_the_line_of_damage_and_keeps_what_came_before)
{
    const reading result = read_profile(replaced(sample_profile, "8.9975E+02", "9O0"));
    assert_contains(result.damage, "profile.0.0.0: line 4: '9O0' is not a number");
    assert_lines(result.rows, "0.0.0,main,1,1000,100.25\n");
    assert_contains(read_profile(replaced(sample_profile, "4 temp", "5 temp")).damage, "line 7: expected timer 5 of 5");
    assert_contains(read_profile(replaced(sample_profile, " 1 2 100", " 1 100")).damage, "expected 5 numbers, found 4");
    assert_contains(read_profile("").damage, "the file is empty");
    assert_contains(read_profile("hello\n").damage, "line 1: expected a count and 'templated_functions'");
    assert_contains(read_profile_bytes("\xFF\xFE\x34\0", 4).damage, "UTF-16");
}

Test(profile_file, notices_every_cut_that_loses_data)
{
    const size_t timers_end = (size_t)(strstr(sample_profile, "\n2 userevents") - sample_profile);
    for (size_t size = 0; size < strlen(sample_profile) - 1; size++) {
        const reading result = read_profile_bytes(sample_profile, size);
        const bool looks_whole = size == timers_end || size == timers_end + 1;
        cr_assert(!*result.damage == looks_whole, "cut to %zu bytes: '%s'", size, result.damage);
        cr_assert(strncmp(result.rows, SAMPLE_ROWS, strlen(result.rows)) == 0, "%s", result.rows);
    }
}
