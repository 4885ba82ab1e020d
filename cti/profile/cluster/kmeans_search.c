/* Growing from one cluster to the number asked for, or to the number that the data shows.
 *
 * The data shows k clusters if every two of them stand apart: along the line between their centres, the gap is several
 * times their members' deviation. Halves of uniform noise are 3.5 deviations apart, and those of normal noise 2.7. */
#include "cti/profile/cluster/kmeans.h"

#include <math.h>
#include <string.h>

enum { MOST = CTI_MAX_CHOSEN_CLUSTERS };

/* The deviations that a gap must span, and how many more if it lies between few points, where chance makes gaps. */
static const double clear_gap = 5;
static const double small_sample_gap = 24;

/* A few points cannot show their noise, so this share of their size is taken as one more observation of it. */
static const double assumed_noise = 0.02;

/* A cluster that does not stand apart, and removes less than this share of the error, ends the search. */
static const double useful_gain = 0.05;

typedef struct {
    double gaps[MOST][MOST];           /* between centres */
    cti_split_sum scatter[MOST][MOST]; /* of the first one's members, squared, along the line to the second */
} geometry;

static void measure_gaps(const cti_kmeans *kmeans, geometry *shape)
{
    for (size_t a = 0; a < kmeans->k; a++)
        for (size_t b = 0; b < a; b++) {
            uint64_t distance = 0;
            for (size_t axis = 0; axis < kmeans->axes; axis++) {
                const int64_t step = (int64_t)cti_centre(kmeans, a)[axis] - cti_centre(kmeans, b)[axis];
                distance += (uint64_t)(step * step);
            }
            shape->gaps[a][b] = shape->gaps[b][a] = sqrt((double)distance);
        }
}

static int measure_scatter(const cti_kmeans *kmeans, geometry *shape)
{
    for (size_t i = 0; i < kmeans->points->all.count; i++) {
        const cti_point *point = &kmeans->points->all.items[i];
        for (size_t other = 0; other < kmeans->k; other++) {
            if (other == point->cluster) continue;
            const double gap = shape->gaps[point->cluster][other];
            const uint64_t far = cti_distance(kmeans->points, point, cti_centre(kmeans, other), kmeans->norms[other]);
            const double along = ((double)(far - point->distance) - gap * gap) / (2 * gap);
            cti_split_add(&shape->scatter[point->cluster][other], (uint64_t)(along * along));
        }
    }
    return cti_kmeans_sum(kmeans, shape->scatter, kmeans->k * sizeof *shape->scatter);
}

/* How large the values are in which two centres differ. */
static double size_along(const cti_kmeans *kmeans, size_t a, size_t b, double gap)
{
    double size = 0;
    for (size_t axis = 0; axis < kmeans->axes; axis++) {
        const double from = cti_centre(kmeans, a)[axis];
        const double to = cti_centre(kmeans, b)[axis];
        size += fabs(to - from) / gap * (cti_points_origin(kmeans->points, axis) + (from + to) / 2);
    }
    return size;
}

static bool stand_apart(const cti_kmeans *kmeans, const geometry *shape, size_t a, size_t b)
{
    const cti_members *first = cti_members_of(kmeans, a);
    const cti_members *second = cti_members_of(kmeans, b);
    const double freedom = (double)(first->size + second->size - 1); /* with the assumed observation */
    const double usual_error = cti_kmeans_error(kmeans) / fmax(1, (double)(kmeans->point_count - kmeans->k));

    /* Noise alone moves two means apart, the more so the more axes there are. */
    const double error = (double)(cti_split_total(first->error) + cti_split_total(second->error)) + usual_error;
    const double by_chance = error / freedom * (1 / (double)first->size + 1 / (double)second->size);
    const double gap = shape->gaps[a][b];

    const double noise = assumed_noise * size_along(kmeans, a, b, gap);
    const double scatter = (double)(cti_split_total(shape->scatter[a][b]) + cti_split_total(shape->scatter[b][a]));
    const double deviation = sqrt((scatter + noise * noise + usual_error / (double)kmeans->axes) / freedom);
    return gap - by_chance / gap > (clear_gap + small_sample_gap / (freedom + 1)) * deviation;
}

static int all_stand_apart(const cti_kmeans *kmeans, bool *apart)
{
    geometry shape = {0};
    measure_gaps(kmeans, &shape);
    CTI_TRY(measure_scatter(kmeans, &shape));
    *apart = true;
    for (size_t a = 0; a < kmeans->k; a++)
        for (size_t b = 0; b < a; b++) *apart = *apart && stand_apart(kmeans, &shape, a, b);
    return CTI_SUCCESS;
}

static void copy_centres(const cti_kmeans *kmeans, uint32_t *to, const uint32_t *from)
{
    memcpy(to, from, kmeans->k * kmeans->axes * sizeof *to);
}

int cti_kmeans_choose(cti_kmeans *kmeans, size_t iterations)
{
    const size_t most = cti_size_min(MOST, cti_size_max(2, (kmeans->point_count + 1) / 2));
    size_t best_k = kmeans->k;
    copy_centres(kmeans, kmeans->best_centres, kmeans->centres);
    for (size_t trial = 1; trial < most; trial++) {
        const double error = cti_kmeans_error(kmeans);
        bool grown = false;
        bool apart = false;
        CTI_TRY(cti_kmeans_grow(kmeans, &grown));
        if (!grown) break;
        CTI_TRY(cti_kmeans_try(kmeans, iterations));
        CTI_TRY(all_stand_apart(kmeans, &apart));
        if (apart) {
            best_k = kmeans->k;
            copy_centres(kmeans, kmeans->best_centres, kmeans->centres);
        } else if (cti_kmeans_error(kmeans) > (1 - useful_gain) * error) {
            break;
        }
    }
    kmeans->k = best_k;
    copy_centres(kmeans, kmeans->centres, kmeans->best_centres);
    return cti_kmeans_settle(kmeans, iterations);
}

int cti_kmeans_fit(cti_kmeans *kmeans, size_t k, size_t iterations)
{
    /* Each step lowers the error, so this ends even though a cluster may be lost on the way. */
    while (kmeans->k < k) {
        bool grown = false;
        CTI_TRY(cti_kmeans_grow(kmeans, &grown));
        if (!grown) return cti_kmeans_settle(kmeans, iterations);
        if (kmeans->k == k)
            CTI_TRY(cti_kmeans_settle(kmeans, iterations));
        else
            CTI_TRY(cti_kmeans_try(kmeans, kmeans->k <= MOST ? iterations : 0));
    }
    return CTI_SUCCESS;
}
