#include "tools/monitor/lines.h"

#include "tools/cli/shared.h"
#include "tools/monitor/rounds.h"
#include "tools/verbs/groups.h"

static void put(Document *line, const char *key, Cell cell)
{
    document_field(line, (Column){key, .meaning = AS_LABEL}, cell);
}

static int open_line(FILE *out, const char *event, Document *line)
{
    *line = (Document){.out = out, .format = FORMAT_JSON};
    CTI_TRY(json_open(out, false, &line->json));
    yajl_gen_map_open(line->json);
    put(line, "format_version", cell_integer(JSON_FORMAT_VERSION));
    put(line, "event", cell_text(event));
    return CTI_SUCCESS;
}

static int close_line(Document *line, int status)
{
    FILE *out = line->out;
    const int closed = document_close(line);
    fputc('\n', out);
    return status != CTI_SUCCESS ? status : closed;
}

int lines_start(FILE *out, const char *file, const char *address)
{
    Document line;
    CTI_TRY(open_line(out, "listening", &line));
    put(&line, "file", cell_text(file));
    put(&line, "address", cell_text(address));
    return close_line(&line, CTI_SUCCESS);
}

static int write_round(Document *line, const CTI_News *news)
{
    const size_t most = shared_row_limit(SIZE_MAX);
    line->scale = round_scale(news);
    put(line, "seconds", cell_real((double)news->elapsed / (double)round_clock().ticks_per_second));
    put(line, "metric", cell_text(CTI_Statistics_counter_name(news->statistics, news->counter)));
    put(line, "unit", cell_text(scale_unit_name(line->scale)));
    put(line, "locations", cell_integer(CTI_Statistics_location_count(news->statistics)));
    CTI_Analysis analysis = NULL;
    CTI_TRY(CTI_Analysis_of_round(news, &analysis));
    round_regions(line, news, analysis, most);
    print_table(line, CTI_Analysis_table(analysis, "user-events"), (Layout){"user_events", .first_key = "name"},
                SIZE_MAX);
    if (news->histograms) print_bins(line, analysis, most);
    if (news->clusters) {
        print_clusters(line, analysis, SIZE_MAX);
        print_traits(line, analysis);
    }
    if (news->classes) print_classes(line, analysis, NULL);
    return CTI_Analysis_free(&analysis);
}

int lines_tell(FILE *out, const CTI_News *news)
{
    static const char *const events[] = {[CTI_NEWS_JOINED] = "joined",
                                         [CTI_NEWS_ROUND] = "round",
                                         [CTI_NEWS_LEFT] = "left",
                                         [CTI_NEWS_LOST] = "lost",
                                         [CTI_NEWS_REFUSED] = "refused"};
    Document line;
    CTI_TRY(open_line(out, events[news->kind], &line));
    if (news->job) {
        put(&line, "job", cell_integer(news->job));
        put(&line, "program", cell_text(news->program));
        put(&line, "backend", cell_text(news->backend));
        put(&line, "ranks", cell_integer(news->ranks));
        put(&line, "round", cell_integer(news->round));
    }
    if (*news->reason) put(&line, "reason", cell_text(news->reason));
    return close_line(&line, news->kind == CTI_NEWS_ROUND ? write_round(&line, news) : CTI_SUCCESS);
}
