#include "tools/profile_tables/members.h"

#include "cti/timers.h"

#include <inttypes.h>
#include <stdlib.h>

Number member_name(const Input *input, uint64_t location)
{
    Number name;
    if (input)
        (void)snprintf(name.text, sizeof name.text, "%s", input_location(input, location)->name);
    else if (CTI_LOCATION_THREAD(location) == 0)
        (void)snprintf(name.text, sizeof name.text, "%" PRIu32, CTI_LOCATION_RANK(location));
    else
        (void)snprintf(name.text, sizeof name.text, "%" PRIu32 ".%" PRIu32, CTI_LOCATION_RANK(location),
                       CTI_LOCATION_THREAD(location));
    return name;
}

char *members_text(const Input *input, const CTI_Id_range ranges[], size_t count, size_t most)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out) return NULL;
    for (size_t i = 0; i < count && i < most; i++) {
        fprintf(out, "%s%s", i ? "," : "", member_name(input, ranges[i].first).text);
        if (ranges[i].last != ranges[i].first) fprintf(out, "-%s", member_name(input, ranges[i].last).text);
    }
    if (count > most) fputs(",...", out);
    if (fclose(out) == 0) return text;
    free(text);
    return NULL;
}
