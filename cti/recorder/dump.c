/* Gathering the ranks' recordings at a root, and writing them as text. */
#include "cti/base/checked.h"
#include "cti/collective.h"
#include "cti/message.h"
#include "cti/recorder/recorder.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LATENESS_ROWS = 20 };

/* A CTI_Recording without its handle, which means nothing in another process. */
typedef struct {
    uint64_t events, dropped, clock_error;
    CTI_Waits posted, unexpected;
} rank_row;

typedef struct {
    uint64_t time;
    size_t index; /* among all ranks' events, which are in rank order */
    int rank;
} timeline_row;

typedef struct {
    char text[24];
} cell;

static cell number_cell(int number)
{
    cell made = {"any"};
    if (number != CTI_ANY_SOURCE) (void)snprintf(made.text, sizeof made.text, "%d", number);
    return made;
}

static cell time_cell(uint64_t nanoseconds)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    double value = (double)nanoseconds;
    size_t unit = 0;
    for (; value >= 1000 && unit + 1 < CTI_LENGTH(units); unit++) value /= 1000;
    cell made;
    (void)snprintf(made.text, sizeof made.text, "%.*f %s", unit ? 1 : 0, value, units[unit]);
    return made;
}

static void write_waits(FILE *out, const CTI_Waits *waits)
{
    (void)fprintf(out, " %10" PRIu64 " %9s %9s", waits->count, time_cell(waits->total).text,
                  time_cell(waits->longest).text);
}

static void write_event(FILE *out, int rank, const CTI_Event_info *event)
{
    static const char *const subjects[] = {"send", "receive", "probe", "message"};
#define NAME(name) #name,
    static const char *const names[] = {CTI_EVENT_LIST(NAME)};
#undef NAME
    (void)fprintf(out, "%9" PRIu64 ".%03" PRIu64 " %5d  %-24s  %-7s %6" PRIu64 " %5s %6s %10zu", event->time / 1000,
                  event->time % 1000, rank, names[event->event], subjects[event->subject], event->id,
                  number_cell(event->peer).text, number_cell(event->tag).text, event->size);
    if (event->partner) (void)fprintf(out, " %7" PRIu64, event->partner);
    (void)fputc('\n', out);
}

static int by_time(const void *left, const void *right)
{
    const timeline_row *a = left;
    const timeline_row *b = right;
    return a->time != b->time ? (a->time > b->time) - (a->time < b->time)
                              : (a->index > b->index) - (a->index < b->index);
}

static int write_timeline(FILE *out, const rank_row ranks[], int size, const CTI_Event_info events[], size_t count)
{
    timeline_row *rows = calloc(count + 1, sizeof *rows);
    if (!rows) return CTI_OUT_OF_MEMORY();
    size_t index = 0;
    for (int rank = 0; rank < size; rank++)
        for (const size_t end = index + ranks[rank].events; index < end; index++)
            rows[index] = (timeline_row){events[index].time, index, rank};
    qsort(rows, count, sizeof *rows, by_time);
    (void)fprintf(out, "%13s %5s  %-24s  %-7s %6s %5s %6s %10s %7s\n", "time (us)", "rank", "event", "of", "id", "peer",
                  "tag", "bytes", "matched");
    for (size_t i = 0; i < count; i++) write_event(out, rows[i].rank, &events[rows[i].index]);
    free(rows);
    return CTI_SUCCESS;
}

static int by_lost_time(const void *left, const void *right)
{
    const uint64_t a = ((const cti_lateness *)left)->waits.total;
    const uint64_t b = ((const cti_lateness *)right)->waits.total;
    return (a < b) - (a > b);
}

