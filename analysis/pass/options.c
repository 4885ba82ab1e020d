#include "analysis/pass/options.h"

#include "cti/base/checked.h"
#include "cti/base/status.h"

#include <stdio.h>
#include <string.h>

void list_name(NameList *list, const char *name)
{
    const size_t used = strlen(list->text);
    (void)snprintf(list->text + used, sizeof list->text - used, "%s%s", used ? ", " : "", name);
}

int parse_choice(const char *const choices[], const char *text, int *index)
{
    NameList known = {""};
    for (int i = 0; choices[i]; i++) {
        if (strcmp(choices[i], text) == 0) {
            *index = i;
            return CTI_SUCCESS;
        }
        list_name(&known, choices[i]);
    }
    return CTI_FAIL(CTI_ERR_ARGUMENT, "expected one of %s", known.text);
}

int parse_choices(const char *const choices[], const char *text, unsigned *bits)
{
    do {
        const size_t length = strcspn(text, ",");
        char name[32];
        int index = 0;
        (void)snprintf(name, sizeof name, "%.*s", (int)cti_size_min(length, sizeof name), text);
        CTI_TRY(parse_choice(choices, name, &index));
        *bits |= 1U << index;
        text += length;
    } while (*text++);
    return CTI_SUCCESS;
}

int parse_flag(const char *text, bool *flag)
{
    int index = 0;
    CTI_TRY(parse_choice((const char *const[]){"false", "true", NULL}, text, &index));
    *flag = index;
    return CTI_SUCCESS;
}
