#include "cti/p2p/span.h"

#include "cti/base/checked.h"

void cti_span_copy(const cti_span *to, const cti_span *from)
{
    const size_t size = cti_size_min(to->size, from->size);
    if (!from->type) {
        if (to->type || to->source != from->source) cti_span_write(to, 0, from->source, size);
    } else if (!to->type) {
        cti_span_read(from, 0, to->base, size);
    } else {
        char fragment[8192];
        for (size_t done = 0; done < size; done += sizeof fragment) {
            const size_t step = cti_size_min(sizeof fragment, size - done);
            cti_span_read(from, done, fragment, step);
            cti_span_write(to, done, fragment, step);
        }
    }
}
