#include "readers/core/catalog.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

int cti_catalog_keep_text(cti_catalog *catalog, const char **kept, const char *text)
{
    size_t index = 0;
    CTI_TRY(cti_names_intern(&catalog->texts, text, &index));
    *kept = catalog->texts.texts.items[index];
    return CTI_SUCCESS;
}

int cti_catalog_keep(cti_catalog *catalog, const char **kept, const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) return CTI_OUT_OF_MEMORY();
    const int status = cti_catalog_keep_text(catalog, kept, text);
    free(text);
    return status;
}

int cti_catalog_add_region(cti_catalog *catalog, const char *name, const char *paradigm, CTI_Class time_class,
                           uint32_t *index)
{
    size_t found = cti_names_find(&catalog->region_names, name);
    *index = (uint32_t)(found == CTI_ABSENT ? catalog->regions.count : found);
    if (found != CTI_ABSENT) return CTI_SUCCESS;

    CTI_TRY(cti_catalog_keep_text(catalog, &paradigm, paradigm ? paradigm : ""));
    CTI_TRY(CTI_ARRAY_RESERVE(&catalog->regions, catalog->regions.count + 1));
    CTI_Region *region = malloc(sizeof *region);
    if (!region || cti_names_intern(&catalog->region_names, name, &found) != CTI_SUCCESS) {
        free(region);
        return CTI_OUT_OF_MEMORY();
    }
    const CTI_Region_role role = (CTI_Region_role)(time_class + 1); /* both list the same things in the same order */
    *region = (CTI_Region){catalog->region_names.texts.items[found], paradigm, role, time_class};
    catalog->regions.items[catalog->regions.count++] = region;
    return CTI_SUCCESS;
}

int cti_catalog_add_attribute(cti_catalog *catalog, const char *key, const char *value)
{
    CTI_Attribute attribute;
    CTI_TRY(cti_catalog_keep_text(catalog, &attribute.key, key));
    CTI_TRY(cti_catalog_keep_text(catalog, &attribute.value, value));
    return CTI_ARRAY_PUSH(&catalog->metadata, attribute);
}

void cti_catalog_free(cti_catalog *catalog)
{
    for (size_t i = 0; i < catalog->regions.count; i++) free(catalog->regions.items[i]);
    free(catalog->regions.items);
    free(catalog->locations.items);
    free(catalog->metrics.items);
    free(catalog->metadata.items);
    cti_names_free(&catalog->region_names);
    cti_names_free(&catalog->texts);
    *catalog = (cti_catalog){0};
}
