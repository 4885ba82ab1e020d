#include "tools/cli/option.h"

#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int option_flag(const Option *option, const char *text)
{
    (void)text;
    *(bool *)option->target = true;
    return CTI_SUCCESS;
}

int option_text(const Option *option, const char *text)
{
    if (!*text) return CTI_FAIL(ERR_USAGE, "expected a value");
    *(const char **)option->target = text;
    return CTI_SUCCESS;
}

int option_count(const Option *option, const char *text)
{
    char *end = NULL;
    errno = 0;
    const size_t count = strtoul(text, &end, 10);
    const bool whole = isdigit((unsigned char)*text) && !*end && !errno;
    if (whole && count >= option->least && (!option->most || count <= option->most)) {
        *(size_t *)option->target = count;
        return CTI_SUCCESS;
    }
    if (option->most)
        return CTI_FAIL(ERR_USAGE, "expected a whole number from %zu to %zu", option->least, option->most);
    return CTI_FAIL(ERR_USAGE, "expected a whole number, %zu or more", option->least);
}

int option_percent(const Option *option, const char *text)
{
    char *end = NULL;
    const double percent = strtod(text, &end);
    if (end == text || (*end && strcmp(end, "%") != 0) || !isfinite(percent) || percent < 0)
        return CTI_FAIL(ERR_USAGE, "expected a percentage, such as 5 or 0.5%%");
    *(double *)option->target = percent / 100;
    return CTI_SUCCESS;
}

int option_share(const Option *option, const char *text)
{
    CTI_TRY(option_percent(option, text));
    return *(const double *)option->target <= 1 ? CTI_SUCCESS : CTI_FAIL(ERR_USAGE, "expected at most 100");
}

static const char *join_choices(const Option *option, const char *separator, char text[OPTION_ARGUMENT_SIZE])
{
    size_t used = 0;
    *text = '\0';
    for (size_t i = 0; option->choices && option->choices[i] && used < OPTION_ARGUMENT_SIZE; i++)
        used +=
            (size_t)snprintf(text + used, OPTION_ARGUMENT_SIZE - used, "%s%s", i ? separator : "", option->choices[i]);
    return text;
}

static int find_choice(const Option *option, const char *text, size_t length, int *index)
{
    for (int i = 0; option->choices[i]; i++) {
        if (strlen(option->choices[i]) != length || strncmp(option->choices[i], text, length) != 0) continue;
        *index = i;
        return CTI_SUCCESS;
    }
    char choices[OPTION_ARGUMENT_SIZE];
    return CTI_FAIL(ERR_USAGE, "expected one of %s", join_choices(option, ", ", choices));
}

int option_choice(const Option *option, const char *text)
{
    return find_choice(option, text, strlen(text), option->target);
}

int option_choices(const Option *option, const char *text)
{
    do {
        const size_t length = strcspn(text, ",");
        int index = 0;
        CTI_TRY(find_choice(option, text, length, &index));
        *(unsigned *)option->target |= 1U << index;
        text += length;
    } while (*text++);
    return CTI_SUCCESS;
}

size_t option_target_size(const Option *option)
{
    if (option->parse == option_flag) return sizeof(bool);
    if (option->parse == option_text) return sizeof(const char *);
    if (option->parse == option_count) return sizeof(size_t);
    if (option->parse == option_percent || option->parse == option_share) return sizeof(double);
    assert(option->parse == option_choice || option->parse == option_choices);
    return sizeof(int);
}

const char *option_argument(const Option *option, char text[OPTION_ARGUMENT_SIZE])
{
    return option->argument ? option->argument : join_choices(option, "|", text);
}
