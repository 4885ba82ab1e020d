#include "tools/monitor/rounds.h"

#include "tools/cli/shared.h"
#include "tools/print/table.h"
#include "tools/print/text.h"

#include <math.h>
#include <string.h>

enum { WIDEST_SKETCH = 16, HEIGHTS = 8 };

Scale round_clock(void)
{
    return (Scale){units_per_second(UNIT_NS), shared->unit};
}

Scale round_scale(const CTI_News *news)
{
    const bool is_time = strcmp(CTI_Statistics_counter_name(news->statistics, news->counter), "time") == 0;
    return is_time ? round_clock() : (Scale){0, shared->unit};
}

static const CTI_Histogram *find_histogram(CTI_Histograms histograms, const char *region)
{
    for (size_t i = 0; i < CTI_Histograms_count(histograms); i++)
        if (strcmp(CTI_Histograms_get(histograms, i)->region, region) == 0) return CTI_Histograms_get(histograms, i);
    return NULL;
}

/* A character for each bin, or for each few if there are many. */
static Number sketch(const CTI_Histogram *histogram)
{
    static const char *const blocks[HEIGHTS + 1] = {"·", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    static const char *const plain[HEIGHTS + 1] = {"_", ".", ".", ":", ":", "+", "+", "#", "#"};
    Number drawn = {""};
    if (!histogram || CTI_Amount_compare(histogram->edges[0], histogram->edges[histogram->bins]) == 0) return drawn;
    const size_t merged = (histogram->bins + WIDEST_SKETCH - 1) / WIDEST_SKETCH;
    double counts[WIDEST_SKETCH] = {0};
    double tallest = 1;
    for (size_t bin = 0; bin < histogram->bins; bin++) {
        counts[bin / merged] += (double)histogram->counts[bin];
        tallest = fmax(tallest, counts[bin / merged]);
    }
    char *end = drawn.text;
    for (size_t i = 0; i * merged < histogram->bins; i++)
        end = stpcpy(end, (text_has_unicode() ? blocks : plain)[(size_t)ceil(counts[i] / tallest * HEIGHTS)]);
    return drawn;
}

typedef struct {
    CTI_Histograms histograms;
    Number drawn;
} Spread;

enum { SPREAD_CELL = 9 };

static bool add_spread(CTI_Table table, size_t row, Cell cells[], void *arg)
{
    (void)table, (void)row;
    Spread *spread = arg;
    spread->drawn = sketch(find_histogram(spread->histograms, cells[0].text));
    cells[SPREAD_CELL] = cell_text(spread->drawn.text);
    return true;
}

void round_regions(Document *document, const CTI_News *news, CTI_Analysis analysis, size_t most)
{
    const Column *columns = PEOPLE(SHOW("region", "Region", 0), SHOW("calls", "Calls", 4), SHOW("share", "Share", 0),
                                   BAR("share", 5), SHOW("min", "Min", 3), SHOW("mean", "Mean", 0),
                                   SHOW("max", "Max", 0), SHOW_AS("max_location", "Slowest", AS_LABEL, 0),
                                   SHOW("imbalance", "Max/mean", 1), SHOW_AS("region", "Spread", AS_LABEL, 2));
    print_table(
        document, CTI_Analysis_table(analysis, "profile"),
        (Layout){"regions", columns, add_spread, .arg = &(Spread){.histograms = news->histograms}, .second = "class"},
        most);
}
