#include "readers/cube/profile.h"

#include <math.h>
#include <stdlib.h>

/* A wrapped unsigned difference is a little under 2^64, and no real measurement comes near. */
#define VALUE_LIMIT 0x1.fp63L

/* Subtracting sums of doubles leaves up to this much, in all and as a part of the inclusive value. */
#define ABSOLUTE_ROUNDING 1e-10L
#define RELATIVE_ROUNDING 1e-12L

int cti_cube_profile_init(cti_cube_profile *profile, const cti_cube_tree *tree, size_t region_count)
{
    const size_t count = tree->count;
    *profile = (cti_cube_profile){
        .tree = tree,
        .values = {calloc(count, sizeof(long double)), calloc(count, sizeof(long double))},
        .visits = {calloc(count, sizeof(long double)), calloc(count, sizeof(long double))},
        .row_of_node = calloc(count, sizeof(size_t)),
        .row_of_region = calloc(region_count, sizeof(size_t)),
        .tree_rows = calloc(count, sizeof(CTI_Tree_row)),
        .flat_rows = calloc(region_count, sizeof(CTI_Profile_row)),
        .longest = calloc(region_count, sizeof(long double)),
    };
    if (!profile->values.inclusive || !profile->values.exclusive || !profile->visits.inclusive ||
        !profile->visits.exclusive || !profile->row_of_node || !profile->row_of_region || !profile->tree_rows ||
        !profile->flat_rows || !profile->longest)
        return CTI_OUT_OF_MEMORY();
    for (size_t i = 0; i < region_count; i++) profile->row_of_region[i] = CTI_ABSENT;
    return CTI_SUCCESS;
}

void cti_cube_profile_free(cti_cube_profile *profile)
{
    free(profile->values.inclusive);
    free(profile->values.exclusive);
    free(profile->visits.inclusive);
    free(profile->visits.exclusive);
    free(profile->row_of_node);
    free(profile->row_of_region);
    free(profile->tree_rows);
    free(profile->flat_rows);
    free(profile->longest);
}

/* Gives the value, or 0 in place of one that is out of range. A negative one within `rounding` is no fault. */
static inline long double checked(cti_cube_profile *profile, long double value, long double rounding,
                                  bool keep_negative)
{
    if (CTI_LIKELY(value >= 0 && value < VALUE_LIMIT)) return value;
    if (value < 0 && value >= -rounding) return 0;
    if (keep_negative && fabsl(value) < VALUE_LIMIT) return value;
    profile->invalid_values++;
    return 0;
}

/* Reads whichever of the two the metric stores, and derives the other. */
static int read_sums(cti_cube_profile *profile, const cti_cube_profile_request *request, cti_cube_columns *columns,
                     bool keep_negative, cti_cube_node_values out)
{
    const cti_cube_tree *tree = profile->tree;
    memset(out.inclusive, 0, tree->count * sizeof *out.inclusive);
    memset(out.exclusive, 0, tree->count * sizeof *out.exclusive);
    if (!columns->metric) return CTI_SUCCESS;
    CTI_TRY(cti_cube_columns_read(request->archive, columns, request->location, out.exclusive));

    /* Until a node is reached, `exclusive` holds its stored value, and `inclusive` the sum of its children. */
    const bool stores_inclusive = columns->metric->inclusive;
    for (size_t i = tree->count; i-- > 0;) {
        const long double stored = checked(profile, out.exclusive[i], ABSOLUTE_ROUNDING, keep_negative);
        const long double children = out.inclusive[i];
        const long double inclusive = stores_inclusive ? stored : stored + children;
        const long double rounding = ABSOLUTE_ROUNDING + RELATIVE_ROUNDING * fabsl(stored);
        out.exclusive[i] = stores_inclusive ? checked(profile, stored - children, rounding, keep_negative) : stored;
        out.inclusive[i] = inclusive;
        if (tree->nodes[i].parent != CTI_ABSENT) out.inclusive[tree->nodes[i].parent] += inclusive;
    }
    return CTI_SUCCESS;
}

static long double extreme(CTI_Combination combination, long double a, long double b)
{
    return combination == CTI_COMBINE_MIN ? fminl(a, b) : fmaxl(a, b);
}

/* As in Cube, the inclusive value is the extreme over a node and all below it. NAN stands for none. */
static int read_extremes(cti_cube_profile *profile, const cti_cube_profile_request *request)
{
    const cti_cube_tree *tree = profile->tree;
    const CTI_Combination combination = request->values->metric->combination;
    const cti_cube_node_values out = profile->values;
    for (size_t i = 0; i < tree->count; i++) out.inclusive[i] = out.exclusive[i] = NAN;
    CTI_TRY(cti_cube_columns_read(request->archive, request->values, request->location, out.exclusive));
    for (size_t i = tree->count; i-- > 0;) {
        const size_t parent = tree->nodes[i].parent;
        if (!isnan(out.exclusive[i])) out.exclusive[i] = checked(profile, out.exclusive[i], 0, request->keep_negative);
        out.inclusive[i] = extreme(combination, out.inclusive[i], out.exclusive[i]);
        if (parent != CTI_ABSENT) out.inclusive[parent] = extreme(combination, out.inclusive[parent], out.inclusive[i]);
    }
    return CTI_SUCCESS;
}

/* A new row starts with `initial` as both of its values. */
static inline CTI_Profile_row *flat_row(cti_cube_profile *profile, size_t region, long double initial)
{
    size_t *index = &profile->row_of_region[region];
    if (*index == CTI_ABSENT) {
        *index = profile->flat_row_count++;
        profile->flat_rows[*index] = (CTI_Profile_row){.region = region, .inclusive = initial, .exclusive = initial};
    }
    return &profile->flat_rows[*index];
}

