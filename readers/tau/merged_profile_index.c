#include "readers/tau/merged_profile.h"

#include "readers/tau/xml.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { SHARED_SCOPE = 0 };

typedef struct {
    cti_tau_merged_profile *file;
    cti_catalog *catalog;
    cti_tau_token token;
    cti_tau_metadata metadata;
    size_t scope;     /* of the definitions being read */
    bool inside_root; /* between <profile_xml> and its end */
} indexer;

static uint64_t key_of(size_t scope, cti_tau_id_kind kind, int id)
{
    return (uint64_t)scope << 34 | (uint64_t)kind << 32 | (uint32_t)id;
}

const cti_tau_definition *cti_tau_merged_profile_find(const cti_tau_merged_profile *file, size_t scope,
                                                      cti_tau_id_kind kind, double id)
{
    if (!(id >= 0 && id <= INT_MAX)) return NULL;
    size_t index = cti_map_get(&file->definition_of_id, key_of(scope, kind, (int)id));
    if (index == CTI_ABSENT) index = cti_map_get(&file->definition_of_id, key_of(SHARED_SCOPE, kind, (int)id));
    return index == CTI_ABSENT ? NULL : &file->definitions.items[index];
}

static int read_number(indexer *index, const char *attribute, int *number)
{
    char *text = NULL;
    CTI_TRY(cti_tau_xml_attribute(&index->file->text, &index->token, attribute, &text));
    int64_t value = 0;
    const bool valid = cti_tau_parse_integer(text, &value) && value >= -1 && value <= INT_MAX;
    free(text);
    if (!valid) return CTI_TAU_MALFORMED(&index->file->text, "<%.60s> has a bad %s", index->token.tag, attribute);
    *number = (int)value;
    return CTI_SUCCESS;
}

static int add_scope(cti_tau_merged_profile *file, const char *name, size_t *scope)
{
    CTI_TRY(cti_names_intern(&file->scope_names, name, scope));
    return *scope < file->scopes.count ? CTI_SUCCESS : CTI_ARRAY_PUSH(&file->scopes, (cti_tau_scope){0});
}

static int read_scope(indexer *index, const char *attribute)
{
    char *name = NULL;
    CTI_TRY(cti_tau_xml_attribute(&index->file->text, &index->token, attribute, &name));
    const int status = add_scope(index->file, name, &index->scope);
    free(name);
    return status;
}

static cti_tau_position position(const indexer *index)
{
    return (cti_tau_position){cti_file_offset(&index->file->text.file), index->file->text.line_number};
}

static int read_thread(indexer *index)
{
    cti_tau_thread thread = {0};
    CTI_TRY(read_number(index, "node", &thread.node));
    CTI_TRY(read_number(index, "context", &thread.context));
    CTI_TRY(read_number(index, "thread", &thread.thread));
    CTI_TRY(read_scope(index, "id"));
    index->file->scopes.items[index->scope].thread = thread;
    index->file->scopes.items[index->scope].declared = true;
    return CTI_SUCCESS;
}

static int read_definition(indexer *index, cti_tau_id_kind kind, const char *closing_tag)
{
    cti_tau_merged_profile *file = index->file;
    cti_tau_token *token = &index->token;
    int id = 0;
    CTI_TRY(read_number(index, "id", &id));
    cti_tau_definition definition = {"", ""};
    while (!cti_tau_xml_is(token, closing_tag)) {
        CTI_TRY(cti_tau_xml_next(&index->file->text, CTI_TAU_UNTIL_TAG, token));
        if (token->at_end) return CTI_SUCCESS;
        if (cti_tau_xml_is(token, "/name"))
            CTI_TRY(cti_catalog_keep_text(index->catalog, &definition.name, cti_tau_normalise_name(token->text)));
        if (cti_tau_xml_is(token, "/group"))
            CTI_TRY(cti_catalog_keep_text(index->catalog, &definition.groups, token->text));
    }
    size_t metric;
    if (kind == CTI_TAU_METRIC_ID) CTI_TRY(cti_names_intern(&file->metrics, definition.name, &metric));
    CTI_TRY(CTI_ARRAY_PUSH(&file->definitions, definition));
    return cti_map_put(&file->definition_of_id, key_of(index->scope, kind, id), file->definitions.count - 1);
}

/* TAU declares rank 0's main thread twice, and splits the run's metadata between the two, so both are read. */
static int read_metadata(indexer *index)
{
    cti_tau_scope *scope = &index->file->scopes.items[index->scope];
    if (!scope->metadata.offset) scope->metadata = position(index);
    const bool of_the_run = scope->thread.node <= 0 && scope->thread.thread == 0;
    return of_the_run ? cti_tau_metadata_read(&index->file->text, &index->metadata) : CTI_SUCCESS;
}

