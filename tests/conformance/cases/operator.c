/* The predefined operators on the basic types, against C's own arithmetic. */
#include "../layout.h"

#include <complex.h>
#include <string.h>

/* Operators do not depend on the shape of the tree, so their many calls run on a few ranks. */
enum { ITEMS = 37, MAX_RANKS = 4 };

typedef enum { SUM, PROD, MIN, MAX, LAND, LOR, LXOR, BAND, BOR, BXOR, OPERATOR_COUNT } operator_kind;

static CTI_Op operator_handle(operator_kind kind)
{
    const CTI_Op handles[] = {CTI_SUM, CTI_PROD, CTI_MIN,  CTI_MAX, CTI_LAND,
                              CTI_LOR, CTI_LXOR, CTI_BAND, CTI_BOR, CTI_BXOR};
    return handles[kind];
}

typedef struct {
    const char *name;
    CTI_Type type;
    size_t width;
    bool is_signed;
} integer_type;

/* Integers are modelled in the high bits of 64, where every width wraps and compares alike. */
static uint64_t integer_at(const integer_type *type, int rank, size_t item)
{
    const uint64_t bits = scramble((uint64_t)pair_key(rank, (int)item));
    return bits % 4 == 0 ? 0 : bits >> 2 << (64 - 8 * type->width);
}

static uint64_t combine_integers(const integer_type *type, operator_kind kind, uint64_t a, uint64_t b)
{
    const size_t shift = 64 - 8 * type->width;
    const bool less = type->is_signed ? (int64_t)a < (int64_t)b : a < b;
    switch (kind) {
    case SUM: return a + b;
    case PROD: return a * (b >> shift);
    case MIN: return less ? a : b;
    case MAX: return less ? b : a;
    case LAND: return (uint64_t)(a && b) << shift;
    case LOR: return (uint64_t)(a || b) << shift;
    case LXOR: return (uint64_t)(!a != !b) << shift;
    case BAND: return a & b;
    case BOR: return a | b;
    default: return a ^ b;
    }
}

static void store_integer(const integer_type *type, void *items, size_t item, uint64_t value)
{
    switch (type->width) {
    case 1: ((uint8_t *)items)[item] = (uint8_t)(value >> 56); break;
    case 2: ((uint16_t *)items)[item] = (uint16_t)(value >> 48); break;
    case 4: ((uint32_t *)items)[item] = (uint32_t)(value >> 32); break;
    default: ((uint64_t *)items)[item] = value;
    }
}

static void reduce_integers(const party *p, const integer_type *type, operator_kind kind)
{
    step("%s, operator %d", type->name, (int)kind);
    void *items = poisoned(ITEMS * type->width);
    void *wanted = poisoned(ITEMS * type->width);
    for (size_t i = 0; i < ITEMS; i++) {
        uint64_t value = integer_at(type, 0, i);
        for (int rank = 1; rank < p->size; rank++)
            value = combine_integers(type, kind, value, integer_at(type, rank, i));
        store_integer(type, wanted, i, value);
        store_integer(type, items, i, integer_at(type, p->rank, i));
    }
    SUCCEEDS(CTI_Allreduce(p->group, items, items, ITEMS, type->type, operator_handle(kind)));
    SAME_BUFFER(items, wanted, ITEMS * type->width);
}

static void integers(const party *p)
{
#define INTEGER(handle, c_type)                         \
    {                                                   \
#handle, handle, sizeof(c_type), (c_type)-1 < 1 \
    }
    const integer_type types[] = {
        INTEGER(CTI_SIGNED_CHAR, signed char),
        INTEGER(CTI_UNSIGNED_CHAR, unsigned char),
        INTEGER(CTI_SHORT, short),
        INTEGER(CTI_UNSIGNED_SHORT, unsigned short),
        INTEGER(CTI_INT, int),
        INTEGER(CTI_UNSIGNED, unsigned),
        INTEGER(CTI_LONG, long),
        INTEGER(CTI_UNSIGNED_LONG, unsigned long),
        INTEGER(CTI_LONG_LONG, long long),
        INTEGER(CTI_UNSIGNED_LONG_LONG, unsigned long long),
        INTEGER(CTI_INT8, int8_t),
        INTEGER(CTI_UINT8, uint8_t),
        INTEGER(CTI_INT16, int16_t),
        INTEGER(CTI_UINT16, uint16_t),
        INTEGER(CTI_INT32, int32_t),
        INTEGER(CTI_UINT32, uint32_t),
        INTEGER(CTI_INT64, int64_t),
        INTEGER(CTI_UINT64, uint64_t),
        INTEGER(CTI_SIZE, size_t),
        INTEGER(CTI_PTRDIFF, ptrdiff_t),
    };
    const integer_type byte = INTEGER(CTI_BYTE, unsigned char);
#undef INTEGER
    party few = first_ranks(p, MAX_RANKS);
    if (!few.group) return;
    for (operator_kind kind = SUM; kind < OPERATOR_COUNT; kind++) {
        for (size_t i = 0; i < LENGTH(types); i++) reduce_integers(&few, &types[i], kind);
        if (kind >= BAND) reduce_integers(&few, &byte, kind);
    }
    SUCCEEDS(CTI_Group_free(&few.group));
}

