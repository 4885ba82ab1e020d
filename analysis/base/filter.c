#include "analysis/base/filter.h"

#include "cti/reader.h"

#include <stdlib.h>

int filter_add(Patterns *patterns, const char *text)
{
    CTI_TRY(CTI_ARRAY_RESERVE(patterns, patterns->count + 1));
    regex_t *pattern = &patterns->items[patterns->count];
    const int error = regcomp(pattern, text, REG_EXTENDED | REG_NOSUB);
    if (error) {
        char cause[128];
        (void)regerror(error, pattern, cause, sizeof cause);
        return CTI_FAIL(CTI_ERR_ARGUMENT, "expected a regular expression (%s)", cause);
    }
    patterns->count++;
    return CTI_SUCCESS;
}

void filter_free(Filter *filter)
{
    while (filter->include.count) regfree(&filter->include.items[--filter->include.count]);
    while (filter->exclude.count) regfree(&filter->exclude.items[--filter->exclude.count]);
    free(filter->include.items);
    free(filter->exclude.items);
}

static bool any_matches(const Patterns *patterns, const char *name)
{
    char buffer[CTI_LABEL_SIZE];
    const char *label = patterns->count ? CTI_Region_label(name, buffer) : name;
    for (size_t i = 0; i < patterns->count; i++) {
        if (regexec(&patterns->items[i], name, 0, NULL, 0) == 0) return true;
        if (label != name && regexec(&patterns->items[i], label, 0, NULL, 0) == 0) return true;
    }
    return false;
}

bool filter_keeps(const Filter *filter, const char *name)
{
    return (!filter->include.count || any_matches(&filter->include, name)) && !any_matches(&filter->exclude, name);
}
