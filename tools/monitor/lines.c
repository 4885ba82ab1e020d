#include "tools/monitor/lines.h"

#include "tools/analysis/flat.h"
#include "tools/cli/shared.h"
#include "tools/monitor/rounds.h"
#include "tools/profile_tables/members.h"
#include "tools/profile_tables/tables.h"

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

static void write_user_events(Document *line, CTI_Statistics statistics)
{
    static const Column columns[] = {{"name", .meaning = AS_NAME},          {"locations", .meaning = AS_COUNT},
                                     {"count", .meaning = AS_COUNT},        {"min", .meaning = AS_NUMBER},
                                     {"mean", .meaning = AS_NUMBER},        {"max", .meaning = AS_NUMBER},
                                     {"stddev", .meaning = AS_NUMBER},      {"min_location", .meaning = AS_LABEL},
                                     {"max_location", .meaning = AS_LABEL}, {0}};
    document_table(line, "user_events", columns);
    for (size_t i = 0; i < CTI_Statistics_user_event_count(statistics); i++) {
        const CTI_User_event_statistics *event = CTI_Statistics_user_event(statistics, i);
        const Number min_location = member_name(NULL, event->min_location);
        const Number max_location = member_name(NULL, event->max_location);
        document_row(line,
                     (Cell[]){cell_text(event->name), cell_integer(event->locations), cell_amount(event->count),
                              cell_real(event->min), cell_real(event->mean), cell_real(event->max),
                              cell_real(event->stddev), cell_text(min_location.text), cell_text(max_location.text)});
    }
}

static int write_round(Document *line, const CTI_News *news)
{
    const size_t most = shared_row_limit(SIZE_MAX);
    line->scale = round_scale(news);
    put(line, "seconds", cell_real((double)news->elapsed / (double)round_clock().ticks_per_second));
    put(line, "metric", cell_text(CTI_Statistics_counter_name(news->statistics, news->counter)));
    put(line, "unit", cell_text(scale_unit_name(line->scale)));
    put(line, "locations", cell_integer(CTI_Statistics_location_count(news->statistics)));
    CTI_TRY(round_regions(line, news, most));
    write_user_events(line, news->statistics);
    if (news->histograms) table_of_bins(line, news->histograms, most);
    if (news->clusters) {
        CTI_TRY(table_of_clusters(line, NULL, news->clusters, SIZE_MAX));
        table_of_traits(line, news->clusters);
    }
    return news->classes ? table_of_classes(line, NULL, news->classes) : CTI_SUCCESS;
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
