/* Which files make up a profile, and the merged form. */
#include "tests/tau/reading.h"
#include "tests/tau/samples.h"

#include <string.h>
#include <sys/stat.h>

static void write_thread(const char *name, const char *metric, int value)
{
    file_write_text(scratch_path(name), text_format("1 templated_functions_MULTI_%s\n# Name\n\"f\" 1 0 %d %d 0\n"
                                                    "0 aggregates\n",
                                                    metric, value, value));
}

Test(profile_set, orders_threads_by_number_and_ignores_other_files)
{
    const char *const *names = LIST("profile.10.0.0", "profile.2.0.10", "profile.2.0.9", "profile.-1.0.0", "dump.3.0.0",
                                    "profile.4.0.0.bak", "profile.05.0.0", "profile.6.0", "MULTI__TIME.tar");
    for (; *names; names++) write_thread(*names, "TIME", 1);
    const reading result = read_input(scratch_path(""), NULL);
    cr_assert(strcmp(result.rows, "2.0.9,f,1,1,1\n2.0.10,f,1,1,1\n10.0.0,f,1,1,1\n") == 0, "%s", result.rows);
    assert_contains(result.about, "without node -1");
}

Test(profile_set, reads_node_minus_one_if_there_is_no_other)
{
    write_thread("profile.-1.0.0", "TIME", 1);
    assert_whole(read_input(scratch_path(""), NULL), "-1.0.0,f,1,1,1\n");
}

Test(profile_set, has_a_folder_for_each_metric)
{
    write_thread("MULTI__A_b_1/profile.0.0.0", "A:b=1", 5);
    write_thread("MULTI__P_WALL_CLOCK_TIME/profile.0.0.0", "P_WALL_CLOCK_TIME", 7);
    write_thread("MULTI__P_WALL_CLOCK_TIME/profile.1.0.0", "P_WALL_CLOCK_TIME", 8);
    const reading times = read_input(scratch_path(""), NULL);
    assert_whole(times, "0.0.0,f,1,7,7\n1.0.0,f,1,8,8\n");
    assert_contains(times.about, "P_WALL_CLOCK_TIME* A:b=1");

    const reading counts = read_input(scratch_path(""), "A:b=1");
    assert_lines(counts.rows, "0.0.0,f,1,5,5\n");
    assert_contains(counts.damage, "MULTI__A_b_1/profile.1.0.0");
    assert_whole(read_input(scratch_path("MULTI__A_b_1/"), NULL), "0.0.0,f,1,5,5\n");
}

Test(profile_set, does_not_add_up_different_metrics)
{
    write_thread("profile.0.0.0", "TIME", 1);
    write_thread("profile.1.0.0", "PAPI_TOT_CYC", 2);
    const reading result = read_input(scratch_path(""), NULL);
    assert_lines(result.rows, "0.0.0,f,1,1,1\n");
    assert_contains(result.damage, "profile.1.0.0: line 2: it measures PAPI_TOT_CYC, and the files beside it TIME");
}

Test(profile_set, takes_the_metric_from_metadata_that_only_rank_0_has)
{
    file_write_text(scratch_path("profile.0.0.0"),
                    "0 templated_functions\n# <metadata><attribute><name>Metric Name</name><value>ENERGY</value>"
                    "</attribute></metadata>\n0 aggregates\n");
    write_thread("profile.1.0.0", "TIME", 1);
    const reading result = read_input(scratch_path(""), NULL);
    assert_whole(result, "1.0.0,f,1,1,1\n");
    assert_contains(result.about, "; ENERGY");
}

Test(profile_set, reads_dumps_and_asks_when_there_are_several)
{
    write_thread("dump__Mon-Jan-5-10:00:00-2026__.0.0.0", "TIME", 1);
    assert_whole(read_input(scratch_path(""), NULL), "0.0.0,f,1,1,1\n");
    write_thread("sel_dump.0.0.0", "TIME", 2);
    write_thread("sel_dump.1.0.0", "TIME", 3);
    assert_contains(read_input(scratch_path(""), NULL).error, "dump__Mon-Jan-5-10:00:00-2026__, sel_dump");
    assert_whole(read_input(scratch_path("sel_dump.1.0.0"), NULL), "0.0.0,f,1,2,2\n1.0.0,f,1,3,3\n");
    write_thread("dump.0.0.0", "TIME", 4);
    assert_whole(read_input(scratch_path(""), NULL), "0.0.0,f,1,4,4\n");
}

Test(profile_set, reads_past_files_that_are_unreadable)
{
    cr_assert(mkfifo(scratch_path("profile.0.0.0"), 0600) == 0);
    write_thread("profile.1.0.0", "PAPI_TOT_CYC", 1);
    const reading result = read_input(scratch_path(""), NULL);
    assert_lines(result.rows, "1.0.0,f,1,1,1\n");
    assert_contains(result.damage, "profile.0.0.0");
}

Test(profile_set, says_what_it_looked_for)
{
    const char *error = read_input(scratch_folder(), NULL).error;
    assert_contains(error, "profile.N.C.T");
    assert_contains(error, "tautrace.N.C.T.trc");
}

Test(profile_set, warns_of_missing_nodes)
{
    write_thread("profile.0.0.0", "TIME", 1);
    write_thread("profile.1.0.0", "TIME", 1);
    write_thread("profile.1.0.4", "TIME", 1);
    assert_lines(read_input(scratch_path(""), NULL).warnings, "");
    write_thread("profile.3.0.0", "TIME", 1);
    assert_lines(read_input(scratch_path(""), NULL).warnings,
                 "node 2 is missing, so the results cover only a part of the run\n");
    for (int node = 7; node < 100; node += 2) write_thread(text_format("profile.%d.0.0", node), "TIME", 1);
    assert_contains(read_input(scratch_path(""), NULL).warnings, "nodes 2, 4-6, 8, 10, 12, 14, 16, 18 and others are");
}

