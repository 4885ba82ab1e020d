/* Jobs and front ends in one process, over loopback. A job of one rank takes turns with the front end on one thread. */
#include "cti/monitor/connection.h"
#include "cti/monitor/connection_file.h"
#include "cti/monitor/protocol.h"
#include "tests/profile/table.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>

enum { PATIENCE_MS = 30000 };

static const CTI_Frontend_plan everything = {.histograms = true, .clusters = true, .classes = true};

static const char *file;
static CTI_Frontend frontend;
static CTI_Profile profile;

static void start(void)
{
    file = scratch_path("job.cti");
    setenv("CTI_MONITOR", file, true);
    (void)signal(SIGPIPE, SIG_DFL);
    OK(CTI_Frontend_open(file, NULL, 0, &frontend));
    OK(CTI_Init(NULL, NULL));
    OK(CTI_Profile_create(NULL, &profile));
    add_value(profile, 0, "work", 42);
}

static void finish(void)
{
    OK(CTI_Profile_free(&profile));
    OK(CTI_Finalize());
    OK(CTI_Frontend_close(&frontend));
}

TestSuite(monitor, .init = start, .fini = finish);

static const CTI_News *hear(CTI_News_kind kind, const char *reason)
{
    const CTI_News *news = NULL;
    OK(CTI_Frontend_wait(frontend, PATIENCE_MS, &news));
    if (news->kind != kind) cr_assert_fail("news of kind %d (%s), not %d", news->kind, news->reason, kind);
    assert_contains(news->reason, reason);
    return news;
}

static CTI_Monitor join(void)
{
    CTI_Monitor monitor = NULL;
    OK(CTI_Monitor_open(CTI_GROUP_WORLD, &monitor));
    OK(CTI_Frontend_request(frontend, hear(CTI_NEWS_JOINED, "")->job, &everything));
    return monitor;
}

static int dump_three_times(void *table)
{
    CTI_Monitor monitor = NULL;
    CTI_Profile share = table_share(table, false);
    OK(CTI_Monitor_open(CTI_GROUP_WORLD, &monitor));
    for (int round = 1; round <= 3; round++) {
        CTI_Statistics sent_back = NULL;
        OK(CTI_Monitor_dump(monitor, share, &sent_back));
        CHECK(round == 2 ? is_whole(CTI_Statistics_region(sent_back, 0, 0)->exclusive.sum, 2200) : !sent_back);
        OK(CTI_Statistics_free(&sent_back));
    }
    CHECK(!CTI_Monitor_problem(monitor));
    OK(CTI_Profile_free(&share));
    return CTI_Monitor_close(&monitor);
}

static void *run_job(void *table)
{
    OK(CTI_Run(3, dump_three_times, table));
    return NULL;
}

Test(monitor, the_front_end_chooses_the_protocols_of_each_round)
{
    Table table = table_of_values(4, (double[]){100, 100, 1000, 1000});
    pthread_t job;
    CHECK(pthread_create(&job, NULL, run_job, &table) == 0);
    const CTI_News *news = hear(CTI_NEWS_JOINED, "");
    CHECK(news->job == 1 && news->ranks == 3 && same_text(news->backend, "threads"));

    OK(CTI_Frontend_request(frontend, 1, &(CTI_Frontend_plan){.histograms = true, .bins = 2, .counter = "unknown"}));
    news = hear(CTI_NEWS_ROUND, "");
    CHECK(news->round == 1 && CTI_Histograms_get(news->histograms, 0)->counts[1] == 2 && !news->clusters);
    OK(CTI_Frontend_request(frontend, 1, &(CTI_Frontend_plan){.send_back = true}));
    news = hear(CTI_NEWS_ROUND, "");
    CHECK(CTI_Statistics_location_count(news->statistics) == 4 && !news->histograms && !news->classes);
    OK(CTI_Frontend_request(frontend, 1, &everything));
    news = hear(CTI_NEWS_ROUND, "");
    CHECK(CTI_Clusters_count(news->clusters) == 2 && CTI_Classes_location_count(news->classes) == 4);
    OK(CTI_Frontend_request(frontend, 1, &everything));
    CHECK(hear(CTI_NEWS_LEFT, "")->round == 3);
    pthread_join(job, NULL);
}

