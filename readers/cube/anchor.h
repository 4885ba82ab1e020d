/* What anchor.xml defines, as it is written there. Strings belong to the catalog, and absent ones are "". */
#ifndef CTI_READERS_CUBE_ANCHOR_H
#define CTI_READERS_CUBE_ANCHOR_H

#include "readers/cube/archive.h"

#define CTI_CUBE_ANCHOR "anchor.xml"

typedef struct {
    uint32_t id;
    const char *name;
    const char *type;      /* along the call tree, such as INCLUSIVE */
    const char *data_type; /* such as DOUBLE */
    const char *unit;
} cti_cube_metric_definition;

typedef struct {
    uint32_t id;
    const char *name, *paradigm, *role, *file;
    uint32_t line; /* or 0 */
} cti_cube_region_definition;

typedef struct {
    size_t parent; /* its index, or CTI_ABSENT */
    uint32_t region_id;
} cti_cube_call_definition;

/* A part of the machine, such as a rack or a node. */
typedef struct {
    size_t parent; /* its index, or CTI_ABSENT */
    const char *name, *class;
} cti_cube_hardware_definition;

/* A location, or a group of them such as a process. */
typedef struct {
    uint32_t id;
    uint32_t rank;   /* a group's world rank, or a location's thread number */
    size_t group;    /* of a location: the index of its group */
    size_t hardware; /* of a group: the index of the part that holds it, or CTI_ABSENT */
    const char *name, *type;
    const char *creator; /* of an accelerator's group: the name of the process that uses it */
} cti_cube_system_definition;

/* Each list is in the order of the document. A zeroed one is empty. */
typedef struct {
    const char *version;
    CTI_ARRAY(cti_cube_metric_definition) metrics;
    CTI_ARRAY(cti_cube_region_definition) regions;
    CTI_ARRAY(cti_cube_call_definition) calls;
    CTI_ARRAY(cti_cube_hardware_definition) hardware;
    CTI_ARRAY(cti_cube_system_definition) groups;
    CTI_ARRAY(cti_cube_system_definition) locations;
} cti_cube_anchor;

/* The document's own attributes become the catalog's metadata. cti_cube_anchor_free is safe after a failure too. */
int cti_cube_anchor_read(cti_cube_archive *archive, cti_catalog *catalog, cti_cube_anchor *anchor);
void cti_cube_anchor_free(cti_cube_anchor *anchor);

#endif
