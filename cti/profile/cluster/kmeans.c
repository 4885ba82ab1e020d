#include "cti/profile/cluster/kmeans.h"

#include "cti/collective.h"
#include "cti/reduce.h"

#include <stdlib.h>
#include <string.h>

/* A new centre is the best of these: the farthest point, then points drawn with a bias to distant ones. Some go only
 * 1/2, 1/4, ... of the way from their own centre, since with many axes a lone point is near to no other. */
static const unsigned candidate_halvings[] = {0, 0, 0, 0, 1, 2, 3, 4};
enum { CANDIDATES = CTI_LENGTH(candidate_halvings) };

enum { TRIAL_ITERATIONS = 8 };
static const double trial_gain = 0.002;

int cti_kmeans_sum(const cti_kmeans *kmeans, void *integers, size_t size)
{
    return CTI_Allreduce(kmeans->group, integers, integers, size / sizeof(uint64_t), CTI_UINT64, CTI_SUM);
}

double cti_kmeans_error(const cti_kmeans *kmeans)
{
    cti_uint128 error = 0;
    for (size_t cluster = 0; cluster < kmeans->k; cluster++)
        error += cti_split_total(cti_members_of(kmeans, cluster)->error);
    return (double)error;
}

static void assign_point(cti_kmeans *kmeans, cti_point *point)
{
    const size_t before = point->cluster;
    point->distance = UINT64_MAX;
    for (size_t cluster = 0; cluster < kmeans->k; cluster++) {
        const uint64_t distance =
            cti_distance(kmeans->points, point, cti_centre(kmeans, cluster), kmeans->norms[cluster]);
        if (distance >= point->distance) continue;
        point->distance = distance;
        point->cluster = (uint32_t)cluster;
    }
    cti_members *members = cti_members_of(kmeans, point->cluster);
    members->size++;
    members->arrivals += point->cluster != before;
    cti_split_add(&members->error, point->distance);
    cti_point_add_to(kmeans->points, point, members->sums);
}

/* Gives each point to its nearest centre. */
static int assign(cti_kmeans *kmeans, bool *changed)
{
    for (size_t cluster = 0; cluster < kmeans->k; cluster++)
        kmeans->norms[cluster] = cti_norm(cti_centre(kmeans, cluster), kmeans->axes);
    memset(kmeans->members, 0, kmeans->k * cti_members_size(kmeans));
    for (size_t i = 0; i < kmeans->points->all.count; i++) assign_point(kmeans, &kmeans->points->all.items[i]);
    CTI_TRY(cti_kmeans_sum(kmeans, kmeans->members, kmeans->k * cti_members_size(kmeans)));
    *changed = false;
    for (size_t cluster = 0; cluster < kmeans->k; cluster++) *changed |= cti_members_of(kmeans, cluster)->arrivals > 0;
    return CTI_SUCCESS;
}

static void move_centres(cti_kmeans *kmeans)
{
    for (size_t cluster = 0; cluster < kmeans->k; cluster++) {
        const cti_members *members = cti_members_of(kmeans, cluster);
        for (size_t axis = 0; members->size > 0 && axis < kmeans->axes; axis++)
            cti_centre(kmeans, cluster)[axis] = (uint32_t)((members->sums[axis] + members->size / 2) / members->size);
    }
}

static bool drop_empty_clusters(cti_kmeans *kmeans)
{
    const size_t before = kmeans->k;
    kmeans->k = 0;
    for (size_t cluster = 0; cluster < before; cluster++)
        if (cti_members_of(kmeans, cluster)->size > 0)
            memmove(cti_centre(kmeans, kmeans->k++), cti_centre(kmeans, cluster), kmeans->axes * sizeof(uint32_t));
    return kmeans->k < before;
}

static int iterate(cti_kmeans *kmeans, size_t iterations, double least_gain)
{
    bool changed = true;
    CTI_TRY(assign(kmeans, &changed));
    kmeans->converged = false;
    for (size_t i = 0; i < iterations && !kmeans->converged; i++) {
        const double error = cti_kmeans_error(kmeans);
        move_centres(kmeans);
        CTI_TRY(assign(kmeans, &changed));
        kmeans->converged = !changed;
        if (cti_kmeans_error(kmeans) > (1 - least_gain) * error) break;
    }
    return drop_empty_clusters(kmeans) ? assign(kmeans, &changed) : CTI_SUCCESS;
}

int cti_kmeans_settle(cti_kmeans *kmeans, size_t iterations)
{
    return iterate(kmeans, iterations, 0);
}

int cti_kmeans_try(cti_kmeans *kmeans, size_t iterations)
{
    return iterate(kmeans, cti_size_min(iterations, TRIAL_ITERATIONS), trial_gain);
}

