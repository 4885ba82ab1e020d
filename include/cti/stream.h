/* Every record or call of a trace as a row of an Arrow table, a batch at a time. Link with cti-analysis.
 *
 * Threads of the stream's own read a bounded way ahead. Rows come location by location, and are the same on any number
 * of threads. No call is collective, and none needs CTI_Init. A stream is used by one thread at a time.
 * docs/analysis.md lists the options, and docs/python.md the columns. */
#ifndef CTI_STREAM_H
#define CTI_STREAM_H

#include "arrow.h"
#include "reader.h"

CTI_BEGIN_DECLS

typedef struct CTI_Stream_s *CTI_Stream;

/* `table` is "events" or "calls". The options are those of CTI_Reader_open_with, and "include", "exclude", "strict",
 * "jobs", "part" and for events "records". An unknown key or a bad value is CTI_ERR_ARGUMENT. */
CTI_API int CTI_Stream_open(const char *table, const char *path, const CTI_Attribute options[], size_t count,
                            CTI_Stream *stream);

/* Gives the next `rows` rows, or fewer at the end; 0 gives just the columns. Batches may outlive the stream. A name
 * keeps its code, and a later batch's dictionary may have more. After a failure, which includes an interrupt, the
 * stream can only be closed. */
CTI_API int CTI_Stream_next(CTI_Stream stream, size_t rows, struct ArrowSchema *schema, struct ArrowArray *batch);

/* Once a batch has come short, these tell of repairs and damage. The list ends with NULL. */
CTI_API const char *CTI_Stream_warning(CTI_Stream stream, size_t index);
CTI_API bool CTI_Stream_is_partial(CTI_Stream stream);

/* Sets *stream to NULL. Closing a null one does nothing. */
CTI_API int CTI_Stream_close(CTI_Stream *stream);

CTI_END_DECLS
#endif
