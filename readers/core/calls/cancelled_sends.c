/* Finding the cancelled sends of a process. One pass lists the request ids that it cancels. If there are any, a second
 * collects all uses of those ids, since an id is used again once its request has ended. */
#include "readers/core/reader.h"

#include <stdlib.h>

typedef struct {
    uint64_t request, time;
    size_t location;
    uint64_t position;    /* among the uses, which keeps a location's order at equal times */
    uint64_t send_number; /* of a send */
    uint8_t kind;
} request_use;

typedef struct {
    cti_map cancelled_ids;
    CTI_ARRAY(request_use) uses;
    uint64_t sends; /* the non-blocking ones so far on this location */
} search;

static int note_id(void *arg, size_t location, const CTI_Record *record, const CTI_Record_details *details)
{
    search *self = arg;
    return record ? cti_map_put(&self->cancelled_ids, details->request, location) : CTI_SUCCESS;
}

static int note_use(void *arg, size_t location, const CTI_Record *record, const CTI_Record_details *details)
{
    search *self = arg;
    if (!record) self->sends = 0;
    if (!record || (record->kind == CTI_RECORD_SEND && !details->nonblocking)) return CTI_SUCCESS;
    const request_use use = {details->request, record->time, location, self->uses.count, self->sends, record->kind};
    self->sends += record->kind == CTI_RECORD_SEND;
    if (cti_map_get(&self->cancelled_ids, use.request) == CTI_ABSENT) return CTI_SUCCESS;
    return CTI_ARRAY_PUSH(&self->uses, use);
}

static int by_request_and_time(const void *left, const void *right)
{
    const request_use *a = left;
    const request_use *b = right;
    if (a->request != b->request) return a->request < b->request ? -1 : 1;
    if (a->time != b->time) return a->time < b->time ? -1 : 1;
    if (a->location != b->location) return a->location < b->location ? -1 : 1;
    return (a->position > b->position) - (a->position < b->position);
}

static int search_process(search *self, CTI_Reader reader, size_t location)
{
    CTI_TRY(cti_look_at_process(reader, location, CTI_READ_CANCELLATIONS, note_id, self));
    if (self->cancelled_ids.count == 0) return CTI_SUCCESS;
    CTI_TRY(cti_look_at_process(reader, location, CTI_READ_SENDS | CTI_READ_REQUESTS, note_use, self));
    if (self->uses.count > 0) qsort(self->uses.items, self->uses.count, sizeof(request_use), by_request_and_time);
    for (size_t i = 1; i < self->uses.count; i++) {
        const request_use *send = &self->uses.items[i - 1];
        const request_use *next = &self->uses.items[i];
        if (send->kind != CTI_RECORD_SEND || next->kind != CTI_RECORD_CANCELLED || send->request != next->request)
            continue;
        const uint64_t key = cti_event_key(&reader->catalog.input, send->location, send->send_number);
        CTI_TRY(cti_map_put(&reader->lookahead.cancelled_sends, key, 0));
    }
    return CTI_SUCCESS;
}

int cti_find_cancellation(CTI_Reader reader, size_t location, uint64_t send_number, bool *cancelled)
{
    cti_lookahead *known = &reader->lookahead;
    const uint64_t rank = (uint64_t)reader->catalog.locations.items[location].rank;
    if (CTI_UNLIKELY(cti_map_get(&known->ranks_with_known_sends, rank) == CTI_ABSENT)) {
        search self = {0};
        const int status = search_process(&self, reader, location);
        cti_map_free(&self.cancelled_ids);
        free(self.uses.items);
        CTI_TRY(status);
        CTI_TRY(cti_map_put(&known->ranks_with_known_sends, rank, 0));
    }
    const uint64_t key = cti_event_key(&reader->catalog.input, location, send_number);
    *cancelled = cti_map_get(&known->cancelled_sends, key) != CTI_ABSENT;
    return CTI_SUCCESS;
}
