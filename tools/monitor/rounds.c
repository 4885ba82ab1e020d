#include "tools/monitor/rounds.h"

#include "tools/analysis/flat.h"
#include "tools/cli/shared.h"
#include "tools/print/text.h"
#include "tools/profile_tables/members.h"

#include <math.h>
#include <stdlib.h>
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

static int by_cost(const void *left, const void *right)
{
    const CTI_Region_statistics *a = *(const CTI_Region_statistics *const *)left;
    const CTI_Region_statistics *b = *(const CTI_Region_statistics *const *)right;
    const int order = CTI_Amount_compare(b->exclusive.sum, a->exclusive.sum);
    return order ? order : strcmp(a->name, b->name);
}

static const Column columns[] = {{"region", "Region", .meaning = AS_NAME},
                                 {"class", .meaning = AS_LABEL},
                                 {"locations", .meaning = AS_COUNT},
                                 {"calls", "Calls", .meaning = AS_COUNT, .spare = 4},
                                 {"inclusive", .meaning = AS_AMOUNT},
                                 {"exclusive", .meaning = AS_AMOUNT},
                                 {NULL, "Share", .meaning = AS_SHARE},
                                 {NULL, "", .meaning = AS_BAR, .spare = 5},
                                 {"min", "Min", .meaning = AS_AMOUNT, .spare = 3},
                                 {"mean", "Mean", .meaning = AS_AMOUNT},
                                 {"max", "Max", .meaning = AS_AMOUNT},
                                 {"stddev", .meaning = AS_AMOUNT},
                                 {"min_location", .meaning = AS_LABEL},
                                 {"max_location", "Slowest", .meaning = AS_LABEL},
                                 {"imbalance", "Max/mean", .meaning = AS_NUMBER, .spare = 1},
                                 {"mean_all", .meaning = AS_AMOUNT},
                                 {"stddev_all", .meaning = AS_AMOUNT},
                                 {NULL, "Spread", .meaning = AS_LABEL, .spare = 2},
                                 {0}};

static void write_region(Document *document, const CTI_News *news, const CTI_Region_statistics *region, double total)
{
    const CTI_Distribution *exclusive = &region->exclusive;
    const Cell share = cell_real(total > 0 ? CTI_Amount_to_double(exclusive->sum) / total : 0);
    const Number min_location = member_name(NULL, exclusive->min_location);
    const Number max_location = member_name(NULL, exclusive->max_location);
    const Number spread = sketch(document->json ? NULL : find_histogram(news->histograms, region->name));
    document_row(document,
                 (Cell[]){cell_text(region->name), cell_text(CTI_Class_name(region->time_class)),
                          cell_integer(region->locations), cell_amount(region->calls.sum),
                          cell_amount(region->inclusive.sum), cell_amount(exclusive->sum), share, share,
                          cell_amount(exclusive->min), cell_amount(exclusive->mean), cell_amount(exclusive->max),
                          cell_real(exclusive->stddev), cell_text(min_location.text), cell_text(max_location.text),
                          cell_real(region->imbalance), cell_amount(exclusive->mean_all),
                          cell_real(exclusive->stddev_all), cell_text(spread.text)});
}

int round_regions(Document *document, const CTI_News *news, size_t most)
{
    const size_t regions = CTI_Statistics_region_count(news->statistics);
    const CTI_Region_statistics **ranked = (const CTI_Region_statistics **)calloc(regions + 1, sizeof(void *));
    if (!ranked) return CTI_OUT_OF_MEMORY();
    size_t count = 0;
    double total = 0;
    for (size_t i = 0; i < regions; i++) {
        const CTI_Region_statistics *region = CTI_Statistics_region(news->statistics, i, news->counter);
        if (region->locations > 0) ranked[count++] = region;
        total += CTI_Amount_to_double(region->exclusive.sum);
    }
    qsort((void *)ranked, count, sizeof(void *), by_cost);
    document_table(document, "regions", columns);
    for (size_t i = 0; i < count && i < most; i++) write_region(document, news, ranked[i], total);
    free((void *)ranked);
    return CTI_SUCCESS;
}