Test(profile_set, reads_gzipped_files_and_warns_if_only_some_are)
{
    static const char rows[] = "0.0.0,f,1,1,1\n1.0.0,f,1,2,2\n";
    write_thread("MULTI__TIME/profile.0.0.0", "TIME", 1);
    write_thread("MULTI__TIME/profile.1.0.0", "TIME", 2);
    gzip_files("*/profile.1.0.0");
    assert_whole(read_input(scratch_path(""), NULL), rows);
    assert_contains(read_input(scratch_path(""), NULL).warnings, "profile.1.0.0.gz was read in its place");
    gzip_files("*/profile.0.0.0");
    assert_whole(read_input(scratch_path("MULTI__TIME/profile.1.0.0.gz"), NULL), rows);
    assert_lines(read_input(scratch_path(""), NULL).warnings, "");
}

Test(profile_set, notices_a_wrong_gzip_checksum_after_a_whole_profile)
{
    write_thread("profile.0.0.0", "TIME", 1);
    gzip_files("*");
    size_t size = 0;
    char *bytes = file_read(scratch_path("profile.0.0.0.gz"), &size);
    bytes[size - 8] ^= 1;
    file_write(scratch_path("profile.0.0.0.gz"), bytes, size);
    assert_contains(read_input(scratch_path(""), NULL).damage, "profile.0.0.0.gz: the compressed data is damaged");
}

static reading read_merged(size_t size, const char *metric)
{
    file_write(scratch_path("tauprofile.xml"), sample_merged_profile, size);
    return read_input(scratch_path(""), metric);
}

#define MERGED_ROWS "0.0.0,main,1,100,40\n0.0.0,f<a>(),2,60,60\n10.0.0,main,1,7,5\n10.0.0,own,1,2,2\n"

Test(merged_profile, holds_every_thread_and_metric)
{
    const reading result = read_merged(sample_merged_profile_size, NULL);
    assert_whole(result, MERGED_ROWS);
    assert_lines(result.paths, "0.0.0 /main/f<a>(): 2 60 60\n");
    assert_lines(result.messages, "0.0.0 to 2: 2 messages, 12 bytes\n");
    assert_contains(result.about, "merged TAU profile; TAU 2.30; TIME* PAPI_TOT_CYC");
    assert_whole(read_merged(sample_merged_profile_size, "PAPI_TOT_CYC"),
                 "0.0.0,main,1,1000,400\n0.0.0,f<a>(),2,600,600\n10.0.0,main,1,70,50\n10.0.0,own,1,20,20\n");
}

Test(merged_profile, reads_alike_with_any_line_ends)
{
    const char *whole = text_format("%s%s", sample_merged_profile, strchr(sample_merged_profile, 0) + 1);
    for (const char *const *end = LIST("\r\n", "\r", "\n\n"); *end; end++) {
        file_write_text(scratch_path("tauprofile.xml"), replaced(whole, "\n", *end));
        assert_whole(read_input(scratch_path(""), NULL), MERGED_ROWS);
    }
}

Test(merged_profile, is_read_when_gzipped_in_one_part_or_several)
{
    file_write(scratch_path("a"), sample_merged_profile, 500);
    file_write(scratch_path("b"), sample_merged_profile + 500, sample_merged_profile_size - 500);
    gzip_files("?");
    assert_status(
        run_with(LIST("sh", "-c", "cat a.gz b.gz >tauprofile.xml.gz"), (run_options){.folder = scratch_path("")}), 0);
    assert_whole(read_input(scratch_path(""), NULL), MERGED_ROWS);
    file_write_text(scratch_path("tauprofile.xml"), "of another run");
    assert_whole(read_input(scratch_path("tauprofile.xml.gz"), NULL), MERGED_ROWS);
}

Test(merged_profile, is_chosen_by_its_path)
{
    write_thread("profile.0.0.0", "TIME", 1);
    assert_whole(read_merged(sample_merged_profile_size, NULL), "0.0.0,f,1,1,1\n");
    assert_whole(read_input(scratch_path("tauprofile.xml"), NULL), MERGED_ROWS);
}

Test(merged_profile, notices_cuts_inside_a_root)
{
    for (size_t size = 0; size < sample_merged_profile_size; size += 3) {
        const char *text = text_format("%.*s", (int)size, sample_merged_profile);
        if (strlen(text) < size)
            text = text_format("%.*s", (int)(size - strlen(text) - 1), &sample_merged_profile[strlen(text) + 1]);
        if (text_count(text, "<profile_xml>") == text_count(text, "</profile_xml>")) continue;
        const reading result = read_merged(size, NULL);
        assert_contains(text_format("%s%s", result.error, result.damage), "tauprofile.xml: line ");
    }
}

Test(several_metrics, come_from_one_reading_of_a_merged_file)
{
    file_write(scratch_path("tauprofile.xml"), sample_merged_profile, sample_merged_profile_size);
    assert_lines(
        read_input(scratch_path(""), "TIME,PAPI_TOT_CYC").values,
        "0.0.0 main 100/40 1000/400\n0.0.0 f<a>() 60/60 600/600\n10.0.0 main 7/5 70/50\n10.0.0 own 2/2 20/20\n");
}
