/* Cutting a profile that has TAU's call paths.
 *
 * TAU keeps only the last few frames of a path. Where a row's callers stand follows from the rows that end in those
 * callers, and so on back to a root: a flat row with calls that no path accounts for. Callers that are reached both
 * inside and outside a phase leave the row in doubt. */
#include "readers/core/reader.h"

#include <math.h>
#include <stdlib.h>

/* Some frames in a row, numbered by cti_paths. */
typedef struct {
    unsigned places;   /* a bit for each place at which the frames are reached */
    size_t first_user; /* 1 + the first row that has them as its callers, or 0 */
    size_t costliest;  /* 1 + the costliest row that ends in them, or 0 */
    size_t kept;       /* 1 + the part's row that has just these frames, or 0 */
} cti_frames;

typedef struct {
    uint32_t callers, ending; /* frames: all but the last, and as many of the last as rows give as callers */
    size_t next_user;         /* 1 + the next row with the same callers, or 0 */
    unsigned place;           /* what its own frames say */
    bool is_kept;
} cti_row_links;

typedef struct {
    CTI_Reader reader;
    const CTI_Location_summary *whole;
    cti_profile_part *part;
    cti_paths numbering;
    CTI_ARRAY(cti_frames) frames;
    CTI_ARRAY(cti_row_links) links; /* by row */
    CTI_ARRAY(uint32_t) changed;    /* frames whose users have yet to learn of their places */
    cti_profile_part in_paths;      /* by region, the sums of the rows that end in it */
    cti_profile_part kept_paths;    /* likewise, of those that are kept */
    cti_map lost_calls;             /* the regions that some calls were cut from, as keys */
} cti_cutting;

static size_t last_region(const CTI_Path_row *row)
{
    return row->regions[row->depth - 1];
}

static int number_frames(cti_cutting *cutting, const size_t regions[], size_t count, uint32_t *number)
{
    *number = CTI_EMPTY_PATH;
    for (size_t i = 0; i < count; i++) CTI_TRY(cti_paths_extend(&cutting->numbering, number, (uint32_t)regions[i]));
    return CTI_ARRAY_RESERVE(&cutting->frames, (size_t)*number + 1);
}

/* Only a region's outermost calls add to its inclusive value. */
static int add_to_region(cti_profile_part *sums, const CTI_Path_row *path)
{
    CTI_Profile_row *row = NULL;
    CTI_TRY(cti_profile_part_row(sums, last_region(path), &row));
    size_t first = 0;
    while (path->regions[first] != row->region) first++;
    row->calls += path->calls;
    row->exclusive += path->exclusive;
    if (first == path->depth - 1) row->inclusive += path->inclusive;
    return CTI_SUCCESS;
}

static int link_rows(cti_cutting *cutting)
{
    const CTI_Path_row *rows = cutting->whole->paths;
    size_t deepest = 0;
    for (size_t i = 0; i < cutting->whole->path_count; i++) deepest = cti_size_max(deepest, rows[i].depth);
    for (size_t i = 0; i < cutting->whole->path_count; i++) {
        const size_t kept = cti_size_min(rows[i].depth, deepest - 1);
        cti_row_links links = {0};
        CTI_TRY(number_frames(cutting, rows[i].regions, rows[i].depth - 1, &links.callers));
        CTI_TRY(number_frames(cutting, rows[i].regions + rows[i].depth - kept, kept, &links.ending));
        for (size_t j = 0; j < rows[i].depth; j++) links.place |= cti_place_of(cutting->reader, rows[i].regions[j]);
        links.next_user = cutting->frames.items[links.callers].first_user;
        cutting->frames.items[links.callers].first_user = i + 1;
        size_t *costliest = &cutting->frames.items[links.ending].costliest;
        if (links.ending != links.callers && (!*costliest || rows[i].inclusive > rows[*costliest - 1].inclusive))
            *costliest = i + 1;
        CTI_TRY(CTI_ARRAY_PUSH(&cutting->links, links));
        CTI_TRY(add_to_region(&cutting->in_paths, &rows[i]));
    }
    return CTI_SUCCESS;
}

static int reach(cti_cutting *cutting, uint32_t frames, unsigned places)
{
    unsigned *known = &cutting->frames.items[frames].places;
    if ((*known | places) == *known) return CTI_SUCCESS;
    *known |= places;
    return CTI_ARRAY_PUSH(&cutting->changed, frames);
}

/* A bit for each place at which the row's calls may stand. */
static unsigned places_of_row(const cti_cutting *cutting, const cti_row_links *links)
{
    unsigned places = 0;
    for (unsigned place = 0; place < CTI_PLACES; place++)
        if (cutting->frames.items[links->callers].places >> place & 1) places |= 1U << (place | links->place);
    return places;
}

