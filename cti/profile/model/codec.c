#include "cti/profile/model/codec.h"

#include <math.h>
#include <string.h>

size_t cti_get_at_most(cti_cursor *cursor, size_t limit)
{
    const uint64_t number = cti_get(cursor);
    if (number <= limit) return number;
    cti_reject(cursor);
    return 0;
}

size_t cti_get_count(cti_cursor *cursor)
{
    const uint64_t count = cti_get(cursor);
    if (count <= cursor->left) return count;
    cti_reject(cursor);
    return 0;
}

/* A round number's low bytes are 0, so it is shorter with its bytes reversed. */
void cti_put_real(cti_writer *writer, double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    cti_put(writer, __builtin_bswap64(bits));
}

double cti_get_real(cti_cursor *cursor)
{
    const uint64_t bits = __builtin_bswap64(cti_get(cursor));
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    if (isfinite(value)) return value;
    cti_reject(cursor);
    return 0;
}

void cti_put_numbers(cti_writer *writer, const uint64_t *value, size_t size)
{
    for (size_t i = 0; i < size; i++) cti_put(writer, value[i]);
}

void cti_get_numbers(cti_cursor *cursor, uint64_t *value, size_t size)
{
    for (size_t i = 0; i < size; i++) value[i] = cti_get(cursor);
}

void cti_put_amount(cti_writer *writer, CTI_Amount amount)
{
    const uint64_t limbs[] = {amount.fraction, amount.whole, amount.high};
    cti_put_numbers(writer, CTI_COUNTED(limbs));
}

CTI_Amount cti_get_amount(cti_cursor *cursor)
{
    uint64_t limbs[3];
    cti_get_numbers(cursor, CTI_COUNTED(limbs));
    return cti_amount_of_limbs(limbs);
}

void cti_put_part(cti_writer *writer, cti_blob part)
{
    cti_put(writer, part.size);
    cti_write(writer, part.data, part.size);
}

cti_cursor cti_get_part(cti_cursor *cursor)
{
    const size_t size = cti_get_count(cursor);
    if (size == 0) return (cti_cursor){0};
    const cti_cursor part = {.next = cursor->next, .left = size};
    cursor->next += size;
    cursor->left -= size;
    return part;
}

int cti_get_end(const cti_cursor *cursor)
{
    return cursor->overrun || cursor->left ? CTI_FAIL(CTI_ERR_FORMAT, "profile data is malformed") : CTI_SUCCESS;
}
