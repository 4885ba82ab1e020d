#include "tools/monitor/screen.h"

#include "tools/cli/shared.h"
#include "tools/monitor/rounds.h"
#include "tools/verbs/groups.h"

#include <inttypes.h>
#include <sys/ioctl.h>

#define CLEAR_SCREEN "\033[H\033[J"

enum {
    USUAL_HEIGHT = 24,
    MOST_EXTRA_ROWS = 4,
    LEAST_REGIONS = 3,
    TABLE_MARGIN = 2, /* a blank line, and the titles */
    OTHER_LINES = 8, /* the heading and the classes, which may wrap, a note of what is cut, and news of the job's end */
};

int screen_start(const Screen *screen, const char *file, const char *address)
{
    Document document = document_open(screen->out, FORMAT_TABLE, "monitor", round_clock());
    document_say(&document, "Listening on %s. Ctrl-C ends the monitor, and jobs carry on.", address);
    document_say(&document, "Start a job with CTI_MONITOR=%s", file);
    return document_close(&document);
}

static size_t height(const Screen *screen)
{
    struct winsize window;
    return ioctl(fileno(screen->out), TIOCGWINSZ, &window) == 0 && window.ws_row ? window.ws_row : USUAL_HEIGHT;
}

/* Takes the lines for a table of up to `wanted` rows, if any fit. */
static size_t take_rows(size_t *lines, size_t wanted)
{
    if (wanted == 0 || *lines <= TABLE_MARGIN) return 0;
    const size_t rows = cti_size_min(cti_size_min(wanted, MOST_EXTRA_ROWS), *lines - TABLE_MARGIN);
    *lines -= TABLE_MARGIN + rows;
    return rows;
}

static void say_classes(Document *document, CTI_Table classes)
{
    char text[CTI_CLASS_COUNT * sizeof(Number)] = "";
    size_t used = 0;
    for (size_t row = 0; row < CTI_Table_row_count(classes); row++) {
        const double share = table_number(classes, row, "share");
        if (share > 0)
            used += (size_t)snprintf(text + used, sizeof text - used, "%s%.1f%% %s", used ? ", " : "", share * 100,
                                     table_cell(classes, row, "class").text);
    }
    if (used) document_say(document, "%s", text);
}

static void list_user_events(Document *document, CTI_Statistics statistics, size_t rows)
{
    static const Column columns[] = {{NULL, "User event", .meaning = AS_NAME}, {NULL, "Count", .meaning = AS_COUNT},
                                     {NULL, "Min", .meaning = AS_ID},          {NULL, "Mean", .meaning = AS_ID},
                                     {NULL, "Max", .meaning = AS_ID},          {0}};
    document_table(document, NULL, columns);
    for (size_t i = 0; i < rows; i++) {
        const CTI_User_event_statistics *event = CTI_Statistics_user_event(statistics, i);
        const double values[] = {event->min, event->mean, event->max};
        Number texts[CTI_LENGTH(values)];
        for (size_t v = 0; v < CTI_LENGTH(values); v++)
            (void)snprintf(texts[v].text, sizeof texts[v].text, "%.4g", values[v]);
        document_row(document, (Cell[]){cell_text(event->name), cell_amount(event->count), cell_text(texts[0].text),
                                        cell_text(texts[1].text), cell_text(texts[2].text)});
    }
}

static int draw_round(const Screen *screen, Document *document, const CTI_News *news)
{
    const size_t reserved = OTHER_LINES + TABLE_MARGIN + LEAST_REGIONS;
    size_t lines = cti_size_max(height(screen), reserved) - reserved;
    const size_t clusters = CTI_Clusters_count(news->clusters);
    const size_t cluster_rows = take_rows(&lines, clusters > 1 ? clusters : 0);
    const size_t user_event_rows = take_rows(&lines, CTI_Statistics_user_event_count(news->statistics));
    const size_t region_rows = shared_row_limit(LEAST_REGIONS + lines);
    const size_t regions = CTI_Statistics_region_count(news->statistics);

    document->scale = round_scale(news);
    document_say(document, "Job %" PRIu64 ", %s: %s on %s. Round %" PRIu64 " at %s%s%s.%s", news->job, news->program,
                 counted((uint64_t)news->ranks, "rank").text, news->backend, news->round,
                 number_readable(cell_integer(news->elapsed), AS_AMOUNT, round_clock()).text,
                 document->scale.ticks_per_second ? "" : ", in ",
                 document->scale.ticks_per_second ? "" : CTI_Statistics_counter_name(news->statistics, news->counter),
                 screen->refreshes && screen->jobs > 1 ? " Other jobs are connected too." : "");
    CTI_Analysis analysis = NULL;
    CTI_TRY(CTI_Analysis_of_round(news, &analysis));
    say_classes(document, CTI_Analysis_table(analysis, "classify.classes"));
    round_regions(document, news, analysis, region_rows);
    if (cluster_rows) print_clusters(document, analysis, cluster_rows);
    if (user_event_rows) list_user_events(document, news->statistics, user_event_rows);
    if (region_rows < regions || (clusters > 1 && cluster_rows < clusters))
        document_say(document, "There are %s%s%s in all.", counted(regions, "region").text, clusters > 1 ? " and " : "",
                     clusters > 1 ? counted(clusters, "cluster").text : "");
    return CTI_Analysis_free(&analysis);
}

static int tell_round(Screen *screen, Document *document, const CTI_News *news)
{
    if (!screen->shown) screen->shown = news->job;
    if (screen->refreshes && screen->shown != news->job) return CTI_SUCCESS;
    fputs(screen->refreshes ? CLEAR_SCREEN : "\n", screen->out);
    return draw_round(screen, document, news);
}

static void tell_end(Screen *screen, Document *document, const CTI_News *news)
{
    screen->jobs--;
    if (screen->shown == news->job) screen->shown = 0;
    fputc('\n', screen->out);
    document_say(document, "Job %" PRIu64 " %s after %s%s%s.", news->job,
                 news->kind == CTI_NEWS_LEFT ? "finished" : "was lost", counted(news->round, "round").text,
                 *news->reason ? ": " : "", news->reason);
}

int screen_tell(Screen *screen, const CTI_News *news)
{
    Document document = document_open(screen->out, FORMAT_TABLE, "monitor", round_clock());
    int status = CTI_SUCCESS;
    switch (news->kind) {
    case CTI_NEWS_JOINED:
        screen->jobs++;
        screen->shown = news->job;
        document_say(&document, "Job %" PRIu64 ", %s, has joined.", news->job, news->program);
        break;
    case CTI_NEWS_ROUND: status = tell_round(screen, &document, news); break;
    case CTI_NEWS_REFUSED: document_say(&document, "A connection was refused: %s.", news->reason); break;
    default: tell_end(screen, &document, news);
    }
    CTI_TRY(document_close(&document));
    return status;
}
