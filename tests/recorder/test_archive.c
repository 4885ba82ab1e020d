/* Recordings as OTF2 archives, read back by otf2-print and by the cti command. */
#include "team.h"

#include <otf2-cti.h>

#include <signal.h>
#include <string.h>
#include <sys/resource.h>

enum { RANKS = 3, LARGE = 100000 };

static const char *folder;

/* Rank r sends r + 1 small messages and a large one to the next. Rank 0 also cancels a receive. */
static int ring(int rank)
{
    static const char data[LARGE];
    static _Thread_local char room[LARGE];
    const int next = (rank + 1) % RANKS;
    const int previous = (rank + RANKS - 1) % RANKS;
    for (int i = 0; i <= rank; i++) CTI_TRY(CTI_Send(CTI_GROUP_WORLD, data, 10, CTI_BYTE, next, 1));
    CTI_TRY(CTI_Sendrecv(CTI_GROUP_WORLD, data, LARGE, CTI_BYTE, next, 2, room, LARGE, CTI_BYTE, previous, 2, NULL));
    for (int i = 0; i <= previous; i++)
        CTI_TRY(CTI_Recv(CTI_GROUP_WORLD, room, LARGE, CTI_BYTE, CTI_ANY_SOURCE, CTI_ANY_TAG, NULL));
    if (rank != 0) return CTI_SUCCESS;
    CTI_Request request = CTI_REQUEST_NULL;
    CTI_TRY(CTI_Irecv(CTI_GROUP_WORLD, NULL, 0, CTI_BYTE, 1, 3, &request));
    CTI_TRY(CTI_Cancel(request));
    return CTI_Wait(&request, NULL);
}

static int write_archive(int rank, CTI_Recorder recorder)
{
    (void)rank;
    return CTI_Recorder_write_otf2(recorder, folder);
}

static const char *printed(const char *option)
{
    if (!program_installed("otf2-print")) cr_skip_test("otf2-print is not installed");
    const run_result result = run(LIST("otf2-print", "-Werror", option, text_format("%s/traces.otf2", folder)));
    cr_assert_str_empty(assert_status(result, 0).err);
    cr_assert_eq(text_count(result.out, "INVALID"), 0, "%s", result.out);
    return result.out;
}

static const char *analysed(const char *verb)
{
    if (!file_exists(build_path("tools/cti"))) cr_skip_test("the cti command is not built");
    const run_result result = run(LIST(build_path("tools/cti"), verb, "--strict", "--format", "csv", folder));
    cr_assert_str_empty(assert_status(result, 0).err);
    return result.out;
}

static void assert_count(const char *text, const char *part, size_t count)
{
    cr_assert_eq(text_count(text, part), count, "%s should occur %zu times in\n%s", part, count, text);
}

static void record_ring(size_t capacity)
{
    folder = scratch_path("new/folder");
    play((scenario){.ranks = RANKS, .capacity = capacity, .during = ring, .after = write_archive});
}

Test(archive, otf2_print_counts_its_messages)
{
    record_ring(0);
    const char *text = printed("-A");
    assert_count(text, "\nMPI_ISEND ", 9);
    assert_count(text, "\nMPI_ISEND_COMPLETE ", 9);
    assert_count(text, "\nMPI_IRECV_REQUEST ", 10);
    assert_count(text, "\nMPI_IRECV ", 9);
    assert_count(text, "\nMPI_REQUEST_CANCELLED ", 1);
    assert_count(text, "Length: 100000,", 6);
    assert_count(text, "\nLEAVE ", text_count(text, "\nENTER "));
}

Test(archive, the_command_reads_it)
{
    record_ring(0);
    const char *profile = analysed("profile");
    assert_contains(profile, "\nCTI recording,3,3,");
    assert_contains(profile, "\nCTI search posted queue,3,9,");
    assert_contains(profile, "\nCTI search unexpected queue,3,10,");
    assert_contains(profile, "\nCTI transfer,3,");
    const char *comm = analysed("comm");
    assert_contains(comm, "\n0,1,2,100010");
    assert_contains(comm, "\n1,2,3,100020");
    assert_contains(comm, "\n2,0,4,100030");
}

Test(archive, a_full_buffer_leaves_it_balanced_and_marked)
{
    record_ring(7);
    const char *text = printed("-A");
    assert_count(text, "\nMEASUREMENT_ON_OFF ", RANKS);
    assert_count(text, "\nLOCATION_PROPERTY ", RANKS);
    assert_contains(analysed("profile"), "\nCTI recording,3,3,");
}

static _Thread_local CTI_Request early;

static int post_early(int rank)
{
    return CTI_Irecv(CTI_GROUP_WORLD, NULL, 0, CTI_BYTE, 1 - rank, 0, &early);
}

static int finish_early(int rank)
{
    CTI_TRY(send_empty(1 - rank, 0));
    return CTI_Wait(&early, NULL);
}

Test(archive, a_receive_from_before_the_start_has_no_request)
{
    folder = scratch_folder();
    play((scenario){.ranks = 2, .before = post_early, .during = finish_early, .after = write_archive});
    const char *text = printed("-A");
    assert_count(text, "\nMPI_RECV ", 2);
    assert_count(text, "\nMPI_IRECV", 0);
}

static const char *complaint;

static int fail_to_write(int rank, CTI_Recorder recorder)
{
    REQUIRE(write_archive(rank, recorder) == CTI_ERR_SYSTEM);
    REQUIRE(strstr(CTI_Error_message(), folder) && strstr(CTI_Error_message(), complaint));
    return CTI_SUCCESS;
}

static void assert_refused(const char *text)
{
    complaint = text;
    play((scenario){.ranks = RANKS, .during = ring, .after = fail_to_write});
}

Test(archive, an_earlier_one_is_kept)
{
    record_ring(0);
    const char *before = printed("-A");
    assert_refused("traces.otf2 exists already");
    cr_assert_str_eq(printed("-A"), before);
}

Test(archive, a_bad_folder_fails_on_every_rank)
{
    file_write_text(scratch_path("file"), "");
    folder = scratch_path("file/folder");
    assert_refused("cannot write");
}

Test(archive, a_full_disk_fails_on_every_rank_and_leaves_nothing)
{
    folder = scratch_folder();
    (void)signal(SIGXFSZ, SIG_IGN);
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, 1000}), 0);
    assert_refused("has no room");
    cr_assert_null(paths_matching(text_format("%s/*", folder))[0]);
}
