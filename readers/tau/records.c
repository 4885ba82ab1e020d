#include "readers/tau/records.h"

#include "cti/base/checked.h"

enum { INIT_PARAMETER = 3, BATCH_RECORDS = 128, END_RECORDS = 4 };

/* A trace starts with a record whose parameter is 3, and the layout is the one in which it does. A record of node 3 in
 * the old layout passes this test in the new one too, so the old layout is tried first. */
static bool find_layout(const cti_file *file, int node, cti_tau_layout *found)
{
    static const cti_tau_layout layouts[] = {{CTI_TAU_OLD_RECORD_SIZE, false},
                                             {CTI_TAU_OLD_RECORD_SIZE, true},
                                             {CTI_TAU_RECORD_SIZE, false},
                                             {CTI_TAU_RECORD_SIZE, true}};
    for (size_t i = 0; i < CTI_LENGTH(layouts); i++) {
        if (cti_file_buffered(file) < layouts[i].size) continue;
        const cti_tau_record first = cti_tau_record_decode(file->next, layouts[i]);
        if (first.parameter == INIT_PARAMETER && (node == CTI_TAU_ANY_NODE || first.thread >> 16 == (uint16_t)node)) {
            *found = layouts[i];
            return true;
        }
    }
    return false;
}

int cti_tau_records_open(const char *path, int node, bool many_open, cti_tau_records *records)
{
    *records = (cti_tau_records){0};
    CTI_TRY(cti_file_open(&records->file, path, many_open));
    CTI_TRY(cti_file_inflate_if_gzipped(&records->file));
    CTI_TRY(cti_file_fill(&records->file, CTI_TAU_OLD_RECORD_SIZE));
    if (find_layout(&records->file, node, &records->layout) ||
        find_layout(&records->file, CTI_TAU_ANY_NODE, &records->layout))
        return CTI_SUCCESS;
    CTI_TRY(cti_file_verify(&records->file));
    if (records->file.size == 0) return CTI_FAIL(CTI_ERR_FORMAT, "%s: the file is empty", path);
    if (records->file.size < CTI_TAU_RECORD_SIZE) return CTI_FAIL(CTI_ERR_FORMAT, "%s: cut short in record 1", path);
    return CTI_FAIL(CTI_ERR_FORMAT, "%s: not a TAU trace: its first record is not EV_INIT in any layout", path);
}

void cti_tau_records_close(cti_tau_records *records)
{
    cti_file_close(&records->file);
    *records = (cti_tau_records){0};
}

int cti_tau_records_next(cti_tau_records *records, const unsigned char **begin, const unsigned char **end)
{
    cti_file *file = &records->file;
    const size_t size = records->layout.size;
    CTI_TRY(cti_file_fill(file, size));
    *begin = file->next;
    file->next += cti_size_min(cti_file_buffered(file) / size, BATCH_RECORDS) * size;
    *end = file->next;
    return CTI_SUCCESS;
}

void cti_tau_records_skip_to_end(cti_tau_records *records)
{
    cti_file *file = &records->file;
    const size_t size = records->layout.size;
    if (file->size == CTI_FILE_UNKNOWN_SIZE || file->size / size <= cti_file_offset(file) / size + END_RECORDS) return;
    cti_file_seek(file, (file->size / size - END_RECORDS) * size);
}

/* Extends the span by the times of a few records from index `first` on. */
static int extend_span(cti_tau_records *records, uint64_t first, uint64_t *start, uint64_t *end)
{
    cti_file *file = &records->file;
    const size_t size = records->layout.size;
    cti_file_seek(file, first * size);
    CTI_TRY(cti_file_fill(file, END_RECORDS * size));
    for (size_t i = 0; i < END_RECORDS && (i + 1) * size <= cti_file_buffered(file); i++) {
        const uint64_t time = cti_tau_record_decode(file->next + i * size, records->layout).time;
        if (first == 0 && time < *start) *start = time;
        if (time > *end) *end = time;
    }
    return CTI_SUCCESS;
}

/* Gzipped data must be inflated to find its size. The last records stay buffered, since going back would start anew. */
static int find_size(cti_tau_records *records)
{
    cti_file *file = &records->file;
    while (file->size == CTI_FILE_UNKNOWN_SIZE) {
        const uint64_t count = file->end_offset / records->layout.size;
        if (count > END_RECORDS) cti_file_seek(file, (count - END_RECORDS) * records->layout.size);
        CTI_TRY(cti_file_fill(file, cti_file_buffered(file) + 1));
    }
    return CTI_SUCCESS;
}

int cti_tau_records_span(cti_tau_records *records, uint64_t *start, uint64_t *end)
{
    CTI_TRY(extend_span(records, 0, start, end));
    CTI_TRY(find_size(records));
    const uint64_t count = records->file.size / records->layout.size;
    return count > END_RECORDS ? extend_span(records, count - END_RECORDS, start, end) : CTI_SUCCESS;
}