static int read_element(indexer *index)
{
    const cti_tau_token *token = &index->token;
    if (cti_tau_xml_is(token, "profile_xml")) index->inside_root = true;
    if (cti_tau_xml_is(token, "/profile_xml")) index->inside_root = false;
    if (cti_tau_xml_is(token, "thread")) return read_thread(index);
    if (cti_tau_xml_is(token, "metadata")) return read_metadata(index);
    if (cti_tau_xml_is(token, "definitions")) return read_scope(index, "thread");
    if (cti_tau_xml_is(token, "metric")) return read_definition(index, CTI_TAU_METRIC_ID, "/metric");
    if (cti_tau_xml_is(token, "event")) return read_definition(index, CTI_TAU_TIMER_ID, "/event");
    if (cti_tau_xml_is(token, "userevent")) return read_definition(index, CTI_TAU_USER_EVENT_ID, "/userevent");
    if (cti_tau_xml_is(token, "profile")) {
        /* Values are cumulative, so a thread's last profile holds its earlier ones. */
        CTI_TRY(read_scope(index, "thread"));
        cti_tau_scope *scope = &index->file->scopes.items[index->scope];
        if (!scope->declared)
            return CTI_TAU_MALFORMED(&index->file->text, "<%.60s> has no <thread> before it", token->tag);
        scope->profile = position(index);
    }
    return CTI_SUCCESS;
}

static int read_elements(indexer *index)
{
    CTI_TRY(add_scope(index->file, "*", &index->scope));
    CTI_TRY(cti_tau_text_open(index->file->path, &index->file->text));
    index->file->text.line_number = 1;
    do {
        CTI_TRY(cti_tau_xml_next(&index->file->text, CTI_TAU_UNTIL_TAG_OR_LINE_END, &index->token));
        CTI_TRY(read_element(index));
    } while (!index->token.at_end);
    return index->inside_root ? CTI_TAU_MALFORMED(&index->file->text, "cut short: expected </profile_xml>")
                              : CTI_SUCCESS;
}

static int list_locations(cti_tau_merged_profile *file, cti_catalog *catalog, cti_tau_threads *threads)
{
    const cti_tau_scope *scopes = file->scopes.items;
    for (size_t i = 0; i < file->scopes.count; i++)
        if (scopes[i].declared) CTI_TRY(CTI_ARRAY_PUSH(threads, scopes[i].thread));
    if (threads->count == 0 || file->metrics.texts.count == 0)
        return file->damage
                   ? CTI_FAIL(CTI_ERR_FORMAT, "%s", file->damage)
                   : CTI_FAIL(CTI_ERR_FORMAT, "%s: not a TAU profile: it defines no thread or no metric", file->path);
    CTI_TRY(cti_tau_add_locations(threads, catalog));
    CTI_TRY(CTI_ARRAY_RESERVE(&file->scope_of_location, threads->count));
    file->scope_of_location.count = threads->count;
    for (size_t i = 0; i < file->scopes.count; i++) {
        const cti_tau_thread *found =
            bsearch(&scopes[i].thread, threads->items, threads->count, sizeof *found, cti_tau_thread_compare);
        if (found && scopes[i].declared) file->scope_of_location.items[found - threads->items] = i;
    }
    return CTI_SUCCESS;
}

int cti_tau_merged_profile_open(const char *path, cti_catalog *catalog, cti_tau_merged_profile *file)
{
    file->path = catalog->input.path = path;
    catalog->input.summary = "merged TAU profile";
    indexer index = {.file = file, .catalog = catalog};
    cti_tau_threads threads = {0};
    int status = cti_tau_text_verify(&file->text, read_elements(&index));
    if (status == CTI_ERR_FORMAT) status = cti_catalog_keep_text(catalog, &file->damage, CTI_Error_message());
    if (status == CTI_SUCCESS) status = list_locations(file, catalog, &threads);
    if (status == CTI_SUCCESS) status = cti_tau_add_metrics(&file->metrics, catalog);
    if (status == CTI_SUCCESS) status = cti_tau_describe_input(&index.metadata, catalog);
    free(threads.items);
    cti_tau_metadata_free(&index.metadata);
    return status;
}

void cti_tau_merged_profile_close(cti_tau_merged_profile *file)
{
    cti_tau_text_close(&file->text);
    cti_names_free(&file->scope_names);
    free(file->scopes.items);
    free(file->scope_of_location.items);
    cti_map_free(&file->definition_of_id);
    free(file->definitions.items);
    cti_names_free(&file->metrics);
}
