/* From OTF2's regions to the catalog's, which has one for each name, and from calling contexts to call paths. */
#include "readers/otf2/definitions/definitions.h"

#include "cti/base/checked.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static const char *paradigm_name(OTF2_Paradigm paradigm)
{
    static const char *const names[] = {
        "",        "user",     "compiler", "openmp",   "mpi",   "cuda",      "measurement", "pthread",   "hmpp",
        "ompss",   "hardware", "gaspi",    "upc",      "shmem", "winthread", "qtthread",    "acethread", "tbbthread",
        "openacc", "opencl",   "mtapi",    "sampling", "",      "hip",       "kokkos"};
    return paradigm < CTI_LENGTH(names) ? names[paradigm] : "";
}

static bool drives_devices(OTF2_Paradigm paradigm)
{
    return paradigm == OTF2_PARADIGM_CUDA || paradigm == OTF2_PARADIGM_HIP || paradigm == OTF2_PARADIGM_OPENCL ||
           paradigm == OTF2_PARADIGM_OPENACC || paradigm == OTF2_PARADIGM_HMPP;
}

static CTI_Class class_of(const cti_otf2_region_definition *region)
{
    if (region->paradigm == OTF2_PARADIGM_MEASUREMENT_SYSTEM) return CTI_CLASS_OTHER;
    switch (region->role) {
    case OTF2_REGION_ROLE_FUNCTION:
        return region->paradigm == OTF2_PARADIGM_COMPILER ? CTI_CLASS_COMPUTATION : CTI_CLASS_BY_NAME;

    case OTF2_REGION_ROLE_LOOP:
    case OTF2_REGION_ROLE_PARALLEL:
    case OTF2_REGION_ROLE_SECTIONS:
    case OTF2_REGION_ROLE_SECTION:
    case OTF2_REGION_ROLE_WORKSHARE:
    case OTF2_REGION_ROLE_SINGLE:
    case OTF2_REGION_ROLE_SINGLE_SBLOCK:
    case OTF2_REGION_ROLE_MASTER:
    case OTF2_REGION_ROLE_CRITICAL_SBLOCK:
    case OTF2_REGION_ROLE_ORDERED_SBLOCK:
    case OTF2_REGION_ROLE_TASK:
    case OTF2_REGION_ROLE_TASK_UNTIED: return CTI_CLASS_COMPUTATION;

    case OTF2_REGION_ROLE_POINT2POINT:
    case OTF2_REGION_ROLE_RMA: return CTI_CLASS_POINT_TO_POINT;

    case OTF2_REGION_ROLE_BARRIER:
    case OTF2_REGION_ROLE_IMPLICIT_BARRIER:
        return drives_devices(region->paradigm) ? CTI_CLASS_DEVICE_WAIT : CTI_CLASS_COLLECTIVE;

    case OTF2_REGION_ROLE_COLL_ONE2ALL:
    case OTF2_REGION_ROLE_COLL_ALL2ONE:
    case OTF2_REGION_ROLE_COLL_ALL2ALL:
    case OTF2_REGION_ROLE_COLL_OTHER:
    case OTF2_REGION_ROLE_CRITICAL:
    case OTF2_REGION_ROLE_ATOMIC:
    case OTF2_REGION_ROLE_FLUSH:
    case OTF2_REGION_ROLE_ORDERED:
    case OTF2_REGION_ROLE_TASK_WAIT:
    case OTF2_REGION_ROLE_THREAD_WAIT: return CTI_CLASS_COLLECTIVE;

    case OTF2_REGION_ROLE_FILE_IO:
    case OTF2_REGION_ROLE_FILE_IO_METADATA: return CTI_CLASS_IO;

    case OTF2_REGION_ROLE_DATA_TRANSFER:
    case OTF2_REGION_ROLE_ARTIFICIAL:
    case OTF2_REGION_ROLE_TASK_CREATE:
    case OTF2_REGION_ROLE_THREAD_CREATE:
    case OTF2_REGION_ROLE_ALLOCATE:
    case OTF2_REGION_ROLE_DEALLOCATE:
    case OTF2_REGION_ROLE_REALLOCATE: return CTI_CLASS_OTHER;

    default: return CTI_CLASS_BY_NAME;
    }
}

/* Or CTI_ABSENT. */
static size_t region_of(const cti_otf2_archive *archive, uint32_t id)
{
    if (id < archive->region_by_low_id.count) return archive->region_by_low_id.items[id];
    return cti_map_get(&archive->region_by_id, id);
}

