#include "cti/base/status.h"
#include "cti/type/object.h"
#include "cti/type/walk.h"

/* The first is more than a second-level cache holds, and the second more than a core's share of the last level. */
enum { PREFETCHED_BYTES = 2 << 20, NONTEMPORAL_BYTES = 16 << 20 };

/* One walk serves both directions, and writes only the side that its caller passed as writable. */
static char *unqualified(const void *pointer)
{
    const union {
        const void *given;
        char *taken;
    } cast = {pointer};
    return cast.taken;
}

/* The whole stream's size decides on prefetching, and on non-temporal stores when unpacking. When packing, the
 * fragment's size decides on those stores, since a small fragment is read again at once and should stay in the cache.
 */
static cti_transfer mode_of(bool packing, size_t total, size_t size)
{
    return (cti_transfer){packing, total >= PREFETCHED_BYTES, (packing ? size : total) >= NONTEMPORAL_BYTES};
}

static int transfer(bool packing, char *buf, size_t count, CTI_Type type, size_t offset, char *packed, size_t size)
{
    const char *operation = packing ? "CTI_Pack" : "CTI_Unpack";
    size_t total = 0;
    bool contiguous = false;
    ptrdiff_t start = 0;
    const int status = cti_type_measure(type, count, &total, &contiguous, &start);
    if (status != CTI_SUCCESS) return CTI_FAIL(status, "%s: %s", operation, CTI_Error_message());
    if (offset > total || size > total - offset)
        return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: %zu bytes from offset %zu pass the end of a stream of %zu", operation,
                        size, offset, total);
    if (size == 0) return CTI_SUCCESS;
    if (!buf || !packed) return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: a buffer is NULL", operation);

    const cti_type_properties *properties = cti_type_properties_of(type);
    const cti_node *node = count == 1 ? properties->shape.layout.node : properties->repeated;
    cti_transfer_range(mode_of(packing, total, size), node, buf + start, offset, packed, size);
    return CTI_SUCCESS;
}

int CTI_Pack(const void *buf, size_t count, CTI_Type type, size_t offset, void *packed, size_t size)
{
    return transfer(true, unqualified(buf), count, type, offset, packed, size);
}

int CTI_Unpack(void *buf, size_t count, CTI_Type type, size_t offset, const void *packed, size_t size)
{
    return transfer(false, buf, count, type, offset, unqualified(packed), size);
}