/* What the paths leave of a flat row. */
static int find_root(cti_cutting *cutting, const CTI_Profile_row *flat, CTI_Profile_row *root)
{
    CTI_Profile_row *in_paths = NULL;
    CTI_TRY(cti_profile_part_row(&cutting->in_paths, flat->region, &in_paths));
    *root = (CTI_Profile_row){flat->region, .calls = flat->calls - in_paths->calls,
                              .inclusive = fmaxl(flat->inclusive - in_paths->inclusive, 0),
                              .exclusive = fmaxl(flat->exclusive - in_paths->exclusive, 0)};
    if (root->calls < 1 && in_paths->calls > 0) root->region = CTI_ABSENT;
    return CTI_SUCCESS;
}

static int find_places(cti_cutting *cutting)
{
    for (size_t i = 0; i < cutting->whole->row_count; i++) {
        CTI_Profile_row root;
        uint32_t frames = 0;
        CTI_TRY(find_root(cutting, &cutting->whole->rows[i], &root));
        if (root.region == CTI_ABSENT) continue;
        CTI_TRY(number_frames(cutting, &root.region, 1, &frames));
        CTI_TRY(reach(cutting, frames, 1U << cti_place_of(cutting->reader, root.region)));
    }
    for (size_t i = 0; i < cutting->links.count; i++) {
        const uint32_t callers = cutting->links.items[i].callers;
        const cti_frames *frames = &cutting->frames.items[callers];
        if (!frames->costliest && !frames->places) CTI_TRY(reach(cutting, callers, 1)); /* no row says who they are */
    }
    while (cutting->changed.count) {
        const uint32_t frames = cutting->changed.items[--cutting->changed.count];
        for (size_t user = cutting->frames.items[frames].first_user; user;) {
            const cti_row_links *links = &cutting->links.items[user - 1];
            CTI_TRY(reach(cutting, links->ending, places_of_row(cutting, links)));
            user = links->next_user;
        }
    }
    return CTI_SUCCESS;
}

/* A row in doubt counts as outside the region, and as outside start-up. */
static int decide_row(cti_cutting *cutting, size_t index)
{
    cti_row_links *links = &cutting->links.items[index];
    const unsigned found = places_of_row(cutting, links);
    const unsigned places = found ? found : 1U << links->place;
    unsigned common = CTI_PLACES - 1;
    for (unsigned place = 0; place < CTI_PLACES; place++)
        if (places >> place & 1) common &= place;
    links->is_kept = cti_place_is_kept(cutting->reader, common);

    cti_catalog *catalog = &cutting->reader->catalog;
    const char *name = catalog->regions.items[last_region(&cutting->whole->paths[index])]->name;
    for (unsigned place = 0; place < CTI_PLACES; place++)
        if (places >> place & 1 && cti_place_is_kept(cutting->reader, place) != links->is_kept)
            return cti_catalog_warn_once(catalog,
                                         "the call paths are too short to tell in which phase some calls are, such as "
                                         "those of %s, which count as outside it. Raise TAU_CALLPATH_DEPTH",
                                         name);
    return CTI_SUCCESS;
}

/* Drops the frames above the selected region, and adds the row to any other that is then the same. */
static int keep_row(cti_cutting *cutting, size_t index)
{
    CTI_Path_row row = cutting->whole->paths[index];
    for (size_t i = 0; cutting->links.items[index].place & CTI_IN_REGION && i < row.depth; i++) {
        if (!(cti_place_of(cutting->reader, row.regions[i]) & CTI_IN_REGION)) continue;
        row.regions += i;
        row.depth -= i;
        break;
    }
    CTI_TRY(add_to_region(&cutting->kept_paths, &row));
    if (row.depth == 1) return CTI_SUCCESS;
    uint32_t frames = 0;
    CTI_TRY(number_frames(cutting, row.regions, row.depth, &frames));
    size_t *kept = &cutting->frames.items[frames].kept;
    if (!*kept) {
        *kept = cutting->part->paths.count + 1;
        return CTI_ARRAY_PUSH(&cutting->part->paths, row);
    }
    CTI_Path_row *same = &cutting->part->paths.items[*kept - 1];
    same->calls += row.calls;
    same->inclusive += row.inclusive;
    same->exclusive += row.exclusive;
    return CTI_SUCCESS;
}