static void list_extremes(cti_cube_profile *profile, CTI_Combination combination)
{
    for (size_t i = 0; i < profile->tree->count; i++) {
        if (isnan(profile->values.exclusive[i])) continue;
        CTI_Profile_row *row = flat_row(profile, profile->tree->nodes[i].region, NAN);
        row->calls += (double)profile->visits.exclusive[i];
        row->inclusive = extreme(combination, row->inclusive, profile->values.inclusive[i]);
        row->exclusive = extreme(combination, row->exclusive, profile->values.exclusive[i]);
    }
}

/* A node is listed if it has calls or a value, or leads to one that has. An OpenMP worker has time but no calls in the
 * callers of a parallel region. This sets row_of_node to 0 for those, and to CTI_ABSENT for the others. */
static void mark_listed_nodes(cti_cube_profile *profile)
{
    const cti_cube_tree *tree = profile->tree;
    for (size_t i = 0; i < tree->count; i++) {
        const bool ran = profile->visits.exclusive[i] != 0 || profile->values.inclusive[i] != 0;
        profile->row_of_node[i] = ran || profile->values.exclusive[i] != 0 ? 0 : CTI_ABSENT;
    }
    for (size_t i = tree->count; i-- > 0;)
        if (profile->row_of_node[i] == 0 && tree->nodes[i].parent != CTI_ABSENT)
            profile->row_of_node[tree->nodes[i].parent] = 0;
}

static void list_sums(cti_cube_profile *profile)
{
    mark_listed_nodes(profile);
    for (size_t i = 0; i < profile->tree->count; i++) {
        if (profile->row_of_node[i] == CTI_ABSENT) continue;
        const cti_cube_node *node = &profile->tree->nodes[i];
        const double calls = (double)profile->visits.exclusive[i];
        const long double inclusive = profile->values.inclusive[i];
        const long double exclusive = profile->values.exclusive[i];
        const size_t parent = node->parent == CTI_ABSENT ? CTI_ABSENT : profile->row_of_node[node->parent];
        profile->row_of_node[i] = profile->tree_row_count;
        profile->tree_rows[profile->tree_row_count++] =
            (CTI_Tree_row){parent, node->region, calls, inclusive, exclusive};

        CTI_Profile_row *row = flat_row(profile, node->region, 0);
        row->calls += calls;
        row->exclusive += exclusive;
        if (!node->recursive) row->inclusive += inclusive;
        if (parent != CTI_ABSENT) flat_row(profile, profile->tree_rows[parent].region, 0)->child_calls += calls;
    }
}

/* Sums of valid values can still pass the limit. */
static void finish_flat_rows(cti_cube_profile *profile, bool keep_negative)
{
    for (CTI_Profile_row *row = profile->flat_rows; row < profile->flat_rows + profile->flat_row_count; row++) {
        profile->row_of_region[row->region] = CTI_ABSENT;
        if (CTI_LIKELY(row->calls + row->child_calls + fabsl(row->inclusive) + fabsl(row->exclusive) < VALUE_LIMIT))
            continue;
        row->calls = (double)checked(profile, row->calls, 0, false);
        row->child_calls = (double)checked(profile, row->child_calls, 0, false);
        row->inclusive = checked(profile, row->inclusive, 0, keep_negative);
        row->exclusive = checked(profile, row->exclusive, 0, keep_negative);
    }
}

int cti_cube_profile_read(cti_cube_profile *profile, const cti_cube_profile_request *request,
                          CTI_Location_summary *summary)
{
    const CTI_Combination combination = request->values->metric->combination;
    profile->tree_row_count = profile->flat_row_count = profile->invalid_values = 0;
    CTI_TRY(read_sums(profile, request, request->visits, false, profile->visits));
    if (combination == CTI_COMBINE_SUM) {
        CTI_TRY(read_sums(profile, request, request->values, request->keep_negative, profile->values));
        list_sums(profile);
    } else {
        CTI_TRY(read_extremes(profile, request));
        list_extremes(profile, combination);
    }
    finish_flat_rows(profile, request->keep_negative);
    summary->rows = profile->flat_rows;
    summary->row_count = profile->flat_row_count;
    summary->tree = profile->tree_rows;
    summary->tree_count = profile->tree_row_count;
    summary->invalid_values = profile->invalid_values;
    return CTI_SUCCESS;
}

int cti_cube_profile_read_longest(cti_cube_profile *profile, cti_cube_archive *archive, cti_cube_columns *columns,
                                  size_t location, CTI_Location_summary *summary)
{
    const cti_cube_tree *tree = profile->tree;
    long double *of_node = profile->values.exclusive; /* the rows have been made from it */
    memset(of_node, 0, tree->count * sizeof *of_node);
    CTI_TRY(cti_cube_columns_read(archive, columns, location, of_node));
    for (size_t row = 0; row < profile->flat_row_count; row++) {
        profile->row_of_region[profile->flat_rows[row].region] = row;
        profile->longest[row] = 0;
    }
    for (size_t i = 0; i < tree->count; i++) {
        const size_t row = profile->row_of_region[tree->nodes[i].region];
        if (row != CTI_ABSENT && of_node[i] > profile->longest[row] && of_node[i] < VALUE_LIMIT)
            profile->longest[row] = of_node[i];
    }
    for (size_t row = 0; row < profile->flat_row_count; row++)
        profile->row_of_region[profile->flat_rows[row].region] = CTI_ABSENT;
    summary->longest = profile->longest;
    return CTI_SUCCESS;
}
