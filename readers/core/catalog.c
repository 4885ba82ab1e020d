#include "readers/core/catalog.h"

#include "cti/classify.h"
#include "readers/core/regions/label.h"

#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int cti_catalog_borrow(cti_catalog *catalog, const cti_catalog *original)
{
    *catalog = (cti_catalog){
        .original = original,
        .input = original->input,
        .metrics = original->metrics,
        .metadata = original->metadata,
        .counters = original->counters,
        .communicators = original->communicators,
        .paths = original->paths,
        .damage = original->damage,
    };
    catalog->paths.borrowed = true;
    CTI_TRY(CTI_ARRAY_RESERVE(&catalog->locations, original->locations.count));
    for (size_t i = 0; i < original->locations.count; i++)
        CTI_TRY(CTI_ARRAY_PUSH(&catalog->locations, original->locations.items[i]));
    CTI_TRY(CTI_ARRAY_RESERVE(&catalog->regions, original->regions.count));
    for (size_t i = 0; i < original->regions.count; i++)
        CTI_TRY(CTI_ARRAY_PUSH(&catalog->regions, original->regions.items[i]));
    for (size_t i = 0; i < original->warnings.count; i++)
        CTI_TRY(cti_catalog_add_warning(catalog, original->warning_topics.texts.items[i], original->warnings.items[i]));
    return CTI_SUCCESS;
}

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

int cti_catalog_source_in_name(cti_catalog *catalog, const char *name, const char **file, uint32_t *line)
{
    const cti_source_position position = cti_position_in_name(name);
    *file = "";
    *line = position.line;
    return position.file ? cti_catalog_keep(catalog, file, "%.*s", (int)position.file_length, position.file)
                         : CTI_SUCCESS;
}

static size_t borrowed_regions(const cti_catalog *catalog)
{
    return catalog->original ? catalog->original->regions.count : 0;
}

size_t cti_catalog_find_region(const cti_catalog *catalog, const char *name)
{
    const size_t own = cti_names_find(&catalog->region_names, name);
    if (own != CTI_ABSENT) return borrowed_regions(catalog) + own;
    return catalog->original ? cti_names_find(&catalog->original->region_names, name) : CTI_ABSENT;
}

int cti_catalog_add_region(cti_catalog *catalog, const char *name, const char *paradigm, CTI_Class time_class,
                           uint32_t *index)
{
    size_t found = cti_catalog_find_region(catalog, name);
    *index = (uint32_t)(found == CTI_ABSENT ? catalog->regions.count : found);
    if (found != CTI_ABSENT) return CTI_SUCCESS;

    CTI_TRY(cti_catalog_keep_text(catalog, &paradigm, paradigm ? paradigm : ""));
    CTI_TRY(CTI_ARRAY_RESERVE(&catalog->regions, catalog->regions.count + 1));
    CTI_Region *region = malloc(sizeof *region);
    if (!region || cti_names_intern(&catalog->region_names, name, &found) != CTI_SUCCESS) {
        free(region);
        return CTI_OUT_OF_MEMORY();
    }
    const CTI_Region_role role = (CTI_Region_role)(CTI_Class_basic(time_class) + 1); /* both have the same order */
    *region = (CTI_Region){catalog->region_names.texts.items[found], paradigm, role, time_class, .file = ""};
    catalog->regions.items[catalog->regions.count++] = region;
    return cti_catalog_source_in_name(catalog, name, &region->file, &region->line);
}

/* Producers put a library's name, such as "MPI", or a word for none, where they know neither file nor line. */
static bool names_a_file(const char *file, uint32_t line)
{
    return *file && (line > 0 || strpbrk(file, "./"));
}

int cti_catalog_place_region(cti_catalog *catalog, uint32_t index, const char *file, uint32_t line)
{
    CTI_Region *region = catalog->regions.items[index];
    if (*region->file || !names_a_file(file, line)) return CTI_SUCCESS;
    region->line = line;
    return cti_catalog_keep_text(catalog, &region->file, file);
}

int cti_catalog_add_counter(cti_catalog *catalog, CTI_Counter counter, uint32_t *index)
{
    const char *key = NULL;
    CTI_TRY(cti_catalog_keep(catalog, &key, "%s:%s", counter.scope, counter.name));
    size_t found = cti_names_find(&catalog->counter_keys, key);
    *index = (uint32_t)(found == CTI_ABSENT ? catalog->counters.count : found);
    if (found != CTI_ABSENT) return CTI_SUCCESS;

    CTI_TRY(cti_catalog_keep_text(catalog, &counter.name, counter.name));
    CTI_TRY(cti_catalog_keep_text(catalog, &counter.unit, counter.unit));
    CTI_TRY(cti_catalog_keep_text(catalog, &counter.scope, counter.scope));
    CTI_TRY(CTI_ARRAY_RESERVE(&catalog->counters, catalog->counters.count + 1));
    CTI_Counter *copy = malloc(sizeof *copy);
    if (!copy || cti_names_intern(&catalog->counter_keys, key, &found) != CTI_SUCCESS) {
        free(copy);
        return CTI_OUT_OF_MEMORY();
    }
    *copy = counter;
    catalog->counters.items[catalog->counters.count++] = copy;
    return CTI_SUCCESS;
}

