/* One character for a share, for drawing values over time without colour. */
#ifndef TOOLS_PRINT_LEVELS_H
#define TOOLS_PRINT_LEVELS_H

#include "tools/print/text.h"

#include <math.h>

enum { LEVEL_COUNT = 8, LEVEL_SIZE = 3 /* the most bytes of one */ };

/* For a share from 0 to 1, in eighths. It takes one column. */
static inline const char *level_of(double share)
{
    static const char *const unicode[LEVEL_COUNT] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    static const char *const ascii[LEVEL_COUNT] = {"_", ".", ":", "-", "=", "+", "*", "#"};
    return (text_has_unicode() ? unicode : ascii)[(size_t)fmin(fmax(share * LEVEL_COUNT, 0), LEVEL_COUNT - 1)];
}

/* All of them, from least to most. */
static inline const char *level_legend(void)
{
    return text_has_unicode() ? "▁▂▃▄▅▆▇█" : "_.:-=+*#";
}

#endif