static void booleans(const party *p)
{
    const bool in[] = {true, false, p->rank == p->last, p->rank != 0};
    bool out[LENGTH(in)] = {false};
    SUCCEEDS(CTI_Allreduce(p->group, in, out, LENGTH(in), CTI_BOOL, CTI_LAND));
    SAME_BYTES(out, ((bool[]){true, false, p->size == 1, false}), sizeof out);
    SUCCEEDS(CTI_Allreduce(p->group, in, out, LENGTH(in), CTI_BOOL, CTI_LOR));
    SAME_BYTES(out, ((bool[]){true, false, true, p->size > 1}), sizeof out);
    SUCCEEDS(CTI_Allreduce(p->group, in, out, LENGTH(in), CTI_BOOL, CTI_LXOR));
    SAME_BYTES(out, ((bool[]){p->size % 2, false, true, p->last % 2}), sizeof out);
}

/* Small halves, whose sums and products are exact in any order and precision. */
static double complex number_at(int rank, bool is_complex)
{
    return (rank % 2 ? -0.5 : 1.5) * (rank + 1) + (is_complex ? rank + 1 : 0) * (double complex)I;
}

static double complex fold_numbers(const party *p, operator_kind kind, bool is_complex)
{
    double complex value = number_at(0, is_complex);
    for (int rank = 1; rank < p->size; rank++) {
        const double complex next = number_at(rank, is_complex);
        if (kind == SUM) value += next;
        if (kind == PROD) value *= next;
        if (kind == MIN ? creal(next) < creal(value) : kind == MAX && creal(next) > creal(value)) value = next;
    }
    return value;
}

static void reduce_numbers(const party *p, operator_kind kind)
{
    step("operator %d", (int)kind);
#define REDUCE_AS(c_type, handle, is_complex)                                                           \
    SUCCEEDS(CTI_Allreduce(p->group, &(c_type){(c_type)number_at(p->rank, is_complex)}, out, 1, handle, \
                           operator_handle(kind)));                                                     \
    CHECK(*(c_type *)out == (c_type)fold_numbers(p, kind, is_complex))
    void *out = poisoned(sizeof(long double complex));
    REDUCE_AS(float, CTI_FLOAT, false);
    REDUCE_AS(double, CTI_DOUBLE, false);
    REDUCE_AS(long double, CTI_LONG_DOUBLE, false);
    if (kind > PROD) return;
    REDUCE_AS(float complex, CTI_FLOAT_COMPLEX, true);
    REDUCE_AS(double complex, CTI_DOUBLE_COMPLEX, true);
    REDUCE_AS(long double complex, CTI_LONG_DOUBLE_COMPLEX, true);
#undef REDUCE_AS
}

static void floating(const party *p)
{
    party few = first_ranks(p, MAX_RANKS);
    if (!few.group) return;
    for (operator_kind kind = SUM; kind <= MAX; kind++) reduce_numbers(&few, kind);
    SUCCEEDS(CTI_Group_free(&few.group));
}

/* Values repeat every three ranks, and locations fall as ranks rise, so a tie does not go to the lowest rank. */
static void locations(const party *p)
{
    for (int wants_max = 0; wants_max < 2; wants_max++) {
        CTI_Op op = wants_max ? CTI_MAXLOC : CTI_MINLOC;
        const int best = wants_max ? (p->last < 2 ? p->last : 2) : 0;
        const int where = -(p->last - (p->last - best) % 3);
        CTI_Double_loc real = {p->rank % 3 - 1.5, -p->rank};
        CTI_Int64_loc whole = {p->rank % 3 - 1, -p->rank};
        CTI_Uint64_loc natural = {(uint64_t)(p->rank % 3) << 62, -p->rank};
        SUCCEEDS(CTI_Allreduce(p->group, &real, &real, 1, CTI_DOUBLE_LOC, op));
        SUCCEEDS(CTI_Allreduce(p->group, &whole, &whole, 1, CTI_INT64_LOC, op));
        SUCCEEDS(CTI_Allreduce(p->group, &natural, &natural, 1, CTI_UINT64_LOC, op));
        CHECK(real.value == best - 1.5 && real.location == where);
        CHECK(whole.value == best - 1 && whole.location == where);
        CHECK(natural.value == (uint64_t)best << 62 && natural.location == where);
    }
}

/* One rank gives a pattern and the others zero, so the sum is that pattern. */
static void derived(const party *p)
{
    const size_t sizes[] = {60, layout_size(1000000 / (size_t)p->size)};
    for (size_t kind = 0; kind < LAYOUT_COUNT; kind++)
        for (size_t i = 0; i < LENGTH(sizes); i++) {
            step("%zu bytes in layout %zu", sizes[i], kind);
            laid_out in = layout_make(kind, sizes[i], 1);
            laid_out out = layout_make(kind, sizes[i], 1);
            memset(in.memory, 0, in.span);
            if (p->rank == p->size / 2) layout_fill(&in, 0, 1);
            SUCCEEDS(CTI_Allreduce(p->group, in.buffer, out.buffer, in.count, in.type, CTI_SUM));
            layout_check(&out, 1, 1, sizes[i]);
            layout_free(&in);
            layout_free(&out);
        }
}

const conformance_case operator_cases[] = {
    {"operator.integers", integers, 1},   {"operator.booleans", booleans, 1}, {"operator.floating", floating, 1},
    {"operator.locations", locations, 1}, {"operator.derived", derived, 1},   {0},
};
