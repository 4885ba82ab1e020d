#include "readers/otf2/files/chunks.h"

#include <inttypes.h>

enum { HEADER_SIZE = 18, LONGEST_PREFIX = 10, END_SIZE = 2 };

/* For finding the last event without reading those before it. */
enum { TAIL_SIZE = 2048, LEAST_TIMESTAMPS = 8 };

int cti_otf2_chunks_open(cti_otf2_chunks *chunks, const char *path, uint64_t chunk_size, bool holds_events,
                         bool many_open)
{
    *chunks = (cti_otf2_chunks){.holds_events = holds_events, .chunk_size = chunk_size};
    return cti_file_open(&chunks->file, path, many_open);
}

int cti_otf2_chunks_malformed(const cti_otf2_chunks *chunks)
{
    return CTI_FAIL(CTI_ERR_FORMAT, "%s: malformed record at byte %" PRIu64, chunks->file.path, chunks->record_start);
}

static int cut_short(const cti_file *file)
{
    if (file->size == 0) return CTI_FAIL(CTI_ERR_FORMAT, "%s: the file is empty", file->path);
    return CTI_FAIL(CTI_ERR_FORMAT, "%s: cut short after %" PRIu64 " bytes", file->path, file->size);
}

static inline int need(cti_file *file, size_t size)
{
    if (CTI_LIKELY(cti_file_buffered(file) >= size)) return CTI_SUCCESS;
    CTI_TRY(cti_file_fill(file, size));
    return cti_file_buffered(file) >= size ? CTI_SUCCESS : cut_short(file);
}

static int start_chunk(cti_otf2_chunks *chunks)
{
    cti_file *file = &chunks->file;
    cti_file_seek(file, chunks->chunk_end);
    CTI_TRY(need(file, HEADER_SIZE));
    const unsigned order = file->next[1];
    if (file->next[0] != CTI_OTF2_CHUNK_HEADER || (order != CTI_OTF2_LITTLE_ENDIAN && order != CTI_OTF2_BIG_ENDIAN))
        return CTI_FAIL(CTI_ERR_FORMAT, "%s: no OTF2 chunk starts at byte %" PRIu64, file->path, chunks->chunk_end);
    chunks->big_endian = order == CTI_OTF2_BIG_ENDIAN;
    cti_otf2_fields header = {file->next + 2, file->next + HEADER_SIZE, chunks->big_endian, false};
    const uint64_t first = cti_otf2_fixed(&header, 8);
    const uint64_t last = cti_otf2_fixed(&header, 8);
    chunks->events_due = chunks->events + (chunks->holds_events && last >= first ? last - first + 1 : 0);
    chunks->chunk_end += chunks->chunk_size;
    file->next += HEADER_SIZE;
    return CTI_SUCCESS;
}

/* A crashed file server can leave a block of zeros, which looks like the end of a chunk but for the event count. */
static int end_chunk(const cti_otf2_chunks *chunks)
{
    if (chunks->events >= chunks->events_due) return CTI_SUCCESS;
    return CTI_FAIL(CTI_ERR_FORMAT, "%s: a chunk ends at byte %" PRIu64 " with %" PRIu64 " of its events missing",
                    chunks->file.path, chunks->record_start, chunks->events_due - chunks->events);
}

/* Finds how many bytes come before the fields of the next record, and how many they take. */
static int measure(cti_otf2_chunks *chunks, uint8_t kind, size_t *prefix, uint64_t *size)
{
    cti_file *file = &chunks->file;
    *prefix = 1;
    *size = 8;
    if (chunks->holds_events && kind == CTI_OTF2_TIMESTAMP) return CTI_SUCCESS;
    if (chunks->holds_events && kind <= CTI_OTF2_LAST_NON_EVENT && kind != CTI_OTF2_ATTRIBUTES)
        return cti_otf2_chunks_malformed(chunks);

    CTI_TRY(need(file, 2));
    const unsigned length = file->next[1];
    if (chunks->holds_events && cti_otf2_has_no_length(kind)) {
        *size = length == CTI_OTF2_ALL_ONES ? 1 : 1 + length;
    } else if (length != CTI_OTF2_ALL_ONES) {
        *prefix = 2;
        *size = length;
    } else {
        CTI_TRY(need(file, LONGEST_PREFIX));
        *prefix = LONGEST_PREFIX;
        *size = cti_otf2_fixed(&(cti_otf2_fields){file->next + 2, file->end, chunks->big_endian, false}, 8);
    }
    return CTI_SUCCESS;
}

static int take_record(cti_otf2_chunks *chunks, cti_otf2_record *record)
{
    cti_file *file = &chunks->file;
    size_t prefix = 0;
    uint64_t size = 0;
    CTI_TRY(measure(chunks, record->kind, &prefix, &size));
    const uint64_t room = chunks->chunk_end - chunks->record_start; /* the chunk's end mark needs one byte of it */
    if (size >= room || prefix + size >= room) return cti_otf2_chunks_malformed(chunks);
    CTI_TRY(need(file, prefix + size));
    record->fields = (cti_otf2_fields){file->next + prefix, file->next + prefix + size, chunks->big_endian, false};
    file->next += prefix + size;
    chunks->events += record->kind > CTI_OTF2_LAST_NON_EVENT;
    return CTI_SUCCESS;
}

