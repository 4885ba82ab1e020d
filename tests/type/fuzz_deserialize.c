/* Any bytes give an error or a sound type: one that survives another round, and packs within its true extent. */
#include "cti/base/checked.h"
#include "cti/error.h"
#include "cti/type.h"

#include <stdlib.h>

enum { MAX_SPAN = 1 << 20, MAX_RANGE = 4096 };

static void must(bool holds)
{
    if (!holds) abort();
}

static void move_the_last_bytes(CTI_Type type)
{
    size_t total = 0;
    ptrdiff_t low = 0;
    ptrdiff_t span = 0;
    must(CTI_Type_size(type, &total) == CTI_SUCCESS && CTI_Type_true_extent(type, &low, &span) == CTI_SUCCESS);
    if (total == 0 || span > MAX_SPAN || low < -MAX_SPAN || low > MAX_SPAN) return;
    const size_t size = cti_size_min(total, MAX_RANGE);
    char *memory = calloc(1, (size_t)span);
    char *packed = malloc(size);
    must(memory && packed && CTI_Pack(memory - low, 1, type, total - size, packed, size) == CTI_SUCCESS &&
         CTI_Unpack(memory - low, 1, type, total - size, packed, size) == CTI_SUCCESS);
    free(memory);
    free(packed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    CTI_Type type = CTI_TYPE_NULL;
    if (CTI_Type_deserialize(data, size, &type) != CTI_SUCCESS) return 0;
    move_the_last_bytes(type);
    char *text = NULL;
    void *bytes = NULL;
    must(CTI_Type_describe(type, &text) == CTI_SUCCESS && CTI_Type_serialize(type, &bytes, &size) == CTI_SUCCESS);
    must(CTI_Type_free(&type) == CTI_SUCCESS && CTI_Type_deserialize(bytes, size, &type) == CTI_SUCCESS);
    must(CTI_Type_free(&type) == CTI_SUCCESS);
    free(text);
    free(bytes);
    return 0;
}
