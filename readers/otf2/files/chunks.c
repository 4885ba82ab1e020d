#include "readers/otf2/files/chunks.h"

#include <inttypes.h>

enum { HEADER_SIZE = 18, LONGEST_PREFIX = 10 };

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

int cti_otf2_chunks_skip_to_last(cti_otf2_chunks *chunks)
{
    if (chunks->file.size <= chunks->chunk_end + HEADER_SIZE) return CTI_SUCCESS;
    chunks->chunk_end = (chunks->file.size - HEADER_SIZE) / chunks->chunk_size * chunks->chunk_size;
    return start_chunk(chunks);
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
