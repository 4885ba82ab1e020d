/* Regions' names as people know them. */
#include "readers/core/regions/label.h"

#include "cti/base/checked.h"

#include <ctype.h>
#include <libiberty/demangle.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#define TAU_POSITION " [{" /* as in "solve [{grid.c} {12,1}-{40,1}]" */

typedef struct {
    char *text;
    size_t used;
    jmp_buf when_full;
} cti_label;

/* A short symbol can stand for gigabytes of text, and a jump is the only way to stop the demangler. That leaks nothing,
 * since its callback form allocates nothing. */
static void append(const char *text, size_t length, void *arg)
{
    cti_label *label = arg;
    const size_t room = CTI_LABEL_SIZE - sizeof "..." - label->used;
    memcpy(label->text + label->used, text, cti_size_min(length, room));
    label->used += cti_size_min(length, room);
    if (length > room) longjmp(label->when_full, 1);
}

static bool is_in_symbol(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '.' || c == '$';
}

/* The first word of the text that looks like a C++ symbol, or NULL. */
static const char *find_symbol(const char *text)
{
    const char *found = strstr(text, "_Z");
    while (found && found > text && is_in_symbol(found[-1])) found = strstr(found + 1, "_Z");
    return found;
}

/* Returns the end of the symbol. */
static const char *append_symbol(const char *start, cti_label *label)
{
    char symbol[CTI_LABEL_SIZE] = "";
    size_t length = 0;
    while (is_in_symbol(start[length])) length++;
    if (length < sizeof symbol) memcpy(symbol, start, length);
    const size_t before = label->used;
    if (!cplus_demangle_v3_callback(symbol, DMGL_PARAMS | DMGL_ANSI, append, label)) {
        label->used = before;
        append(start, length, label);
    }
    return start + length;
}

static void append_words(const char *text, cti_label *label)
{
    for (const char *symbol = find_symbol(text); symbol; symbol = find_symbol(text)) {
        append(text, (size_t)(symbol - text), label);
        text = append_symbol(symbol, label);
    }
    append(text, strlen(text), label);
}

static bool fits(const char *text, cti_label *label)
{
    if (setjmp(label->when_full) != 0) return false;
    append_words(text, label);
    return true;
}

const char *CTI_Region_label(const char *name, char buffer[CTI_LABEL_SIZE])
{
    if (!name || !buffer || !find_symbol(name)) return name;
    cti_label label = {.text = buffer};
    const char *end = fits(name, &label) ? "" : "...";
    memcpy(buffer + label.used, end, strlen(end) + 1);
    return buffer;
}

static size_t length_without_position(const char *name)
{
    const char *position = strstr(name, TAU_POSITION);
    return position ? (size_t)(position - name) : strlen(name);
}

/* Whether the label is that of a function with this name, with or without its result, scope and parameters. */
static bool names_function(const char *label, const char *function)
{
    const size_t length = strlen(function);
    size_t nesting = 0;
    for (size_t i = 0, end = length_without_position(label); i < end; i++) {
        const bool starts_word = i == 0 || strchr(" *&", label[i - 1]) || (i > 1 && !strncmp(label + i - 2, "::", 2));
        if (nesting == 0 && starts_word && strncmp(label + i, function, length) == 0) {
            const char next = label[i + length];
            if (next == '(' || (next == '<' && !strstr(label + i + length, ">::"))) return true;
        }
        if (label[i] == '(' || label[i] == '<') nesting++;
        if (nesting > 0 && (label[i] == ')' || label[i] == '>')) nesting--;
    }
    return false;
}

static bool is_named(const char *name, const char *text)
{
    const size_t length = strlen(text);
    return strncmp(name, text, length) == 0 && (!name[length] || strcmp(name + length, CTI_TAU_THROTTLED) == 0);
}

CTI_Name_match CTI_Region_match(const char *name, const char *text)
{
    if (!name || !text || !*text) return CTI_MATCH_NONE;
    if (is_named(name, text)) return CTI_MATCH_NAME;
    char buffer[CTI_LABEL_SIZE];
    const char *label = CTI_Region_label(name, buffer);
    const size_t length = length_without_position(label);
    if (is_named(label, text) || (strlen(text) == length && strncmp(label, text, length) == 0)) return CTI_MATCH_LABEL;
    return names_function(label, text) ? CTI_MATCH_FUNCTION : CTI_MATCH_NONE;
}

bool cti_names_mpi_function(const char *region, const char *function)
{
    if (strncasecmp(region, function, strlen(function)) != 0) return false;
    const char *rest = region + strlen(function);
    if (strncasecmp(rest, "_c", 2) == 0) rest += 2;
    return !isalnum((unsigned char)rest[strspn(rest, "_")]);
}

cti_source_position cti_position_in_name(const char *name)
{
    const char *start = strstr(name, TAU_POSITION);
    const char *end = start ? strstr(start, "} {") : NULL;
    if (!end || !isdigit((unsigned char)end[strlen("} {")])) return (cti_source_position){0};
    start += strlen(TAU_POSITION);
    const unsigned long line = strtoul(end + strlen("} {"), NULL, 10);
    return (cti_source_position){start, (size_t)(end - start), line <= UINT32_MAX ? (uint32_t)line : 0};
}
