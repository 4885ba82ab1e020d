#include "readers/tau/profile.h"

#include "cti/base/checked.h"
#include "readers/core/regions/label.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PATH_SEPARATOR " => "
#define PEER_EVENT "Message size sent to node "

/* A wrapped unsigned difference prints as a little under 2^64, and no real measurement comes near. */
#define VALUE_LIMIT 0x1.fp63
#define USER_EVENT_LIMIT 0x1p127

static bool in_group(const char *groups, const char *wanted)
{
    for (const char *at = groups + strspn(groups, "| "); *at; at += strspn(at, "| ")) {
        const size_t length = strcspn(at, "| ");
        if (length == strlen(wanted) && strncmp(at, wanted, length) == 0) return true;
        at += length;
    }
    return false;
}

/* Samples, call sites and parameters split time that an ordinary timer holds already. Old files have no groups, so
 * names count too. */
static bool splits_a_timer(const char *name, const char *groups)
{
    static const char *const splitting_groups[] = {"TAU_SAMPLE", "TAU_SAMPLE_CONTEXT", "TAU_UNWIND", "TAU_PARAM"};
    static const char *const marks[] = {"[CONTEXT] ",  "[SAMPLE] ",  "[UNWIND] ",
                                        "[CALLSITE] ", "[SUMMARY] ", "[INTERMEDIATE] "};
    for (size_t i = 0; i < CTI_LENGTH(splitting_groups); i++)
        if (in_group(groups, splitting_groups[i])) return true;
    for (const char *step = name; step;) {
        for (size_t i = 0; i < CTI_LENGTH(marks); i++)
            if (cti_tau_starts_with(step, marks[i])) return true;
        step = strstr(step, PATH_SEPARATOR);
        if (step) step += strlen(PATH_SEPARATOR);
    }
    const char *parameter = strstr(name, " [ <");
    return parameter && strstr(parameter, "> = <") && strstr(parameter, "> ]");
}

/* Returns sum + value. A negative, undefined or huge value is counted as invalid, and not added. */
static long double add_valid(cti_tau_profile *profile, long double sum, double value)
{
    if (value >= 0 && sum + value < VALUE_LIMIT) return sum + value;
    profile->invalid_values++;
    return sum;
}

static int find_region(cti_tau_profile *profile, const char *name, const char *groups, size_t *region)
{
    uint32_t index = 0;
    CTI_TRY(cti_catalog_add_region(profile->catalog, name, groups, CTI_CLASS_BY_NAME, &index));
    *region = index;
    return CTI_SUCCESS;
}

static int add_flat_row(cti_tau_profile *profile, const char *name, const char *groups, const double numbers[])
{
    size_t region = 0;
    CTI_TRY(find_region(profile, name, groups, &region));
    size_t index = cti_map_get(&profile->row_of_region, region);
    if (index == CTI_ABSENT) {
        index = profile->rows.count;
        CTI_TRY(CTI_ARRAY_PUSH(&profile->rows, (CTI_Profile_row){.region = region}));
        CTI_TRY(cti_map_put(&profile->row_of_region, region, index));
    }
    CTI_Profile_row *row = &profile->rows.items[index];
    row->calls = (double)add_valid(profile, row->calls, numbers[CTI_TAU_CALLS]);
    row->child_calls = (double)add_valid(profile, row->child_calls, numbers[CTI_TAU_CHILD_CALLS]);
    row->exclusive = add_valid(profile, row->exclusive, numbers[CTI_TAU_EXCLUSIVE]);
    row->inclusive = add_valid(profile, row->inclusive, numbers[CTI_TAU_INCLUSIVE]);
    return CTI_SUCCESS;
}

static int add_path_row(cti_tau_profile *profile, const char *name, const double numbers[])
{
    size_t index = 0;
    CTI_TRY(cti_names_intern(&profile->path_names, name, &index));
    if (index == profile->paths.count) CTI_TRY(CTI_ARRAY_PUSH(&profile->paths, (CTI_Path_row){0}));
    CTI_Path_row *path = &profile->paths.items[index];
    path->calls = (double)add_valid(profile, path->calls, numbers[CTI_TAU_CALLS]);
    path->exclusive = add_valid(profile, path->exclusive, numbers[CTI_TAU_EXCLUSIVE]);
    path->inclusive = add_valid(profile, path->inclusive, numbers[CTI_TAU_INCLUSIVE]);
    return CTI_SUCCESS;
}

int cti_tau_profile_add_timer(cti_tau_profile *profile, const char *name, const char *groups,
                              const double numbers[CTI_TAU_TIMER_NUMBERS])
{
    const bool ran = numbers[CTI_TAU_CALLS] != 0 || numbers[CTI_TAU_EXCLUSIVE] != 0 || numbers[CTI_TAU_INCLUSIVE] != 0;
    if (!ran || splits_a_timer(name, groups)) return CTI_SUCCESS;
    if (strstr(name, PATH_SEPARATOR)) return add_path_row(profile, name, numbers);
    return add_flat_row(profile, name, groups, numbers);
}

