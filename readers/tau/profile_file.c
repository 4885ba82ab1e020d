#include "readers/tau/profile_file.h"

#include <string.h>

#define TITLE "templated_functions"
#define GROUP_OPENING "GROUP=\""

typedef struct {
    cti_tau_text text;
    const char *title;
    int64_t timer_count;
    bool has_squares; /* an old variant, with a sum of squares after each inclusive value */
} parser;

static int expect_line(cti_tau_text *text, const char *expected, char **line)
{
    CTI_TRY(cti_tau_text_line(text, line));
    if (*line) return CTI_SUCCESS;
    if (text->line_number == 0) return CTI_TAU_MALFORMED(text, "the file is empty");
    return CTI_TAU_MALFORMED(text, "cut short: expected %s", expected);
}

/* Parses a line such as "3 userevents", and leaves in *rest what follows the keyword. */
static int parse_count(cti_tau_text *text, char **rest, const char *keyword, int64_t *count)
{
    const bool counted = cti_tau_parse_integer(cti_tau_cut_word(rest), count) && *count >= 0;
    *rest += strspn(*rest, " \t");
    if (!counted || !cti_tau_starts_with(*rest, keyword))
        return CTI_TAU_MALFORMED(text, "expected a count and '%s'", keyword);
    *rest += strlen(keyword);
    return CTI_SUCCESS;
}

static const char *metric_of_title(const char *ending)
{
    if (cti_tau_starts_with(ending, "_MULTI_")) return ending + strlen("_MULTI_");
    return cti_tau_starts_with(ending, "_hw_counters") ? "HW_COUNTER" : "TIME";
}

static int read_legend(parser *file, cti_tau_metadata *metadata)
{
    char *line;
    CTI_TRY(expect_line(&file->text, "the legend", &line));
    if (*line != '#') return CTI_TAU_MALFORMED(&file->text, "expected the legend, '# Name Calls Subrs Excl Incl'");
    const size_t legend_length = strcspn(line, "<");
    file->has_squares = memmem(line, legend_length, "SumExclSqr", strlen("SumExclSqr")) != NULL;

    cti_tau_text markup = {.path = file->text.path, .line_number = file->text.line_number};
    markup.file.next = (const unsigned char *)line + legend_length;
    markup.file.end = (const unsigned char *)line + strlen(line);
    const int status = cti_tau_metadata_read(&markup, metadata);
    cti_tau_text_close(&markup);
    return status;
}

static int read_header(parser *file, const char *path, cti_tau_profile *profile)
{
    char *line;
    CTI_TRY(cti_tau_text_open(path, &file->text));
    CTI_TRY(expect_line(&file->text, "the title", &line));
    CTI_TRY(parse_count(&file->text, &line, TITLE, &file->timer_count));
    CTI_TRY(cti_catalog_keep_text(profile->catalog, &file->title, metric_of_title(line)));
    return read_legend(file, &profile->metadata);
}

/* A name may hold quotes, which are not escaped, so a row is parsed from its end. */
static const char *cut_groups(char *row)
{
    if (!cti_tau_ends_with(row, "\"")) return "";
    char *closing = row + strlen(row) - 1;
    char *groups = memrchr(row, '"', (size_t)(closing - row));
    if (!groups || (size_t)(++groups - row) <= strlen(GROUP_OPENING)) return "";
    char *opening = groups - strlen(GROUP_OPENING);
    if (!cti_tau_starts_with(opening, GROUP_OPENING)) return "";
    *opening = *closing = 0;
    return groups;
}

static int cut_name(const cti_tau_text *text, char **row, const char **name)
{
    char *quoted = **row == '"' ? cti_tau_cut_quoted(row) : NULL;
    if (!quoted) return CTI_TAU_MALFORMED(text, "expected a name in quotes");
    *name = cti_tau_normalise_name(quoted);
    return CTI_SUCCESS;
}

static int skip_lines(cti_tau_text *text, double count, const char *expected)
{
    char *line;
    for (int64_t skipped = 0; (double)skipped < count; skipped++) CTI_TRY(expect_line(text, expected, &line));
    return CTI_SUCCESS;
}