/* A region that lost no calls keeps its flat row, which is exact under recursion and rounding. */
static int keep_flat_row(cti_cutting *cutting, const CTI_Profile_row *flat)
{
    CTI_Profile_row root;
    CTI_Profile_row *sum = NULL;
    CTI_TRY(find_root(cutting, flat, &root));
    CTI_TRY(cti_profile_part_row(&cutting->kept_paths, flat->region, &sum));
    const bool is_root = root.region != CTI_ABSENT;
    const bool keeps_root = is_root && cti_place_is_kept(cutting->reader, cti_place_of(cutting->reader, flat->region));
    const bool is_whole = keeps_root == is_root && cti_map_get(&cutting->lost_calls, flat->region) == CTI_ABSENT;
    if (!is_whole && !keeps_root && sum->calls == 0 && sum->exclusive == 0) return CTI_SUCCESS;
    if (!keeps_root) root = (CTI_Profile_row){0};

    CTI_Profile_row *row = NULL;
    CTI_TRY(cti_profile_part_row(cutting->part, flat->region, &row));
    *row = *flat;
    row->child_calls = 0;
    if (is_whole) return CTI_SUCCESS;
    row->calls = sum->calls + root.calls;
    row->exclusive = fminl(sum->exclusive + root.exclusive, flat->exclusive);
    row->inclusive = fmaxl(fminl(sum->inclusive + root.inclusive, flat->inclusive), row->exclusive);
    return CTI_SUCCESS;
}

static CTI_Profile_row *kept_row_of(const cti_cutting *cutting, size_t region)
{
    const size_t index = cti_map_get(&cutting->part->row_of_region, region);
    return index == CTI_ABSENT ? NULL : &cutting->part->rows.items[index];
}

static void count_child_calls(const cti_cutting *cutting)
{
    for (size_t i = 0; i < cutting->part->paths.count; i++) {
        const CTI_Path_row *path = &cutting->part->paths.items[i];
        CTI_Profile_row *caller = kept_row_of(cutting, path->regions[path->depth - 2]);
        if (caller) caller->child_calls += path->calls;
    }
}

/* The callers of MPI_Init or MPI_Finalize lose what it cost, each once. Beyond the row's own frames, they are taken to
 * be those of the costliest row that leads there. */
static int take_from_callers(cti_cutting *cutting, size_t startup)
{
    const long double cost = cutting->whole->paths[startup].inclusive;
    cti_map charged = {0};
    cti_map walked = {0};
    int status = CTI_SUCCESS;
    for (size_t next = startup + 1; next && status == CTI_SUCCESS && cti_map_get(&walked, next) == CTI_ABSENT;) {
        const CTI_Path_row *path = &cutting->whole->paths[next - 1];
        status = cti_map_put(&walked, next, 0);
        for (size_t i = 0; i + 1 < path->depth && status == CTI_SUCCESS; i++) {
            CTI_Profile_row *caller = kept_row_of(cutting, path->regions[i]);
            if (!caller || cti_map_get(&charged, caller->region) != CTI_ABSENT) continue;
            caller->inclusive = fmaxl(caller->inclusive - cost, caller->exclusive);
            status = cti_map_put(&charged, caller->region, 0);
        }
        next = cutting->frames.items[cutting->links.items[next - 1].callers].costliest;
    }
    cti_map_free(&charged);
    cti_map_free(&walked);
    return status;
}

/* Whether the row is an outermost call of MPI_Init or MPI_Finalize from a place that is kept. */
static bool begins_startup(const cti_cutting *cutting, size_t index)
{
    const CTI_Path_row *row = &cutting->whole->paths[index];
    if (!(cti_place_of(cutting->reader, last_region(row)) & CTI_IN_STARTUP)) return false;
    const unsigned places = cutting->frames.items[cutting->links.items[index].callers].places;
    unsigned own = 0;
    for (size_t i = 0; i + 1 < row->depth; i++) own |= cti_place_of(cutting->reader, row->regions[i]);
    for (unsigned place = 0; place < CTI_PLACES; place++)
        if (places >> place & 1 && cti_place_is_kept(cutting->reader, place | own)) return true;
    return false;
}

static int cut(cti_cutting *cutting)
{
    const CTI_Location_summary *whole = cutting->whole;
    CTI_TRY(link_rows(cutting));
    CTI_TRY(find_places(cutting));
    for (size_t i = 0; i < whole->path_count; i++) {
        CTI_TRY(decide_row(cutting, i));
        CTI_TRY(cutting->links.items[i].is_kept ? keep_row(cutting, i)
                                                : cti_map_put(&cutting->lost_calls, last_region(&whole->paths[i]), 0));
    }
    for (size_t i = 0; i < whole->row_count; i++) CTI_TRY(keep_flat_row(cutting, &whole->rows[i]));
    count_child_calls(cutting);
    for (size_t i = 0; i < whole->path_count; i++)
        if (begins_startup(cutting, i)) CTI_TRY(take_from_callers(cutting, i));
    return CTI_SUCCESS;
}

int cti_cut_paths(CTI_Reader reader, const CTI_Location_summary *whole, cti_profile_part *part)
{
    cti_cutting cutting = {reader, whole, .part = part};
    const int status = cut(&cutting);
    cti_paths_free(&cutting.numbering);
    free(cutting.frames.items);
    free(cutting.links.items);
    free(cutting.changed.items);
    cti_profile_part_free(&cutting.in_paths);
    cti_profile_part_free(&cutting.kept_paths);
    cti_map_free(&cutting.lost_calls);
    return status;
}
