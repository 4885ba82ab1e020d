#include "check.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_REPORTS = 3 }; /* for one case on one rank */

typedef union block {
    union block *next;
    max_align_t alignment;
} block;

static _Thread_local struct {
    const char *name;
    int rank;
    char step[128];
    size_t failures;
    block *blocks;
} current;

CTI_PRINTF(2) static bool fail(const char *site, const char *format, ...)
{
    if (current.failures++ >= MAX_REPORTS) return false;
    char detail[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "%s, rank %d%s%s: %s %s\n", current.name, current.rank, *current.step ? ", " : "",
                  current.step, site, detail);
    return false;
}

bool check_true(bool holds, const char *site)
{
    return holds || fail(site, "is false");
}

bool check_equal(intmax_t got, intmax_t wanted, const char *site)
{
    return got == wanted || fail(site, "is %jd, not %jd", got, wanted);
}

bool check_bytes(const void *got, const void *wanted, size_t size, const char *site)
{
    if (size == 0) return true;
    if (!got) return fail(site, "is NULL");
    if (memcmp(got, wanted, size) == 0) return true;
    const unsigned char *left = got;
    const unsigned char *right = wanted;
    size_t at = 0;
    while (at < size - 1 && left[at] == right[at]) at++;
    return fail(site, "has 0x%02x, not 0x%02x, at byte %zu of %zu", left[at], right[at], at, size);
}

bool check_text(const char *got, const char *wanted, const char *site)
{
    return (got && strcmp(got, wanted) == 0) || fail(site, "is \"%s\", not \"%s\"", got ? got : "NULL", wanted);
}

bool check_result(int got, int wanted, const char *site)
{
    return got == wanted || fail(site, "gave %s, not %s%s%s", CTI_Error_name(got), CTI_Error_name(wanted),
                                 got ? ": " : "", got ? CTI_Error_message() : "");
}

bool check_refused(int got, const char *call, const char *site)
{
    const char *text = CTI_Error_message();
    return check_result(got, CTI_ERR_ARGUMENT, site) &&
           (memmem(text, strlen(text), call, strcspn(call, "(")) || fail(site, "is not named in \"%s\"", text));
}

bool check_status(const CTI_Status *status, int peer, int tag, size_t size, const char *site)
{
    if (status->peer == peer && status->tag == tag && status->size == size && !status->error && !status->cancelled)
        return true;
    return fail(site, "has peer %d, tag %d, size %zu, %s%s, not peer %d, tag %d, size %zu", status->peer, status->tag,
                status->size, CTI_Error_name(status->error), status->cancelled ? ", cancelled" : "", peer, tag, size);
}

static void end_step(void)
{
    while (current.blocks) {
        block *first = current.blocks;
        current.blocks = first->next;
        free(first);
    }
    *current.step = '\0';
}

void check_begin(const char *name, int rank)
{
    current.name = name;
    current.rank = rank;
    current.failures = 0;
}

bool check_end(void)
{
    end_step();
    return current.failures == 0;
}

void step(const char *format, ...)
{
    end_step();
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(current.step, sizeof current.step, format, arguments);
    va_end(arguments);
}

void *scratch(size_t size)
{
    block *made = malloc(sizeof *made + size);
    if (!made) {
        (void)fprintf(stderr, "%s, rank %d: no memory for %zu bytes\n", current.name, current.rank, size);
        _Exit(EXIT_FAILURE);
    }
    made->next = current.blocks;
    current.blocks = made;
    return made + 1;
}