int cti_kmeans_start(cti_kmeans *kmeans, CTI_Group group, cti_points *points, size_t most)
{
    *kmeans = (cti_kmeans){.group = group, .points = points, .axes = points->axes.columns.count, .k = 1};
    kmeans->centres = calloc((most + CANDIDATES) * kmeans->axes + 1, sizeof *kmeans->centres);
    kmeans->best_centres = calloc(most * kmeans->axes + 1, sizeof *kmeans->centres);
    kmeans->members = calloc(most, cti_members_size(kmeans));
    const int status = kmeans->centres && kmeans->best_centres && kmeans->members ? CTI_SUCCESS : CTI_OUT_OF_MEMORY();
    CTI_TRY(CTI_Agree(group, status));
    CTI_TRY(status);
    CTI_TRY(cti_kmeans_settle(kmeans, 1));
    kmeans->point_count = cti_members_of(kmeans, 0)->size;
    kmeans->total_error = cti_kmeans_error(kmeans);
    return CTI_SUCCESS;
}

void cti_kmeans_end(cti_kmeans *kmeans)
{
    free(kmeans->centres);
    free(kmeans->best_centres);
    free(kmeans->members);
}

/* In (0, 1], and the same wherever the point is held. */
static double lottery_ticket(uint64_t id, size_t draw)
{
    uint64_t mixed = id + (draw + 1) * 0x9E3779B97F4A7C15U;
    for (int round = 0; round < 3; round++) mixed = (mixed ^ mixed >> 32) * 0xD6E8FEB86659FD93U;
    return (double)((mixed >> 11) + 1) * 0x1p-53;
}

/* Draws a point for each candidate. Its priority is 0 only if every point is on a centre. */
static int draw_points(const cti_kmeans *kmeans, CTI_Double_loc drawn[CANDIDATES])
{
    for (size_t c = 0; c < CANDIDATES; c++) {
        drawn[c] = (CTI_Double_loc){0};
        for (size_t i = 0; i < kmeans->points->all.count; i++) {
            const cti_point *point = &kmeans->points->all.items[i];
            const double ticket = c == 0 ? 1 : lottery_ticket(point->id, kmeans->k * CANDIDATES + c);
            const double priority = (double)point->distance / ticket;
            if (priority > drawn[c].value) drawn[c] = (CTI_Double_loc){priority, cti_loc_of_id(point->id)};
        }
    }
    return CTI_Allreduce(kmeans->group, drawn, drawn, CANDIDATES, CTI_DOUBLE_LOC, CTI_MAXLOC);
}

static void place_candidate(const cti_kmeans *kmeans, const cti_point *point, unsigned halvings, uint32_t *candidate)
{
    cti_point_copy_to(kmeans->points, point, candidate);
    const uint32_t *centre = cti_centre(kmeans, point->cluster);
    for (size_t axis = 0; axis < kmeans->axes; axis++)
        candidate[axis] = (candidate[axis] + centre[axis] * ((1U << halvings) - 1)) >> halvings;
}

/* Puts the candidates after the last centre, on every rank. */
static int share_candidates(const cti_kmeans *kmeans, const CTI_Double_loc drawn[CANDIDATES])
{
    uint32_t *candidates = cti_centre(kmeans, kmeans->k);
    memset(candidates, 0, CANDIDATES * kmeans->axes * sizeof *candidates);
    for (size_t i = 0; i < kmeans->points->all.count; i++) {
        const cti_point *point = &kmeans->points->all.items[i];
        for (size_t c = 0; c < CANDIDATES; c++)
            if (drawn[c].location == cti_loc_of_id(point->id))
                place_candidate(kmeans, point, candidate_halvings[c], cti_centre(kmeans, kmeans->k + c));
    }
    return CTI_Allreduce(kmeans->group, candidates, candidates, CANDIDATES * kmeans->axes, CTI_UINT32, CTI_MAX);
}

/* Adds by how much this rank's error would fall with each candidate as one more centre. */
static void add_gains(const cti_kmeans *kmeans, cti_split_sum gains[CANDIDATES])
{
    uint64_t norms[CANDIDATES];
    for (size_t c = 0; c < CANDIDATES; c++) norms[c] = cti_norm(cti_centre(kmeans, kmeans->k + c), kmeans->axes);
    for (size_t i = 0; i < kmeans->points->all.count; i++) {
        const cti_point *point = &kmeans->points->all.items[i];
        for (size_t c = 0; c < CANDIDATES; c++) {
            const uint64_t distance = cti_distance(kmeans->points, point, cti_centre(kmeans, kmeans->k + c), norms[c]);
            if (distance < point->distance) cti_split_add(&gains[c], point->distance - distance);
        }
    }
}

int cti_kmeans_grow(cti_kmeans *kmeans, bool *grown)
{
    CTI_Double_loc drawn[CANDIDATES];
    CTI_TRY(draw_points(kmeans, drawn));
    *grown = drawn[0].value > 0;
    if (!*grown) return CTI_SUCCESS;
    CTI_TRY(share_candidates(kmeans, drawn));

    cti_split_sum gains[CANDIDATES] = {0};
    add_gains(kmeans, gains);
    CTI_TRY(cti_kmeans_sum(kmeans, gains, sizeof gains));
    size_t best = 0;
    for (size_t c = 1; c < CANDIDATES; c++)
        if (cti_split_total(gains[c]) > cti_split_total(gains[best])) best = c;
    memmove(cti_centre(kmeans, kmeans->k), cti_centre(kmeans, kmeans->k + best), kmeans->axes * sizeof(uint32_t));
    kmeans->k++;
    return CTI_SUCCESS;
}
