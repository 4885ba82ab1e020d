/* One profile of every rank's locations. A part is the counters, the class of each region, and then locations. */
#include "cti/collective.h"
#include "cti/profile/model/exchange.h"
#include "cti/profile/model/model.h"

#include <stdlib.h>

typedef struct {
    CTI_Profile profile;
    cti_writer writer;
} part;

static int write_location(const CTI_Profile_location *location, void *arg)
{
    part *mine = arg;
    cti_location_write(location, mine->profile, &mine->writer);
    return CTI_SUCCESS;
}

static int write_part(part *mine)
{
    CTI_Profile profile = mine->profile;
    cti_put_counters(&mine->writer, profile);
    for (size_t global = 0; global < profile->regions.global.count; global++) {
        const size_t local = profile->regions.global.items[global].local;
        cti_put_class(&mine->writer, local == CTI_ABSENT ? CTI_CLASS_BY_NAME : profile->classes.items[local]);
    }
    return cti_profile_scan(profile, write_location, mine);
}

static int merge_parts(cti_cursor *lower, cti_cursor *upper, void *arg, cti_writer *merged)
{
    CTI_Profile profile = arg;
    size_t counters = 0;
    CTI_TRY(cti_merge_counters(lower, upper, merged, &counters));
    for (size_t global = 0; global < profile->regions.global.count; global++)
        cti_put_class(merged, cti_class_merge(cti_get_class(lower), cti_get_class(upper)));
    return cti_concatenate(lower, upper, NULL, merged);
}

static int define_names(CTI_Profile mine, cti_cursor *cursor, CTI_Profile whole)
{
    size_t id = 0;
    for (size_t counters = cti_get(cursor); counters > 0; counters--) (void)cti_read_string(cursor);
    for (size_t i = 0; i < mine->regions.global.count; i++)
        CTI_TRY(CTI_Profile_define_region(whole, mine->regions.global.items[i].name, cti_get_class(cursor), &id));
    for (size_t i = 0; i < mine->user_events.global.count; i++)
        CTI_TRY(CTI_Profile_define_user_event(whole, mine->user_events.global.items[i].name, &id));
    return CTI_SUCCESS;
}

static int build(CTI_Profile mine, cti_cursor cursor, CTI_Profile *whole)
{
    const CTI_Profile_options options = {.counters = (const char *const *)mine->counters.texts.items,
                                         .counter_count = cti_counter_count(mine)};
    CTI_TRY(CTI_Profile_create(&options, whole));
    CTI_TRY(define_names(mine, &cursor, *whole));
    cti_rows rows = {0};
    int status = CTI_SUCCESS;
    while (status == CTI_SUCCESS && cursor.left) {
        CTI_Profile_location location;
        status = cti_location_read(&cursor, &rows, &location);
        if (status == CTI_SUCCESS) status = CTI_Profile_add(*whole, &location);
    }
    cti_rows_end(&rows);
    return status;
}

int CTI_Profile_gather(CTI_Profile profile, CTI_Group group, int root, CTI_Profile *whole)
{
    cti_exchange exchange;
    CTI_TRY(cti_exchange_begin(__func__, group, root, cti_profile_check_rows(profile, whole != NULL), &exchange));
    CTI_TRY(cti_profile_unify(profile, &exchange));

    part mine = {.profile = profile};
    cti_blob parts = {0};
    int status = cti_exchange_collect(&exchange, write_part(&mine), &mine.writer, merge_parts, profile, &parts);
    if (exchange.to_all) {
        mine.writer = cti_writer_of(parts);
        CTI_TRY(cti_exchange_share(&exchange, status, &mine.writer, &parts));
    }
    CTI_Profile made = NULL;
    status = CTI_Agree(group, parts.size ? build(profile, cti_cursor_of(parts), &made) : status);
    free(parts.data);
    if (status == CTI_SUCCESS)
        *whole = made;
    else
        (void)CTI_Profile_free(&made);
    return status;
}
