/* The structs of Apache Arrow's C data interface, in which cti/query.h and cti/stream.h give tables. Arrow fixes their
 * layout and the guards' names, so that any number of headers can declare them. No library of Arrow's is needed.
 *
 * A table is a struct array with a child for each column. Names are dictionaries of UTF-8, in which a byte that is not
 * UTF-8 reads \xFF. Whoever gets a schema or an array owns it, and calls its `release` once, from any thread. */
#ifndef CTI_ARROW_H
#define CTI_ARROW_H

#include "api.h"

CTI_BEGIN_DECLS

#ifndef ARROW_C_DATA_INTERFACE
#define ARROW_C_DATA_INTERFACE

#define ARROW_FLAG_DICTIONARY_ORDERED 1
#define ARROW_FLAG_NULLABLE 2
#define ARROW_FLAG_MAP_KEYS_SORTED 4

struct ArrowSchema {
    const char *format, *name, *metadata;
    int64_t flags, n_children;
    struct ArrowSchema **children, *dictionary;
    void (*release)(struct ArrowSchema *schema);
    void *private_data;
};

struct ArrowArray {
    int64_t length, null_count, offset, n_buffers, n_children;
    const void **buffers;
    struct ArrowArray **children, *dictionary;
    void (*release)(struct ArrowArray *array);
    void *private_data;
};

#endif

/* CTI's calls do not use this. nanoarrow's and DuckDB's headers take it for declared once the above are. */
#ifndef ARROW_C_STREAM_INTERFACE
#define ARROW_C_STREAM_INTERFACE

struct ArrowArrayStream {
    int (*get_schema)(struct ArrowArrayStream *stream, struct ArrowSchema *schema);
    int (*get_next)(struct ArrowArrayStream *stream, struct ArrowArray *array);
    const char *(*get_last_error)(struct ArrowArrayStream *stream);
    void (*release)(struct ArrowArrayStream *stream);
    void *private_data;
};

#endif

CTI_END_DECLS
#endif
