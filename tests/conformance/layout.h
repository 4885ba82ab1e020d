/* The same 32-bit words in different layouts, with poison in every gap. */
#ifndef CTI_CONFORMANCE_LAYOUT_H
#define CTI_CONFORMANCE_LAYOUT_H

#include "data.h"

typedef enum { DENSE, SPACED, REVERSED, RECORDS, LAYOUT_COUNT } layout;

/* `parts` parts, each of `words` words, which calls take as buffer, count and type. */
typedef struct {
    void *buffer;
    size_t count;
    CTI_Type type;
    layout kind;
    size_t words;
    uint32_t *memory;
    size_t span; /* in bytes */
} laid_out;

/* The largest packed size up to `size` that every layout can have. */
size_t layout_size(size_t size);

/* Poisoned scratch memory for parts of this packed size. Any number picks a layout. layout_free ends the type. */
laid_out layout_make(size_t pick, size_t size, int parts);
void layout_free(laid_out *data);

void layout_fill(const laid_out *data, int part, int key);

/* Checks that part r holds key first_key + r in its first `size` packed bytes, and that all else is poison. */
void layout_check(const laid_out *data, int parts, int first_key, size_t size);

#endif
