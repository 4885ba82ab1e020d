/* The monitor's news for people. On a terminal each round replaces the last, and fits the window. */
#ifndef TOOLS_MONITOR_SCREEN_H
#define TOOLS_MONITOR_SCREEN_H

#include "cti/frontend.h"

#include <stdio.h>

/* Set the first two fields, and zero the rest. */
typedef struct {
    FILE *out;
    bool refreshes;
    uint64_t shown; /* the job that a refreshing screen follows: the one that joined last, or 0 for any */
    size_t jobs;    /* that are connected */
} Screen;

int screen_start(const Screen *screen, const char *file, const char *address);
int screen_tell(Screen *screen, const CTI_News *news);

#endif