int cti_tau_profile_add_user_event(cti_tau_profile *profile, const char *name,
                                   const double numbers[CTI_TAU_USER_EVENT_NUMBERS])
{
    const double count = numbers[CTI_TAU_COUNT];
    if (count == 0) return CTI_SUCCESS;
    bool valid = count >= 1 && count < 0x1p53 && isfinite(numbers[CTI_TAU_SQUARES]);
    for (int i = CTI_TAU_MAX; i <= CTI_TAU_MEAN; i++) valid = valid && fabs(numbers[i]) < USER_EVENT_LIMIT;
    profile->invalid_values += !valid;
    if (!valid) return CTI_SUCCESS;

    size_t index = 0;
    CTI_TRY(cti_names_intern(&profile->user_event_names, name, &index));
    const CTI_User_event_row fresh = {profile->user_event_names.texts.items[index], .min = INFINITY, .max = -INFINITY};
    if (index == profile->user_events.count) CTI_TRY(CTI_ARRAY_PUSH(&profile->user_events, fresh));
    CTI_User_event_row *row = &profile->user_events.items[index];
    row->count += count;
    row->min = fmin(row->min, numbers[CTI_TAU_MIN]);
    row->max = fmax(row->max, numbers[CTI_TAU_MAX]);
    row->mean += (numbers[CTI_TAU_MEAN] - row->mean) * (count / row->count);
    row->sum_of_squares += numbers[CTI_TAU_SQUARES];
    return CTI_SUCCESS;
}

static int add_peer(cti_tau_profile *profile, const CTI_User_event_row *event)
{
    int64_t peer;
    if (!cti_tau_starts_with(event->name, PEER_EVENT) ||
        !cti_tau_parse_integer(event->name + strlen(PEER_EVENT), &peer) || peer < 0 || peer > INT_MAX)
        return CTI_SUCCESS;
    const CTI_Peer_row row = {(int)peer, (uint64_t)add_valid(profile, 0, event->count),
                              (uint64_t)add_valid(profile, 0, round(event->count * event->mean))};
    return CTI_ARRAY_PUSH(&profile->peers, row);
}

static bool has_flat_row(const cti_tau_profile *profile, const char *name)
{
    const size_t region = cti_catalog_find_region(profile->catalog, name);
    return region != CTI_ABSENT && cti_map_get(&profile->row_of_region, region) != CTI_ABSENT;
}

/* When TAU throttles a timer, it renames the flat row and not the call paths. */
static int find_step(cti_tau_profile *profile, const char *step, size_t *region)
{
    if (has_flat_row(profile, step)) return find_region(profile, step, "", region);
    char *throttled = NULL;
    if (asprintf(&throttled, "%s" CTI_TAU_THROTTLED, step) < 0) return CTI_OUT_OF_MEMORY();
    const int status = find_region(profile, has_flat_row(profile, throttled) ? throttled : step, "", region);
    free(throttled);
    return status;
}

static int split_path(cti_tau_profile *profile, const char *name, size_t *depth)
{
    char *copy = strdup(name);
    if (!copy) return CTI_OUT_OF_MEMORY();
    int status = CTI_SUCCESS;
    for (char *step = copy; step && status == CTI_SUCCESS; ++*depth) {
        char *separator = strstr(step, PATH_SEPARATOR);
        if (separator) *separator = 0;
        size_t region = 0;
        status = find_step(profile, step, &region);
        if (status == CTI_SUCCESS) status = CTI_ARRAY_PUSH(&profile->path_regions, region);
        step = separator ? separator + strlen(PATH_SEPARATOR) : NULL;
    }
    free(copy);
    return status;
}

int cti_tau_profile_summarise(cti_tau_profile *profile, CTI_Location_summary *summary)
{
    CTI_Path_row *paths = profile->paths.items;
    for (size_t i = 0; i < profile->paths.count; i++)
        CTI_TRY(split_path(profile, profile->path_names.texts.items[i], &paths[i].depth));
    for (size_t i = 0, start = 0; i < profile->paths.count; start += paths[i++].depth)
        paths[i].regions = profile->path_regions.items + start;
    for (size_t i = 0; i < profile->user_events.count; i++) CTI_TRY(add_peer(profile, &profile->user_events.items[i]));

    *summary = (CTI_Location_summary){
        .rows = profile->rows.items,
        .row_count = profile->rows.count,
        .paths = paths,
        .path_count = profile->paths.count,
        .user_events = profile->user_events.items,
        .user_event_count = profile->user_events.count,
        .peers = profile->peers.items,
        .peer_count = profile->peers.count,
        .metadata = profile->metadata.attributes.items,
        .metadata_count = profile->metadata.attributes.count,
        .invalid_values = profile->invalid_values,
    };
    return CTI_SUCCESS;
}

void cti_tau_profile_clear(cti_tau_profile *profile)
{
    cti_map_free(&profile->row_of_region);
    free(profile->rows.items);
    cti_names_free(&profile->path_names);
    free(profile->paths.items);
    free(profile->path_regions.items);
    cti_names_free(&profile->user_event_names);
    free(profile->user_events.items);
    free(profile->peers.items);
    cti_tau_metadata_free(&profile->metadata);
    *profile = (cti_tau_profile){.catalog = profile->catalog};
}