Test(monitor, a_streaming_profile_gives_statistics_alone)
{
    CTI_Monitor monitor = join();
    CTI_Profile streaming = NULL;
    OK(CTI_Profile_create(&(CTI_Profile_options){.streaming = true}, &streaming));
    add_value(streaming, 0, "work", 1);
    OK(CTI_Monitor_dump(monitor, streaming, NULL));
    const CTI_News *news = hear(CTI_NEWS_ROUND, "");
    CHECK(CTI_Statistics_region_count(news->statistics) == 1 && !news->clusters);
    OK(CTI_Frontend_request(frontend, 1, &everything));
    OK(CTI_Profile_free(&streaming));
    OK(CTI_Monitor_close(&monitor));
}

static int dump_the_same_location(void *unused)
{
    (void)unused;
    CTI_Monitor monitor = NULL;
    CTI_Profile clashing = NULL;
    OK(CTI_Profile_create(NULL, &clashing));
    add_value(clashing, 7, "work", 1);
    OK(CTI_Monitor_open(CTI_GROUP_WORLD, &monitor));
    if (world_rank() == 0) OK(CTI_Frontend_request(frontend, hear(CTI_NEWS_JOINED, "")->job, &everything));
    for (int round = 0; round < 2; round++) OK(CTI_Monitor_dump(monitor, clashing, NULL));
    if (world_rank() == 0) assert_contains(CTI_Monitor_problem(monitor), "location 7");
    OK(CTI_Profile_free(&clashing));
    return CTI_Monitor_close(&monitor);
}

Test(monitor, an_analysis_that_fails_ends_the_monitoring_and_not_the_job)
{
    OK(CTI_Run(2, dump_the_same_location, NULL));
    hear(CTI_NEWS_LOST, "closed");
}

/* Were each of these dumps to wait, the test would outlast its time limit. */
Test(monitor, a_stalled_front_end_is_waited_for_once_and_can_catch_up, .timeout = 60)
{
    CTI_Monitor monitor = NULL;
    OK(CTI_Monitor_open(CTI_GROUP_WORLD, &monitor));
    for (int i = 0; i < 200; i++) OK(CTI_Monitor_dump(monitor, profile, NULL));
    assert_contains(CTI_Monitor_problem(monitor), "late");
    OK(CTI_Frontend_request(frontend, hear(CTI_NEWS_JOINED, "")->job, &everything));
    while (CTI_Monitor_problem(monitor)) OK(CTI_Monitor_dump(monitor, profile, NULL));
    CHECK(hear(CTI_NEWS_ROUND, "")->round > 200);
    OK(CTI_Frontend_request(frontend, 1, &everything));
    OK(CTI_Monitor_close(&monitor));
}

Test(monitor, a_front_end_that_goes_raises_no_sigpipe)
{
    CTI_Monitor monitors[2] = {join(), join()};
    OK(CTI_Frontend_close(&frontend));
    CHECK(!file_exists(file));
    for (int i = 0; i < 2; i++)
        OK(CTI_Monitor_dump(monitors[i], profile, NULL)); /* the reports reset the connections */
    OK(CTI_Monitor_close(&monitors[0]));
    OK(CTI_Monitor_dump(monitors[1], profile, NULL));
    assert_contains(CTI_Monitor_problem(monitors[1]), "no monitor");
    OK(CTI_Monitor_close(&monitors[1]));
}

Test(monitor, a_job_connects_to_a_front_end_that_was_restarted, .timeout = 60)
{
    CTI_Monitor monitor = join();
    OK(CTI_Frontend_close(&frontend));
    while (!CTI_Monitor_problem(monitor)) OK(CTI_Monitor_dump(monitor, profile, NULL));
    OK(CTI_Frontend_open(file, NULL, 0, &frontend));
    while (strstr(CTI_Monitor_problem(monitor), "no monitor")) OK(CTI_Monitor_dump(monitor, profile, NULL));
    OK(CTI_Frontend_request(frontend, hear(CTI_NEWS_JOINED, "")->job, &everything));
    while (CTI_Monitor_problem(monitor)) OK(CTI_Monitor_dump(monitor, profile, NULL));
    CHECK(hear(CTI_NEWS_ROUND, "")->round > 1);
    OK(CTI_Frontend_request(frontend, 1, &everything));
    OK(CTI_Monitor_close(&monitor));
}