int cti_catalog_add_attribute(cti_catalog *catalog, const char *key, const char *value)
{
    CTI_Attribute attribute;
    CTI_TRY(cti_catalog_keep_text(catalog, &attribute.key, key));
    CTI_TRY(cti_catalog_keep_text(catalog, &attribute.value, value));
    return CTI_ARRAY_PUSH(&catalog->metadata, attribute);
}

int cti_catalog_add_warning(cti_catalog *catalog, const char *topic, const char *sentence)
{
    size_t index = cti_names_find(&catalog->warning_topics, topic);
    if (index != CTI_ABSENT) {
        const char **kept = &catalog->warnings.items[index];
        const bool first =
            strlen(sentence) == strlen(*kept) ? strcmp(sentence, *kept) < 0 : strlen(sentence) < strlen(*kept);
        return first ? cti_catalog_keep_text(catalog, kept, sentence) : CTI_SUCCESS;
    }
    CTI_TRY(cti_catalog_keep_text(catalog, &sentence, sentence));
    CTI_TRY(CTI_ARRAY_RESERVE(&catalog->warnings, catalog->warnings.count + 1));
    CTI_TRY(cti_names_intern(&catalog->warning_topics, topic, &index));
    return CTI_ARRAY_PUSH(&catalog->warnings, sentence);
}

/* Without a topic, the sentence is its own. */
__attribute__((format(printf, 3, 0))) static int warn(cti_catalog *catalog, const char *topic, const char *format,
                                                      va_list arguments)
{
    char text[CTI_ERROR_TEXT_SIZE];
    char sentence[PATH_MAX + sizeof text];
    (void)vsnprintf(text, sizeof text, format, arguments);
    (void)snprintf(sentence, sizeof sentence, "%s: %s", catalog->input.path, text);
    return cti_catalog_add_warning(catalog, topic ? topic : text, sentence);
}

int cti_catalog_warn(cti_catalog *catalog, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int status = warn(catalog, NULL, format, arguments);
    va_end(arguments);
    return status;
}

int cti_catalog_warn_once(cti_catalog *catalog, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int status = warn(catalog, format, format, arguments);
    va_end(arguments);
    return status;
}

int cti_catalog_name_locations(cti_catalog *catalog)
{
    CTI_Location *locations = catalog->locations.items;
    size_t size = 1;
    for (size_t i = 0; i < catalog->locations.count; i++)
        size += (size_t)snprintf(NULL, 0, "%" PRIu64, locations[i].number) + 1;
    catalog->location_names = malloc(size);
    if (!catalog->location_names) return CTI_OUT_OF_MEMORY();
    for (size_t i = 0, used = 0; i < catalog->locations.count; i++) {
        locations[i].name = catalog->location_names + used;
        used += (size_t)snprintf(catalog->location_names + used, size - used, "%" PRIu64, locations[i].number) + 1;
    }
    return CTI_SUCCESS;
}

int cti_catalog_number_locations(cti_catalog *catalog)
{
    cti_map latest = {0}; /* number, by rank and kind */
    int status = CTI_SUCCESS;
    for (size_t i = 0; i < catalog->locations.count && status == CTI_SUCCESS; i++) {
        CTI_Location *location = &catalog->locations.items[i];
        const uint64_t key = cti_pair((uint32_t)location->rank, location->kind);
        const size_t before = cti_map_get(&latest, key);
        location->number_in_process = before == CTI_ABSENT ? 0 : (uint32_t)before + 1;
        status = cti_map_put(&latest, key, location->number_in_process);
    }
    cti_map_free(&latest);
    return status;
}

/* What a catalog that borrows does not own. */
static void free_fixed_parts(cti_catalog *catalog)
{
    for (size_t i = 0; i < catalog->counters.count; i++) free(catalog->counters.items[i]);
    free(catalog->counters.items);
    cti_names_free(&catalog->counter_keys);
    free(catalog->location_names);
    free(catalog->metrics.items);
    free(catalog->metadata.items);
    free(catalog->communicators.items);
}

void cti_catalog_free(cti_catalog *catalog)
{
    if (!catalog->original) free_fixed_parts(catalog);
    for (size_t i = borrowed_regions(catalog); i < catalog->regions.count; i++) free(catalog->regions.items[i]);
    free(catalog->regions.items);
    free(catalog->locations.items);
    cti_names_free(&catalog->region_names);
    free(catalog->warnings.items);
    cti_paths_free(&catalog->paths);
    cti_names_free(&catalog->warning_topics);
    cti_names_free(&catalog->texts);
    *catalog = (cti_catalog){0};
}
