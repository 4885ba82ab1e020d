/* The three experiments of examples/message_events.c, judged by the timelines that it prints. */
#include "tests/support/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TRANSFER "REQ_XFER_BEGIN REQ_XFER_END REQ_COMPLETE REQ_NOTIFY "
#define RECEIVE_FIRST                                                                        \
    "REQ_ACTIVATE SEARCH_UNEX_Q_BEGIN SEARCH_UNEX_Q_END REQ_INSERT_IN_POSTED_Q MSG_ARRIVED " \
    "SEARCH_POSTED_Q_BEGIN REQ_REMOVE_FROM_POSTED_Q MSG_MATCH_POSTED_REQ SEARCH_POSTED_Q_END " TRANSFER
#define MESSAGE_FIRST                                                                          \
    "MSG_ARRIVED SEARCH_POSTED_Q_BEGIN MSG_INSERT_IN_UNEX_Q SEARCH_POSTED_Q_END REQ_ACTIVATE " \
    "SEARCH_UNEX_Q_BEGIN REQ_MATCH_UNEX MSG_REMOVE_FROM_UNEX_Q SEARCH_UNEX_Q_END " TRANSFER

static char *experiment(const char *out, int number)
{
    const char *start = strstr(out, text_format("Experiment %d", number));
    cr_assert_not_null(start, "%s", out);
    const char *end = strstr(start + 1, "Experiment");
    return text_format("%.*s", (int)(end ? (size_t)(end - start) : strlen(start)), start);
}

/* One rank's events without those of probes, and without the further fragments inside a transfer. */
static const char *order_on(const char *text, int rank)
{
    const char *order = "";
    bool transferring = false;
    double latest = 0;
    char *rest = text_format("%s", text);
    for (char *line = NULL; (line = strsep(&rest, "\n"));) {
        char *next = NULL;
        const double time = strtod(line, &next);
        const long where = strtol(next, &next, 10);
        char name[32] = "";
        char subject[16] = "";
        if (sscanf(next, " %31[A-Z_] %15s", name, subject) != 2 || !strchr(name, '_')) continue;
        cr_assert_geq(time, latest, "%s", text);
        latest = time;
        if (where != rank || strcmp(subject, "probe") == 0) continue;
        assert_contains(next, " 4711     720756");
        if (transferring && strcmp(name, "REQ_XFER_CONTINUE") == 0) continue;
        transferring = strcmp(name, "REQ_XFER_BEGIN") == 0;
        order = text_format("%s%s ", order, name);
    }
    return order;
}

static void assert_order(const char *text, int rank, const char *wanted)
{
    cr_assert(strcmp(order_on(text, rank), wanted) == 0, "rank %d should show %s in\n%s", rank, wanted, text);
}

static void assert_experiments(run_result result)
{
    assert_status(result, 0);
    for (int number = 1; number <= 3; number++) {
        const char *text = experiment(result.out, number);
        assert_order(text, 0, "REQ_ACTIVATE " TRANSFER);
        assert_order(text, 1, number < 3 ? RECEIVE_FIRST : MESSAGE_FIRST);
        assert_order(text, 2, "");
        cr_assert_eq(text_count(text, "SEARCH_UNEX_Q_BEGIN"), text_count(text, "SEARCH_UNEX_Q_END"));
        if (number > 1)
            assert_contains(text, number < 3 ? "\nsender        0        1          1 "
                                             : "\nreceiver      0        1          1 ");
    }
}

static const char *example(void)
{
    return build_path("examples/message_events");
}

static void assert_launched(launch_kind kind)
{
    assert_experiments(launch(kind, 2, LIST(example())));
    assert_experiments(launch(kind, 3, LIST(example())));
}

Test(experiments, threads)
{
    assert_experiments(run(LIST(example(), "2")));
    assert_experiments(run(LIST(example(), "3")));
    assert_contains(assert_status(run(LIST(example())), 1).err, "at least 2 ranks");
}

Test(experiments, pmix)
{
    assert_launched(LAUNCH_PMIX);
}

Test(experiments, pmix_over_libfabric)
{
    assert_launched(LAUNCH_PMIX_OFI);
}

Test(experiments, open_mpi)
{
    assert_launched(LAUNCH_OPENMPI);
}

Test(experiments, mpich)
{
    assert_launched(LAUNCH_MPICH);
}
