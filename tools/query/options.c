#include "tools/query/options.h"

#include "cti/query.h"
#include "tools/cli/shared.h"

#include <string.h>

const Verb *query_find_verb(const char *name)
{
    for (const Verb *const *verb = verbs; name && *verb; verb++)
        if (strcmp((*verb)->name, name) == 0 && (*verb)->takes & TAKES_INPUT) return *verb;
    return NULL;
}

/* A table has no format and goes to no file, and the backend is the whole process's. */
static bool is_for_queries(const Verb *verb, const Option *option)
{
    if (strcmp(option->name, "format") == 0 || strcmp(option->name, "output") == 0)
        return !(verb->takes & TAKES_FORMAT);
    return strcmp(option->name, "backend") != 0;
}

static size_t list_options(const Verb *verb, const Option *options[MOST_OPTIONS])
{
    size_t count = 0;
    for (size_t i = 0, all = verb_options(verb, options); i < all; i++)
        if (is_for_queries(verb, options[i])) options[count++] = options[i];
    return count;
}

const char *CTI_Query_description(const char *verb)
{
    const Verb *found = query_find_verb(verb);
    return found ? found->description : NULL;
}

bool CTI_Query_option(const char *verb, size_t index, CTI_Attribute *option)
{
    const Verb *found = query_find_verb(verb);
    const Option *options[MOST_OPTIONS];
    if (!found || !option || index >= list_options(found, options)) return false;
    *option = (CTI_Attribute){options[index]->name, options[index]->help};
    return true;
}

static int set_value(const Option *option, const char *value)
{
    if (option->argument || option->choices) return option->parse(option, value);
    if (strcmp(value, "true") == 0) return option->parse(option, NULL);
    return strcmp(value, "false") == 0 ? CTI_SUCCESS : CTI_FAIL(ERR_USAGE, "expected true or false");
}

static int set_option(const Verb *verb, CTI_Attribute given)
{
    const Option *options[MOST_OPTIONS];
    for (size_t i = 0, count = list_options(verb, options); i < count; i++) {
        if (strcmp(options[i]->name, given.key) != 0) continue;
        const int result = set_value(options[i], given.value);
        if (result == CTI_SUCCESS) return CTI_SUCCESS;
        return CTI_FAIL(result, "--%s '%s': %s", given.key, given.value, CTI_Error_message());
    }
    return CTI_FAIL(ERR_USAGE, "unknown option '--%s'", given.key);
}

int query_options_set(const Verb *verb, const CTI_Attribute options[], size_t count, SavedOptions *saved)
{
    for (size_t i = 0; verb->options && verb->options[i].name; i++)
        if (verb->options[i].target)
            memcpy(&saved->values[i], verb->options[i].target, option_target_size(&verb->options[i]));
    shared_reset(FORMAT_CSV);
    for (size_t i = 0; i < count; i++) CTI_TRY(set_option(verb, options[i]));
    return CTI_SUCCESS;
}

void query_options_restore(const Verb *verb, const SavedOptions *saved)
{
    for (size_t i = 0; verb->options && verb->options[i].name; i++)
        if (verb->options[i].target)
            memcpy(verb->options[i].target, &saved->values[i], option_target_size(&verb->options[i]));
    shared_reset(FORMAT_TABLE);
}
