/* Reading several locations in time order. */
#include "readers/core/location_reader.h"

#include <stdlib.h>

/* Where the merge stands in one location. */
typedef struct {
    uint64_t time; /* of its next record */
    size_t source;
    size_t next; /* in its batch */
} head;

typedef struct {
    CTI_Reader reader;
    CTI_ARRAY(cti_location_reader) sources;
    CTI_ARRAY(head) heap; /* of the sources that have records left, earliest first */
    uint64_t position;    /* summed over the sources */
} merge;

static bool earlier(const head *a, const head *b)
{
    return a->time != b->time ? a->time < b->time : a->source < b->source;
}

/* The earlier child of a place in the heap, or NULL. */
static head *first_child(const merge *self, size_t place)
{
    const size_t left = 2 * place + 1;
    if (left >= self->heap.count) return NULL;
    head *child = &self->heap.items[left];
    return left + 1 < self->heap.count && earlier(child + 1, child) ? child + 1 : child;
}

static void sift_down(merge *self, size_t place)
{
    head *heap = self->heap.items;
    const head moving = heap[place];
    for (head *child = NULL; (child = first_child(self, place)) && earlier(child, &moving);) {
        heap[place] = *child;
        place = (size_t)(child - heap);
    }
    heap[place] = moving;
}

/* Brings a head to its source's next record, if there is one. */
static int reload(merge *self, head *at, bool *found)
{
    cti_location_reader *source = &self->sources.items[at->source];
    while (at->next == source->sink.records.count && source->events) {
        self->position -= source->sink.position;
        CTI_TRY(cti_location_reader_next(source));
        self->position += source->sink.position;
        cti_reader_report_progress(self->reader, 0, self->position);
        at->next = 0;
    }
    *found = at->next < source->sink.records.count;
    if (*found) at->time = source->sink.records.items[at->next].time;
    return CTI_SUCCESS;
}

static int start(merge *self, const size_t locations[], size_t count, unsigned what)
{
    CTI_TRY(CTI_ARRAY_RESERVE(&self->sources, count));
    for (size_t i = 0; i < count; i++) {
        head first = {.source = self->sources.count++};
        bool found = false;
        CTI_TRY(cti_location_reader_open(&self->sources.items[i], self->reader, locations[i], what, true));
        CTI_TRY(reload(self, &first, &found));
        if (found) CTI_TRY(CTI_ARRAY_PUSH(&self->heap, first));
    }
    for (size_t place = self->heap.count / 2; place-- > 0;) sift_down(self, place);
    return CTI_SUCCESS;
}

/* Delivers the earliest source's records, up to where another's are due. */
static int deliver_run(merge *self, CTI_Record_callback *callback, void *arg)
{
    head *first = &self->heap.items[0];
    const head *second = first_child(self, 0);
    const cti_location_reader *source = &self->sources.items[first->source];
    const CTI_Record *records = source->sink.records.items;
    const size_t begin = first->next;
    while (++first->next < source->sink.records.count) {
        first->time = records[first->next].time;
        if (second && earlier(second, first)) break;
    }
    CTI_TRY(callback(source->location, records + begin, first->next - begin, arg));

    bool found = false;
    CTI_TRY(reload(self, first, &found));
    if (!found) *first = self->heap.items[--self->heap.count];
    sift_down(self, 0);
    return CTI_SUCCESS;
}

static int check_merge(CTI_Reader reader, const size_t locations[], size_t count)
{
    const CTI_Input *input = &reader->catalog.input;
    for (size_t i = 0; i < count; i++)
        CTI_TRY(cti_reader_check_index("CTI_Reader_read_merged", "location", locations[i], input->location_count));
    if (reader->reading) return CTI_FAIL(CTI_ERR_STATE, "CTI_Reader_read_merged: called from inside a read");
    return cti_reader_require_trace(reader, "events need");
}

int CTI_Reader_read_merged(CTI_Reader reader, const size_t locations[], size_t count, unsigned what,
                           CTI_Record_callback *callback, void *arg)
{
    CTI_READER_REQUIRE(reader && callback && (locations || count == 0));
    CTI_TRY(check_merge(reader, locations, count));
    merge self = {.reader = reader};
    reader->reading = true;
    int status = start(&self, locations, count, what & (CTI_READ_RECORDS | CTI_READ_WHOLE));
    while (status == CTI_SUCCESS && self.heap.count > 0) status = deliver_run(&self, callback, arg);
    reader->reading = false;
    for (size_t i = 0; i < self.sources.count; i++) cti_location_reader_close(&self.sources.items[i]);
    free(self.sources.items);
    free(self.heap.items);
    for (size_t i = 0; i < count && status == CTI_SUCCESS && reader->progress.callback; i++)
        reader->progress.done += cti_reader_weight(reader, locations[i]);
    cti_reader_report_progress(reader, 0, 0);
    return status;
}
