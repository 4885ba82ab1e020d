#include "analysis/records/request.h"

#include "analysis/pass/options.h"
#include "cti/runtime.h"

#include <ctype.h>
#include <limits.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

/* More threads than this would only wait for the one that takes their rows. */
enum { MOST_DEFAULT_THREADS = 16 };

static size_t default_threads(void)
{
    cpu_set_t cores;
    if (CTI_Launcher_size() != 0 || sched_getaffinity(0, sizeof cores, &cores) != 0) return 1;
    return cti_size_min((size_t)CPU_COUNT(&cores), MOST_DEFAULT_THREADS);
}

/* Reads a number that is followed by `ending`, and gives what comes after that, or else NULL. */
static const char *read_number(const char *text, char ending, size_t *number)
{
    char *end = NULL;
    if (!text || !isdigit((unsigned char)*text)) return NULL;
    *number = strtoul(text, &end, 10);
    return *end == ending ? end + 1 : NULL;
}

static int parse_threads(const char *text, size_t *threads)
{
    if (read_number(text, '\0', threads) && *threads >= 1 && *threads <= CTI_MAX_THREAD_RANKS) return CTI_SUCCESS;
    return CTI_FAIL(CTI_ERR_ARGUMENT, "expected a whole number from 1 to %d", CTI_MAX_THREAD_RANKS);
}

static int parse_part(const char *text, StreamRequest *request)
{
    const bool is_pair = read_number(read_number(text, '/', &request->part), '\0', &request->parts);
    if (is_pair && request->part < request->parts && request->parts <= INT_MAX) return CTI_SUCCESS;
    return CTI_FAIL(CTI_ERR_ARGUMENT, "expected a part from 0 and the number of parts, such as 0/4");
}

static int parse_option(CTI_Attribute option, StreamRequest *request)
{
    const char *value = option.value;
    if (strcmp(option.key, "include") == 0) return filter_add(&request->filter.include, value);
    if (strcmp(option.key, "exclude") == 0) return filter_add(&request->filter.exclude, value);
    if (strcmp(option.key, "strict") == 0) return parse_flag(value, &request->strict);
    if (strcmp(option.key, "jobs") == 0) return parse_threads(value, &request->threads);
    if (strcmp(option.key, "part") == 0) return parse_part(value, request);
    if (strcmp(option.key, "records") == 0 && request->format == &event_rows)
        return parse_choices(record_kind_names, value, &request->kinds);
    if (strcmp(option.key, "unit") == 0) CTI_TRY(parse_choice(unit_names, value, (int *)&request->unit));
    return CTI_ARRAY_PUSH(&request->selection, option);
}

int stream_request_parse(const char *table, const char *path, const CTI_Attribute options[], size_t count,
                         StreamRequest *request)
{
    *request = (StreamRequest){.path = path, .unit = UNIT_DEFAULT, .threads = default_threads(), .parts = 1};
    if (strcmp(table, event_rows.name) == 0) request->format = &event_rows;
    if (strcmp(table, call_rows.name) == 0) request->format = &call_rows;
    if (!request->format) return CTI_FAIL(CTI_ERR_ARGUMENT, "there is no stream '%s', only events and calls", table);
    for (size_t i = 0; i < count; i++) {
        const CTI_Attribute option = options[i];
        if (!option.key || !option.value) return CTI_FAIL(CTI_ERR_ARGUMENT, "option %zu has a null key or value", i);
        const int result = parse_option(option, request);
        if (result != CTI_SUCCESS)
            return CTI_FAIL(result, "--%s '%s': %s", option.key, option.value, CTI_Error_message());
    }
    if (request->format == &event_rows && !request->kinds) request->kinds = ALL_KINDS;
    return CTI_SUCCESS;
}

void stream_request_free(StreamRequest *request)
{
    free(request->selection.items);
    filter_free(&request->filter);
}