int cti_otf2_chunks_next(cti_otf2_chunks *chunks, cti_otf2_record *record)
{
    if (CTI_UNLIKELY(chunks->chunk_end == 0)) CTI_TRY(start_chunk(chunks));
    for (;;) {
        CTI_TRY(need(&chunks->file, 1));
        chunks->record_start = cti_file_offset(&chunks->file);
        record->kind = *chunks->file.next;
        if (CTI_LIKELY(record->kind != CTI_OTF2_END_OF_CHUNK && record->kind != CTI_OTF2_END_OF_FILE))
            return take_record(chunks, record);
        record->fields = (cti_otf2_fields){chunks->file.next, chunks->file.next, chunks->big_endian, false};
        CTI_TRY(end_chunk(chunks));
        if (record->kind == CTI_OTF2_END_OF_FILE) break;
        CTI_TRY(start_chunk(chunks));
    }
    /* An end mark with more chunks behind it is a damaged byte. */
    return chunks->file.size > chunks->chunk_end + 1 ? cti_otf2_chunks_malformed(chunks) : CTI_SUCCESS;
}

/* Whether the bytes are whole events with many times that rise from `time`, and then the end of the file. That does not
 * happen by chance. Gives the bytes from the last timestamp on. */
static bool are_last_events(cti_otf2_fields bytes, uint64_t time, size_t *last_size)
{
    size_t timestamps = 0;
    while (cti_otf2_left(&bytes) > END_SIZE) {
        const uint8_t kind = cti_otf2_u8(&bytes);
        if (kind == CTI_OTF2_TIMESTAMP) {
            *last_size = cti_otf2_left(&bytes) + 1;
            const uint64_t previous = time;
            time = cti_otf2_fixed(&bytes, 8);
            if (time < previous) return false;
            timestamps++;
        } else {
            const size_t length = cti_otf2_u8(&bytes);
            if (kind <= CTI_OTF2_LAST_NON_EVENT && kind != CTI_OTF2_ATTRIBUTES) return false;
            if (length == CTI_OTF2_ALL_ONES || length > cti_otf2_left(&bytes)) return false;
            bytes.next += length;
        }
    }
    return timestamps >= LEAST_TIMESTAMPS && cti_otf2_left(&bytes) == END_SIZE && *bytes.next == CTI_OTF2_END_OF_FILE;
}

/* A chunk can be 16 MiB long and does not say where its records start, so each place near the end is tried. */
static int skip_to_last_timestamp(cti_otf2_chunks *chunks, uint64_t time)
{
    cti_file *file = &chunks->file;
    unsigned char tail[TAIL_SIZE + CTI_FILE_PADDING] = {0};
    if (file->size < cti_file_offset(file) + TAIL_SIZE) return CTI_SUCCESS;
    CTI_TRY(cti_file_read_at(file, file->size - TAIL_SIZE, tail, TAIL_SIZE));
    for (size_t start = 0, last_size = 0; start < TAIL_SIZE; start++) {
        const cti_otf2_fields bytes = {tail + start, tail + TAIL_SIZE, chunks->big_endian, false};
        if (tail[start] != CTI_OTF2_TIMESTAMP || !are_last_events(bytes, time, &last_size)) continue;
        cti_file_seek(file, file->size - last_size);
        chunks->events_due = 0;
        break;
    }
    return CTI_SUCCESS;
}

int cti_otf2_chunks_skip_to_end(cti_otf2_chunks *chunks, uint64_t time)
{
    if (chunks->has_skipped) return CTI_SUCCESS;
    chunks->has_skipped = true;
    if (chunks->file.size > chunks->chunk_end + HEADER_SIZE) {
        chunks->chunk_end = (chunks->file.size - HEADER_SIZE) / chunks->chunk_size * chunks->chunk_size;
        CTI_TRY(start_chunk(chunks));
    }
    return skip_to_last_timestamp(chunks, time);
}

int cti_otf2_check_definition(const cti_otf2_chunks *chunks, cti_otf2_record record)
{
    if (record.kind != CTI_OTF2_GROUP) return CTI_SUCCESS;
    (void)cti_otf2_u32(&record.fields); /* id */
    (void)cti_otf2_u32(&record.fields); /* name */
    (void)cti_otf2_u8(&record.fields);  /* type */
    for (uint32_t members = cti_otf2_u32(&record.fields); members > 0 && !record.fields.bad; members--)
        (void)cti_otf2_u64(&record.fields);
    return record.fields.bad ? cti_otf2_chunks_malformed(chunks) : CTI_SUCCESS;
}
