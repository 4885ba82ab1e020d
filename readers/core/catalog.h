/* What an input defines, as its format finds it. A zeroed catalog is empty. */
#ifndef CTI_READERS_CATALOG_H
#define CTI_READERS_CATALOG_H

#include "cti/base/names.h"
#include "cti/reader.h"
#include "readers/core/paths.h"

/* Strings in it are literals, or come from cti_catalog_keep. */
typedef struct cti_catalog {
    const struct cti_catalog *original; /* that it borrows from, or NULL */

    /* The format sets path, summary, producer and the clock. The reader sets the rest. */
    CTI_Input input;
    CTI_ARRAY(CTI_Location) locations; /* the format adds them in order */
    char *location_names;              /* see cti_catalog_name_locations */
    CTI_ARRAY(CTI_Metric) metrics;     /* in a trace, metric 0 is the records' time */
    CTI_ARRAY(CTI_Attribute) metadata;

    CTI_ARRAY(CTI_Region *) regions;
    cti_names region_names; /* of those that are not borrowed */
    CTI_ARRAY(CTI_Counter *) counters;
    cti_names counter_keys;
    cti_names texts;
    CTI_ARRAY(CTI_Communicator) communicators; /* the format owns their members */
    cti_paths paths;

    const char *damage; /* NULL, or damage to the whole input, which is read all the same */
    CTI_ARRAY(const char *) warnings;
    cti_names warning_topics; /* one for each warning */
} cti_catalog;

/* Fills a zeroed catalog from another, which must outlive it and stay as it is. Only what selecting or reading can
 * change is copied. No counters can be added. */
int cti_catalog_borrow(cti_catalog *catalog, const cti_catalog *original);

/* Make a string that lasts as long as the catalog. Equal strings are kept once. */
int cti_catalog_keep_text(cti_catalog *catalog, const char **kept, const char *text);
int cti_catalog_keep(cti_catalog *catalog, const char **kept, const char *format, ...) CTI_PRINTF(3);

/* The index of the region with that name, or CTI_ABSENT. */
size_t cti_catalog_find_region(const cti_catalog *catalog, const char *name);

/* Gives the index of the region with that name, and adds it, with copies of the strings, if it is new. */
int cti_catalog_add_region(cti_catalog *catalog, const char *name, const char *paradigm, CTI_Class time_class,
                           uint32_t *index);

/* Gives the file and line that are part of a name, or "" and 0. */
int cti_catalog_source_in_name(cti_catalog *catalog, const char *name, const char **file, uint32_t *line);

/* Gives a region its place in the source, unless it has one. The line is 0 if it is not known. */
int cti_catalog_place_region(cti_catalog *catalog, uint32_t index, const char *file, uint32_t line);

/* Gives the index of the sampled counter with that name and scope, and adds a copy if it is new. */
int cti_catalog_add_counter(cti_catalog *catalog, CTI_Counter counter, uint32_t *index);

/* Adds a sentence to CTI_Faults.warnings, after the input's path, unless it is there already. Reads may do so too. */
int cti_catalog_warn(cti_catalog *catalog, const char *format, ...) CTI_PRINTF(2);

/* The same for a fault that may occur any number of times. Of all the sentences made from one format, only one is
 * kept, as an example. */
int cti_catalog_warn_once(cti_catalog *catalog, const char *format, ...) CTI_PRINTF(2);

/* Adds a whole sentence. Of those on one topic the shortest is kept, so that the order of reads does not matter. */
int cti_catalog_add_warning(cti_catalog *catalog, const char *topic, const char *sentence);

/* Names each location by its number. One block holds the names, in a tenth of the memory of keeping each. */
int cti_catalog_name_locations(cti_catalog *catalog);

/* Sets each location's number_in_process by counting, for a format that has no such numbers of its own. */
int cti_catalog_number_locations(cti_catalog *catalog);

/* Adds copies of both strings to the metadata. */
int cti_catalog_add_attribute(cti_catalog *catalog, const char *key, const char *value);

void cti_catalog_free(cti_catalog *catalog);

#endif