static int parse_timer(parser *file, char *row, cti_tau_profile *profile)
{
    const char *groups = cut_groups(row);
    const char *name = NULL;
    double numbers[CTI_TAU_TIMER_NUMBERS + 2] = {0};
    const size_t count = CTI_TAU_TIMER_NUMBERS + (file->has_squares ? 2 : 1);
    CTI_TRY(cut_name(&file->text, &row, &name));
    CTI_TRY(cti_tau_parse_numbers(&file->text, row, count, numbers));
    CTI_TRY(cti_tau_profile_add_timer(profile, name, groups, numbers));
    return skip_lines(&file->text, numbers[count - 1], "a line for each profiled call");
}

static int read_timers(parser *file, cti_tau_profile *profile)
{
    char *line;
    for (int64_t found = 0;; found++) {
        const bool complete = found >= file->timer_count;
        CTI_TRY(expect_line(&file->text, complete ? "the count of aggregates" : "more timers", &line));
        if (complete && *line != '"') break;
        if (*line != '"')
            return CTI_TAU_MALFORMED(&file->text, "expected timer %lld of %lld, with its name in quotes",
                                     (long long)found + 1, (long long)file->timer_count);
        if (!file->text.line_ended) return CTI_TAU_MALFORMED(&file->text, "cut short in a timer's row");
        CTI_TRY(parse_timer(file, line, profile));
    }
    int64_t aggregates = 0;
    CTI_TRY(parse_count(&file->text, &line, "aggregates", &aggregates));
    return skip_lines(&file->text, (double)aggregates, "more aggregates");
}

static int parse_user_event(cti_tau_text *text, char *row, cti_tau_profile *profile)
{
    const char *name = NULL;
    double numbers[CTI_TAU_USER_EVENT_NUMBERS] = {0};
    CTI_TRY(cut_name(text, &row, &name));
    CTI_TRY(cti_tau_parse_numbers(text, row, CTI_TAU_USER_EVENT_NUMBERS, numbers));

    /* An editor may drop the last line end. A row that lost digits too has a sum of squares below count * mean^2. */
    const double least_squares = numbers[CTI_TAU_COUNT] * numbers[CTI_TAU_MEAN] * numbers[CTI_TAU_MEAN];
    if (!text->line_ended && numbers[CTI_TAU_SQUARES] < 0.99 * least_squares)
        return CTI_TAU_MALFORMED(text, "cut short in a user event's row");
    return cti_tau_profile_add_user_event(profile, name, numbers);
}

/* Two processes with one rank write the same file, and the tail of the longer profile may remain after the shorter. So,
 * as in TAU's own tools, whatever follows a complete profile is ignored. */
static int read_user_events(cti_tau_text *text, cti_tau_profile *profile)
{
    char *line;
    int64_t missing = 0;
    CTI_TRY(cti_tau_text_line(text, &line));
    if (!line || (text->line_ended && !cti_tau_ends_with(line, "userevents"))) return CTI_SUCCESS;
    CTI_TRY(parse_count(text, &line, "userevents", &missing));
    while (missing > 0) {
        CTI_TRY(expect_line(text, "more user events", &line));
        if (*line == '#') continue;
        CTI_TRY(parse_user_event(text, line, profile));
        missing--;
    }
    return CTI_SUCCESS;
}

int cti_tau_profile_file_describe(const char *path, cti_tau_profile *profile, const char **title)
{
    parser file = {0};
    const int status = read_header(&file, path, profile);
    if (status == CTI_SUCCESS) *title = file.title;
    cti_tau_text_close(&file.text);
    return status;
}

static int read_file(parser *file, const char *path, const char *title, cti_tau_profile *profile)
{
    CTI_TRY(read_header(file, path, profile));
    if (strcmp(file->title, title) != 0)
        return CTI_TAU_MALFORMED(&file->text, "it measures %.200s, and the files beside it %.200s", file->title, title);
    CTI_TRY(read_timers(file, profile));
    return read_user_events(&file->text, profile);
}

int cti_tau_profile_file_read(const char *path, const char *title, cti_tau_profile *profile)
{
    parser file = {0};
    const int status = cti_tau_text_verify(&file.text, read_file(&file, path, title, profile));
    cti_tau_text_close(&file.text);
    return status;
}