static void write_summary(FILE *out, const rank_row ranks[], int size, cti_lateness late[], size_t count)
{
    (void)fprintf(out, "%5s %9s %10s %9s %9s %10s %9s %9s\n", "rank", "events", "posted", "total", "longest",
                  "unexpected", "total", "longest");
    for (int rank = 0; rank < size; rank++) {
        (void)fprintf(out, "%5d %9" PRIu64, rank, ranks[rank].events);
        write_waits(out, &ranks[rank].posted);
        write_waits(out, &ranks[rank].unexpected);
        (void)fputc('\n', out);
    }
    if (count == 0) return;
    qsort(late, count, sizeof *late, by_lost_time);
    (void)fprintf(out, "\n%-8s %6s %8s %10s %9s %9s\n", "late", "sender", "receiver", "messages", "total", "longest");
    for (size_t i = 0; i < count && i < MAX_LATENESS_ROWS; i++) {
        (void)fprintf(out, "%-8s %6d %8d", late[i].sender_was_late ? "sender" : "receiver", late[i].sender,
                      late[i].receiver);
        write_waits(out, &late[i].waits);
        (void)fputc('\n', out);
    }
    if (count > MAX_LATENESS_ROWS) (void)fprintf(out, "and %zu more, with less time\n", count - MAX_LATENESS_ROWS);
}

/* What limits the trust in either table. */
static void write_notes(FILE *out, const rank_row ranks[], int size)
{
    uint64_t clock_error = 0;
    for (int rank = 0; rank < size; rank++) {
        if (ranks[rank].clock_error > clock_error) clock_error = ranks[rank].clock_error;
        if (ranks[rank].dropped)
            (void)fprintf(out, "Rank %d dropped its last %" PRIu64 " events: its buffer was full.\n", rank,
                          ranks[rank].dropped);
    }
    if (size > 1) (void)fprintf(out, "Clocks are within %s of rank 0's.\n", time_cell(clock_error).text);
}

static int write_dump(FILE *out, CTI_Dump what, const rank_row ranks[], int size, void *items, size_t bytes)
{
    if (!out) return CTI_FAIL(CTI_ERR_ARGUMENT, "the root's file is null");
    if (what == CTI_DUMP_TIMELINE)
        CTI_TRY(write_timeline(out, ranks, size, items, bytes / sizeof(CTI_Event_info)));
    else
        write_summary(out, ranks, size, items, bytes / sizeof(cti_lateness));
    write_notes(out, ranks, size);
    if (fflush(out) != 0 || ferror(out)) return CTI_FAIL(CTI_ERR_SYSTEM, "the root cannot write: %s", strerror(errno));
    return CTI_SUCCESS;
}

static int dump(CTI_Recorder recorder, CTI_Dump what, int root, FILE *out)
{
    if (what != CTI_DUMP_TIMELINE && what != CTI_DUMP_SUMMARY)
        return CTI_FAIL(CTI_ERR_ARGUMENT, "%d is no kind of dump", (int)what);
    const CTI_Recording *own = CTI_Recorder_summary(recorder);
    if (!own) return CTI_FAIL(recorder ? CTI_ERR_STATE : CTI_ERR_ARGUMENT, "it needs a stopped recorder");
    const rank_row row = {own->events, own->dropped, own->clock_error, own->posted, own->unexpected};
    const bool timeline = what == CTI_DUMP_TIMELINE;
    const void *mine = timeline ? (void *)recorder->events : (void *)recorder->lateness.items;
    const size_t size =
        timeline ? own->events * sizeof(CTI_Event_info) : recorder->lateness.count * sizeof(cti_lateness);

    void *rows = NULL;
    void *items = NULL;
    size_t bytes = 0;
    int result = CTI_Gatherv_alloc(own->group, &row, sizeof row, root, &rows, &bytes);
    if (result == CTI_SUCCESS) result = CTI_Gatherv_alloc(own->group, mine, size, root, &items, &bytes);
    if (result == CTI_SUCCESS && recorder->rank == root)
        result = write_dump(out, what, rows, recorder->size, items, bytes);
    free(items);
    free(rows);
    return CTI_Agree(own->group, result);
}

int CTI_Recorder_dump(CTI_Recorder recorder, CTI_Dump what, int root, FILE *out)
{
    return cti_recorder_result(__func__, dump(recorder, what, root, out));
}