static int set_region_of(cti_otf2_archive *archive, uint32_t id, uint32_t index)
{
    if (id > archive->region_by_low_id.count) return cti_map_put(&archive->region_by_id, id, index);
    if (id == archive->region_by_low_id.count) return CTI_ARRAY_PUSH(&archive->region_by_low_id, index);
    archive->region_by_low_id.items[id] = index;
    return CTI_SUCCESS;
}

int cti_otf2_find_region(cti_otf2_archive *archive, uint32_t id, uint32_t *index)
{
    const size_t found = region_of(archive, id);
    *index = (uint32_t)found;
    if (CTI_LIKELY(found != CTI_ABSENT)) return CTI_SUCCESS;
    char name[32];
    (void)snprintf(name, sizeof name, "<region %" PRIu32 ">", id);
    return cti_catalog_add_region(archive->catalog, name, "", CTI_CLASS_BY_NAME, index);
}

static int add_region(const cti_otf2_definitions *definitions, const cti_otf2_region_definition *defined)
{
    cti_otf2_archive *archive = definitions->archive;
    const char *name = cti_otf2_text(definitions, defined->name, NULL);
    if (!name) return CTI_SUCCESS;
    uint32_t index = 0;
    CTI_TRY(
        cti_catalog_add_region(archive->catalog, name, paradigm_name(defined->paradigm), class_of(defined), &index));
    const uint32_t line = defined->line == OTF2_UNDEFINED_UINT32 ? 0 : defined->line;
    CTI_TRY(cti_catalog_place_region(archive->catalog, index, cti_otf2_text(definitions, defined->file, ""), line));
    const size_t earlier = region_of(archive, defined->id);
    if (earlier != CTI_ABSENT && earlier != index)
        CTI_TRY(cti_otf2_warn_of_conflict(definitions, "region", defined->id));
    return set_region_of(archive, defined->id, index);
}

typedef CTI_ARRAY(const cti_otf2_context_definition *) context_list;

/* Gives a path to the context and to those of its ancestors that have none yet. `chain` is room for them. */
static int add_context(const cti_otf2_definitions *definitions, OTF2_CallingContextRef id, context_list *chain)
{
    cti_otf2_archive *archive = definitions->archive;
    size_t known = CTI_EMPTY_PATH;
    for (chain->count = 0; id != OTF2_UNDEFINED_CALLING_CONTEXT; id = chain->items[chain->count - 1]->parent) {
        const size_t index = cti_map_get(&definitions->context_by_id, id);
        known = cti_map_get(&archive->path_by_context, id);
        if (known != CTI_ABSENT || index == CTI_ABSENT) break;
        /* Until it has its path, the empty one marks it, so that a circle of parents ends here. */
        CTI_TRY(cti_map_put(&archive->path_by_context, id, CTI_EMPTY_PATH));
        CTI_TRY(CTI_ARRAY_PUSH(chain, &definitions->contexts.items[index]));
    }
    uint32_t path = known == CTI_ABSENT ? CTI_EMPTY_PATH : (uint32_t)known;
    if (id != OTF2_UNDEFINED_CALLING_CONTEXT && path == CTI_EMPTY_PATH)
        CTI_TRY(cti_catalog_warn_once(archive->catalog,
                                      "some call paths are cut short, since calling contexts such as %" PRIu32
                                      " are not defined or are their own ancestors",
                                      id));
    while (chain->count > 0) {
        const cti_otf2_context_definition *context = chain->items[--chain->count];
        uint32_t region = 0;
        CTI_TRY(cti_otf2_find_region(archive, context->region, &region));
        CTI_TRY(cti_paths_extend(&archive->catalog->paths, &path, region));
        CTI_TRY(cti_map_put(&archive->path_by_context, context->id, path));
    }
    return CTI_SUCCESS;
}

int cti_otf2_resolve_regions(const cti_otf2_definitions *definitions)
{
    for (size_t i = 0; i < definitions->regions.count; i++)
        CTI_TRY(add_region(definitions, &definitions->regions.items[i]));
    context_list chain = {0};
    int status = CTI_SUCCESS;
    for (size_t i = 0; i < definitions->contexts.count && status == CTI_SUCCESS; i++)
        status = add_context(definitions, definitions->contexts.items[i].id, &chain);
    free(chain.items);
    return status;
}
