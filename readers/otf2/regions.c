/* From OTF2's regions to the catalog's, which has one for each name. */
#include "readers/otf2/definitions.h"

#include "cti/base/checked.h"

static const char *paradigm_name(OTF2_Paradigm paradigm)
{
    static const char *const names[] = {
        "",        "user",     "compiler", "openmp",   "mpi",   "cuda",      "measurement", "pthread",   "hmpp",
        "ompss",   "hardware", "gaspi",    "upc",      "shmem", "winthread", "qtthread",    "acethread", "tbbthread",
        "openacc", "opencl",   "mtapi",    "sampling", "",      "hip",       "kokkos"};
    return paradigm < CTI_LENGTH(names) ? names[paradigm] : "";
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

    case OTF2_REGION_ROLE_COLL_ONE2ALL:
    case OTF2_REGION_ROLE_COLL_ALL2ONE:
    case OTF2_REGION_ROLE_COLL_ALL2ALL:
    case OTF2_REGION_ROLE_COLL_OTHER:
    case OTF2_REGION_ROLE_BARRIER:
    case OTF2_REGION_ROLE_IMPLICIT_BARRIER:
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

int cti_otf2_resolve_regions(const cti_otf2_definitions *definitions)
{
    cti_otf2_archive *archive = definitions->archive;
    for (size_t i = 0; i < definitions->regions.count; i++) {
        const cti_otf2_region_definition *defined = &definitions->regions.items[i];
        const char *name = cti_otf2_text(definitions, defined->name, NULL);
        if (!name) continue;
        uint32_t index = 0;
        CTI_TRY(cti_catalog_add_region(archive->catalog, name, paradigm_name(defined->paradigm), class_of(defined),
                                       &index));
        CTI_TRY(cti_map_put(&archive->region_by_id, defined->id, index));
    }
    return CTI_SUCCESS;
}
