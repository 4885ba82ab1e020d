#include "cti/base/nearest.h"

#include "cti/base/checked.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_COMPARED = 128, LONGEST_LISTED = 160 };

/* The fewest edits that turn `wanted` into some part of `name`, ignoring case. People often give only part of a name.
 */
static size_t distance_to_part(const char *wanted, const char *name)
{
    const size_t length = strnlen(wanted, LONGEST_COMPARED);
    size_t edits[LONGEST_COMPARED + 1]; /* for each start of `wanted`, to a part that ends at the latest character */
    for (size_t i = 0; i <= length; i++) edits[i] = i;
    size_t fewest = length;
    for (; *name; name++) {
        size_t diagonal = 0;
        for (size_t i = 1; i <= length; i++) {
            const size_t replaced = diagonal + (tolower((unsigned char)wanted[i - 1]) != tolower((unsigned char)*name));
            diagonal = edits[i];
            edits[i] = cti_size_min(replaced, cti_size_min(edits[i], edits[i - 1]) + 1);
        }
        fewest = cti_size_min(fewest, edits[length]);
    }
    return fewest;
}

static bool is_nearer(cti_near_name a, cti_near_name b)
{
    if (a.distance != b.distance) return a.distance < b.distance;
    return strlen(a.name) == strlen(b.name) ? strcmp(a.name, b.name) < 0 : strlen(a.name) < strlen(b.name);
}

void cti_nearest_offer(cti_nearest *nearest, const char *name)
{
    const cti_near_name offered = {name, distance_to_part(nearest->wanted, name)};
    size_t place = cti_size_min(nearest->offered++, CTI_NEAREST_COUNT);
    for (; place > 0 && is_nearer(offered, nearest->best[place - 1]); place--)
        if (place < CTI_NEAREST_COUNT) nearest->best[place] = nearest->best[place - 1];
    if (place < CTI_NEAREST_COUNT) nearest->best[place] = offered;
}

int cti_nearest_fail(const cti_nearest *nearest, const char *path, const char *noun)
{
    char list[CTI_NEAREST_COUNT * (LONGEST_LISTED + sizeof ", ''...")] = "none";
    for (size_t i = 0, used = 0; i < cti_size_min(nearest->offered, CTI_NEAREST_COUNT); i++) {
        const char *name = nearest->best[i].name;
        used += (size_t)snprintf(list + used, sizeof list - used, "%s'%.*s%s'", i ? ", " : "", LONGEST_LISTED, name,
                                 strlen(name) > LONGEST_LISTED ? "..." : "");
    }
    if (nearest->offered <= CTI_NEAREST_COUNT)
        return CTI_FAIL(CTI_ERR_NOT_FOUND, "%s: no %s is named '%s'. It has %s", path, noun, nearest->wanted, list);
    return CTI_FAIL(CTI_ERR_NOT_FOUND, "%s: no %s is named '%s'. The nearest of its %zu are %s", path, noun,
                    nearest->wanted, nearest->offered, list);
}