static void check_unmonitored(const char *problem)
{
    CTI_Monitor monitor = NULL;
    OK(CTI_Monitor_open(CTI_GROUP_WORLD, &monitor));
    OK(CTI_Monitor_dump(monitor, profile, NULL));
    OK(CTI_Monitor_dump(monitor, profile, NULL));
    if (problem)
        assert_contains(CTI_Monitor_problem(monitor), problem);
    else
        CHECK(!CTI_Monitor_problem(monitor));
    OK(CTI_Monitor_close(&monitor));
}

Test(monitor, the_connection_file_is_checked_and_never_fails_the_job)
{
    const char *good = file_read(file, NULL);
    const char *token = strstr(good, "token");
    const char *const cases[][2] = {
        {"", "not a connection file"},
        {text_format("%5000s", "x"), "not a connection file"},
        {"cti-monitor 2\nanything", "has version 2"},
        {text_format("%.*s", (int)strlen(good) - 2, good), "damaged"},
        {text_format("%smore", good), "damaged"},
        {text_format("cti-monitor 1\naddress 127.0.0.1\nport 99999\n%s", token), "damaged"},
        {text_format("cti-monitor 1\naddress %0100d\nport 1\n%s", 0, token), "damaged"},
        {text_format("cti-monitor 1\naddress not-numeric\nport 1\n%s", token), "no valid address"},
    };
    for (size_t i = 0; i < CTI_LENGTH(cases); i++) {
        file_write_text(file, cases[i][0]);
        check_unmonitored(cases[i][1]);
    }
    CHECK(remove(file) == 0);
    check_unmonitored("No such file");
    CHECK(mkfifo(file, S_IRWXU) == 0);
    check_unmonitored("not a connection file");
    unsetenv("CTI_MONITOR");
    check_unmonitored(NULL);
}

Test(monitor, the_connection_file_is_private_and_replaces_only_its_like)
{
    struct stat about;
    cti_contact first, second;
    CTI_Frontend other = NULL;
    CHECK(stat(file, &about) == 0 && (about.st_mode & ALLPERMS) == 0600);
    OK(cti_contact_read(file, &first));
    CHECK(same_text(first.address, "127.0.0.1"));
    OK(CTI_Frontend_open(file, NULL, 0, &other));
    OK(CTI_Frontend_close(&frontend));
    OK(cti_contact_read(file, &second));
    CHECK(!same_text(first.token, second.token));
    FAILS(CTI_Frontend_open(file, NULL, (int)strtol(second.port, NULL, 10), &frontend), CTI_ERR_SYSTEM, "in use");
    OK(CTI_Frontend_close(&other));

    file_write_text(file, "a thesis");
    FAILS(CTI_Frontend_open(file, NULL, 0, &other), CTI_ERR_ARGUMENT, "left as it is");
    CHECK(same_text(file_read(file, NULL), "a thesis"));
    FAILS(CTI_Frontend_open(scratch_path("no/folder"), NULL, 0, &other), CTI_ERR_SYSTEM, "cannot write");
}

static uint64_t far_off(void)
{
    return CTI_Time() + (uint64_t)PATIENCE_MS * CTI_NS_PER_MS;
}

/* Connects to this test's front end, and says nothing. */
static cti_connection dial(cti_contact *contact)
{
    struct addrinfo *address = NULL;
    cti_connection connection;
    OK(cti_contact_read(file, contact));
    CHECK(getaddrinfo(contact->address, contact->port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &address) == 0);
    OK(cti_connection_connect(&connection, address));
    freeaddrinfo(address);
    return connection;
}

