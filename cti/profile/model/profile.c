/* A profile's life and its names. */
#include "cti/classify.h"
#include "cti/profile/model/model.h"

#include <stdlib.h>
#include <string.h>

static int name_counters(CTI_Profile profile, const CTI_Profile_options *options)
{
    size_t index = 0;
    if (options->counter_count == 0) return cti_names_intern(&profile->counters, "time", &index);
    for (size_t i = 0; i < options->counter_count; i++) {
        const char *name = options->counters ? options->counters[i] : NULL;
        if (!name) return CTI_FAIL(CTI_ERR_ARGUMENT, "CTI_Profile_create: counter %zu has no name", i);
        CTI_TRY(cti_names_intern(&profile->counters, name, &index));
        if (index != i) return CTI_FAIL(CTI_ERR_ARGUMENT, "CTI_Profile_create: two counters are named \"%s\"", name);
    }
    return CTI_SUCCESS;
}

int CTI_Profile_create(const CTI_Profile_options *options, CTI_Profile *made)
{
    static const CTI_Profile_options defaults;
    if (!made) return CTI_FAIL(CTI_ERR_ARGUMENT, "CTI_Profile_create: the output is null");
    if (!options) options = &defaults;
    CTI_Profile profile = calloc(1, sizeof *profile);
    if (!profile) return CTI_OUT_OF_MEMORY();
    profile->streaming = options->streaming;
    const int status = name_counters(profile, options);
    if (status == CTI_SUCCESS)
        *made = profile;
    else
        (void)CTI_Profile_free(&profile);
    return status;
}

int CTI_Profile_clear(CTI_Profile profile)
{
    if (!profile) return CTI_FAIL(CTI_ERR_ARGUMENT, "CTI_Profile_clear: the profile is null");
    cti_tallies_end(&profile->tallies);
    cti_map_free(&profile->location_ids);
    profile->location_ids = (cti_map){0};
    for (size_t i = 0; i < profile->locations.count; i++) free(profile->locations.items[i].rows.data);
    profile->locations.count = 0;
    return CTI_SUCCESS;
}

int CTI_Profile_free(CTI_Profile *profile)
{
    if (!profile) return CTI_FAIL(CTI_ERR_ARGUMENT, "CTI_Profile_free: the handle's address is null");
    CTI_Profile ended = *profile;
    if (!ended) return CTI_SUCCESS;
    (void)CTI_Profile_clear(ended);
    cti_names_free(&ended->counters);
    cti_dictionary_end(&ended->regions);
    cti_dictionary_end(&ended->user_events);
    free(ended->classes.items);
    free(ended->encoding.bytes.items);
    free(ended->locations.items);
    free(ended->seen.items);
    free(ended);
    *profile = NULL;
    return CTI_SUCCESS;
}

int CTI_Profile_define_region(CTI_Profile profile, const char *name, CTI_Class time_class, size_t *region)
{
    if (!profile || !name || !region)
        return CTI_FAIL(CTI_ERR_ARGUMENT, "CTI_Profile_define_region: an argument is null");
    if (time_class != CTI_CLASS_BY_NAME && !CTI_Class_name(time_class))
        return CTI_FAIL(CTI_ERR_ARGUMENT, "CTI_Profile_define_region: %d is not a class", (int)time_class);
    time_class = CTI_Class_basic(time_class);
    CTI_TRY(CTI_ARRAY_RESERVE(&profile->classes, profile->classes.count + 1));
    CTI_TRY(cti_names_intern(&profile->regions.local, name, region));
    if (*region == profile->classes.count) profile->classes.items[profile->classes.count++] = time_class;
    profile->classes.items[*region] = cti_class_merge(profile->classes.items[*region], time_class);
    return CTI_SUCCESS;
}

int CTI_Profile_define_user_event(CTI_Profile profile, const char *name, size_t *user_event)
{
    if (!profile || !name || !user_event)
        return CTI_FAIL(CTI_ERR_ARGUMENT, "CTI_Profile_define_user_event: an argument is null");
    return cti_names_intern(&profile->user_events.local, name, user_event);
}

const char *CTI_Profile_region_name(CTI_Profile profile, size_t region)
{
    return profile && region < cti_region_count(profile) ? profile->regions.local.texts.items[region] : NULL;
}

const char *CTI_Profile_user_event_name(CTI_Profile profile, size_t user_event)
{
    if (!profile || user_event >= cti_user_event_count(profile)) return NULL;
    return profile->user_events.local.texts.items[user_event];
}

const char *CTI_Profile_counter_name(CTI_Profile profile, size_t counter)
{
    return profile && counter < cti_counter_count(profile) ? profile->counters.texts.items[counter] : NULL;
}

int cti_profile_unify(CTI_Profile profile, const cti_exchange *exchange)
{
    cti_dictionary *const both[] = {&profile->regions, &profile->user_events};
    return cti_dictionaries_unify(exchange, CTI_LENGTH(both), both);
}

void cti_put_counters(cti_writer *writer, CTI_Profile profile)
{
    cti_put(writer, cti_counter_count(profile));
    for (size_t i = 0; i < cti_counter_count(profile); i++) cti_write_string(writer, profile->counters.texts.items[i]);
}

int cti_merge_counters(cti_cursor *lower, cti_cursor *upper, cti_writer *merged, size_t *count)
{
    *count = cti_get(lower);
    bool same = cti_get(upper) == *count;
    cti_put(merged, *count);
    for (size_t i = 0; same && i < *count; i++) {
        const char *name = cti_read_string(lower);
        same = strcmp(name, cti_read_string(upper)) == 0;
        cti_write_string(merged, name);
    }
    return same ? CTI_SUCCESS : CTI_FAIL(CTI_ERR_MISMATCH, "the ranks' profiles have different counters");
}
