#include "readers/tau/metadata.h"

#include "cti/base/bytes.h"
#include "readers/tau/xml.h"

#include <stdlib.h>
#include <string.h>

int cti_tau_metadata_add(cti_tau_metadata *metadata, const char *key, const char *value)
{
    if (cti_tau_metadata_find(metadata, key)) return CTI_SUCCESS;
    size_t key_index = 0;
    size_t value_index = 0;
    CTI_TRY(CTI_ARRAY_RESERVE(&metadata->attributes, metadata->attributes.count + 1));
    CTI_TRY(cti_names_intern(&metadata->values, value, &value_index));
    CTI_TRY(cti_names_intern(&metadata->keys, key, &key_index));
    const CTI_Attribute added = {metadata->keys.texts.items[key_index], metadata->values.texts.items[value_index]};
    return CTI_ARRAY_PUSH(&metadata->attributes, added);
}

const char *cti_tau_metadata_find(const cti_tau_metadata *metadata, const char *key)
{
    const size_t index = cti_names_find(&metadata->keys, key);
    return index == CTI_ABSENT ? NULL : metadata->attributes.items[index].value;
}

const char *cti_tau_metadata_host(const cti_tau_metadata *metadata)
{
    const char *host = cti_tau_metadata_find(metadata, "Hostname");
    if (!host) host = cti_tau_metadata_find(metadata, "Node Name");
    return host ? host : "";
}

int cti_tau_describe_input(const cti_tau_metadata *metadata, cti_catalog *catalog)
{
    for (size_t i = 0; i < metadata->attributes.count; i++) {
        const CTI_Attribute *attribute = &metadata->attributes.items[i];
        CTI_TRY(cti_catalog_add_attribute(catalog, attribute->key, attribute->value));
    }
    const char *version = cti_tau_metadata_find(metadata, "TAU Version");
    return cti_catalog_keep(catalog, &catalog->input.producer, "TAU%s%s", version ? " " : "", version ? version : "");
}

typedef struct {
    cti_writer pair; /* the key, a terminator, and the value so far */
    size_t depth;    /* of open attributes */
    bool has_key;
    const char *separator;
} open_attribute;

static void extend_value(open_attribute *current, const char *part, const char *next_separator)
{
    if (!*part) return;
    cti_write(&current->pair, current->separator, strlen(current->separator));
    cti_write(&current->pair, part, strlen(part));
    current->separator = next_separator;
}

static int finish_attribute(open_attribute *current, cti_tau_metadata *metadata)
{
    cti_write_string(&current->pair, "");
    CTI_TRY(current->pair.status);
    const char *key = current->pair.bytes.items;
    if (current->has_key) CTI_TRY(cti_tau_metadata_add(metadata, key, key + strlen(key) + 1));
    *current = (open_attribute){.pair = current->pair, .separator = ""};
    current->pair.bytes.count = 0;
    return CTI_SUCCESS;
}

static int handle_token(open_attribute *current, const cti_tau_token *token, cti_tau_metadata *metadata)
{
    if (cti_tau_xml_is(token, "attribute")) {
        current->depth++;
    } else if (current->depth == 0) {
        return CTI_SUCCESS;
    } else if (cti_tau_xml_is(token, "/attribute")) {
        if (--current->depth == 0) return finish_attribute(current, metadata);
    } else if (cti_tau_xml_is(token, "/name")) {
        if (current->has_key)
            extend_value(current, token->text, "=");
        else
            cti_write_string(&current->pair, token->text);
        current->has_key = true;
    } else if (current->has_key && (cti_tau_xml_is(token, "/value") || cti_tau_xml_is(token, "/array_element"))) {
        if (token->text[strspn(token->text, "\n")]) extend_value(current, token->text, ", ");
    }
    return CTI_SUCCESS;
}

int cti_tau_metadata_read(cti_tau_text *text, cti_tau_metadata *metadata)
{
    open_attribute current = {.separator = ""};
    cti_tau_token token = {0};
    int status;
    do {
        status = cti_tau_xml_next(text, CTI_TAU_UNTIL_TAG, &token);
        if (status == CTI_SUCCESS) status = handle_token(&current, &token, metadata);
    } while (status == CTI_SUCCESS && !token.at_end && !cti_tau_xml_is(&token, "/metadata"));
    free(current.pair.bytes.items);
    return status;
}

void cti_tau_metadata_free(cti_tau_metadata *metadata)
{
    free(metadata->attributes.items);
    cti_names_free(&metadata->values);
    cti_names_free(&metadata->keys);
    *metadata = (cti_tau_metadata){0};
}

/* TAU stores no units. Its clocks are TIME, GET_TIME_OF_DAY, LINUX_TIMERS, CPU_TIME and the like. */
static bool is_time(const char *metric)
{
    return strstr(metric, "TIME") || strstr(metric, "Time") || strcmp(metric, "time") == 0;
}

static size_t default_metric(const cti_names *metrics)
{
    const size_t wall_clock = cti_names_find(metrics, "TIME");
    if (wall_clock != CTI_ABSENT) return wall_clock;
    for (size_t i = 0; i < metrics->texts.count; i++)
        if (is_time(metrics->texts.items[i])) return i;
    return 0;
}

int cti_tau_add_metric(const char *name, cti_catalog *catalog)
{
    CTI_Metric metric = {.unit = "", .ticks_per_second = is_time(name) ? CTI_TAU_TICKS_PER_SECOND : 0};
    CTI_TRY(cti_catalog_keep_text(catalog, &metric.name, name));
    return CTI_ARRAY_PUSH(&catalog->metrics, metric);
}

int cti_tau_add_metrics(const cti_names *metrics, cti_catalog *catalog)
{
    const size_t first = default_metric(metrics);
    CTI_TRY(cti_tau_add_metric(metrics->texts.items[first], catalog));
    for (size_t i = 0; i < metrics->texts.count; i++)
        if (i != first) CTI_TRY(cti_tau_add_metric(metrics->texts.items[i], catalog));
    return CTI_SUCCESS;
}