static cti_connection greet(bool with_token)
{
    cti_contact contact;
    cti_connection connection = dial(&contact);
    cti_writer hello = {0};
    contact.token[CTI_TOKEN_LENGTH - 1] ^= !with_token;
    cti_hello_write(&hello, contact.token, 1, "serial");
    OK(cti_connection_queue(&connection, &hello));
    return connection;
}

/* Sends bytes as they are, and expects to be dropped. */
static void check_dropped(cti_connection connection, const char *bytes, size_t size, bool joins, const char *reason)
{
    cti_blob answer = {0};
    cti_write(&connection.outgoing, bytes, size);
    OK(cti_connection_flush(&connection, far_off()));
    if (joins) hear(CTI_NEWS_JOINED, "");
    hear(joins ? CTI_NEWS_LOST : CTI_NEWS_REFUSED, reason);
    CHECK(cti_connection_receive(&connection, SIZE_MAX, far_off(), &answer) == CTI_ERR_PEER);
    cti_connection_close(&connection);
}

Test(monitor, wrong_tokens_garbage_and_oversized_input_are_dropped_and_jobs_go_on)
{
    CTI_Monitor monitor = join();
    cti_contact contact;
    check_dropped(greet(false), "", 0, false, "token is wrong");
    check_dropped(dial(&contact), "GET / HTTP/1.0\r\n\r\n", 18, false, "does not speak");
    check_dropped(dial(&contact), "\0\0\0\0", 4, false, "does not speak");
    check_dropped(dial(&contact), "\0\0\0\16\1cti-monitor\0\2", 18, false, "version 2");
    check_dropped(greet(true), "\xFF\xFF\xFF\xFF", 4, true, "passes the limit");
    check_dropped(greet(true), "\0\0\0\5\3junk", 9, true, "malformed");
    OK(CTI_Monitor_dump(monitor, profile, NULL));
    OK(CTI_Frontend_request(frontend, hear(CTI_NEWS_ROUND, "")->job, &everything));
    OK(CTI_Monitor_close(&monitor));
}

Test(monitor, silent_connections_cannot_keep_a_job_out)
{
    cti_connection links[CTI_FRONTEND_MAX_CONNECTIONS];
    cti_contact contact;
    CTI_Monitor monitor = NULL;
    for (size_t i = 0; i < CTI_LENGTH(links); i++) links[i] = dial(&contact);
    OK(CTI_Monitor_open(CTI_GROUP_WORLD, &monitor));
    hear(CTI_NEWS_REFUSED, "no token");
    OK(CTI_Frontend_request(frontend, hear(CTI_NEWS_JOINED, "")->job, &everything));
    for (size_t i = 0; i < CTI_LENGTH(links); i++) cti_connection_close(&links[i]);
    OK(CTI_Monitor_close(&monitor));
}

static int read_report(cti_blob packet)
{
    CTI_News news = {0};
    const int status = cti_report_read(packet, &news);
    for (size_t i = 0; status == CTI_SUCCESS && i < CTI_Statistics_region_count(news.statistics); i++)
        CHECK(CTI_Class_name(CTI_Statistics_region(news.statistics, i, news.counter)->time_class) != NULL);
    cti_report_end(&news);
    return status;
}

Test(monitor, a_report_that_is_cut_or_corrupted_anywhere_does_no_harm)
{
    Table table = table_of_values(4, (double[]){100, 101.5, 1000, 1000});
    Results results = analyse(&table, 1);
    cti_writer writer = {0};
    cti_report_write(&writer, &(CTI_News){.statistics = results.statistics,
                                          .histograms = results.histograms,
                                          .clusters = results.clusters,
                                          .classes = results.classes});
    const cti_blob packet = cti_blob_of(&writer);
    OK(read_report(packet));
    for (size_t at = 0; at < packet.size; at++) {
        CHECK(read_report((cti_blob){packet.data, at}) == CTI_ERR_FORMAT);
        for (int bit = 0; bit < 8; bit++) {
            ((unsigned char *)packet.data)[at] ^= 1 << bit;
            (void)read_report(packet);
            ((unsigned char *)packet.data)[at] ^= 1 << bit;
        }
    }
    free(packet.data);
    results_free(&results);
}
