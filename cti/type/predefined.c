#include "cti/type/object.h"
#include "cti/type/type.h"

#include <stdalign.h>

#define BASIC(handle, type)                     \
    {                                           \
        .shape = {.layout.size = sizeof(type),  \
                  .data.high = sizeof(type),    \
                  .alignment = alignof(type),   \
                  .element = (handle)},         \
        .extent = sizeof(type), .name = #handle \
    }

/* In the order of the handles' numbers. */
const cti_type_properties cti_predefined[CTI_PREDEFINED_END] = {
    {.name = "CTI_TYPE_NULL"},
    BASIC(CTI_BYTE, unsigned char),
    BASIC(CTI_CHAR, char),
    BASIC(CTI_SIGNED_CHAR, signed char),
    BASIC(CTI_UNSIGNED_CHAR, unsigned char),
    BASIC(CTI_SHORT, short),
    BASIC(CTI_UNSIGNED_SHORT, unsigned short),
    BASIC(CTI_INT, int),
    BASIC(CTI_UNSIGNED, unsigned),
    BASIC(CTI_LONG, long),
    BASIC(CTI_UNSIGNED_LONG, unsigned long),
    BASIC(CTI_LONG_LONG, long long),
    BASIC(CTI_UNSIGNED_LONG_LONG, unsigned long long),
    BASIC(CTI_INT8, int8_t),
    BASIC(CTI_UINT8, uint8_t),
    BASIC(CTI_INT16, int16_t),
    BASIC(CTI_UINT16, uint16_t),
    BASIC(CTI_INT32, int32_t),
    BASIC(CTI_UINT32, uint32_t),
    BASIC(CTI_INT64, int64_t),
    BASIC(CTI_UINT64, uint64_t),
    BASIC(CTI_SIZE, size_t),
    BASIC(CTI_PTRDIFF, ptrdiff_t),
    BASIC(CTI_WCHAR, wchar_t),
    BASIC(CTI_BOOL, bool),
    BASIC(CTI_FLOAT, float),
    BASIC(CTI_DOUBLE, double),
    BASIC(CTI_LONG_DOUBLE, long double),
    BASIC(CTI_FLOAT_COMPLEX, float _Complex),
    BASIC(CTI_DOUBLE_COMPLEX, double _Complex),
    BASIC(CTI_LONG_DOUBLE_COMPLEX, long double _Complex),
    BASIC(CTI_DOUBLE_LOC, CTI_Double_loc),
    BASIC(CTI_INT64_LOC, CTI_Int64_loc),
    BASIC(CTI_UINT64_LOC, CTI_Uint64_loc),
};

const char *cti_type_name_of_number(size_t number)
{
    return number > 0 && number < CTI_PREDEFINED_END ? cti_predefined[number].name : "an unknown type";
}
