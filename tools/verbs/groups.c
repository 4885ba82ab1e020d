#include "tools/verbs/groups.h"

#include <string.h>

enum { RANGES_FOR_PEOPLE = 6 };

typedef struct {
    size_t cell;
    char text[512];
} Members;

static bool shorten_members(CTI_Table table, size_t row, Cell cells[], void *arg)
{
    (void)table, (void)row;
    Members *members = arg;
    const char *text = cells[members->cell].text;
    const char *end = text;
    for (size_t i = 0; end && i < RANGES_FOR_PEOPLE; i++) end = strchr(end + (i > 0), ',');
    if (!end) return true;
    (void)snprintf(members->text, sizeof members->text, "%.*s, ...", (int)(end - text), text);
    cells[members->cell].text = members->text;
    return true;
}

void print_bins(Document *document, CTI_Analysis analysis, size_t most)
{
    CTI_Table regions = CTI_Analysis_table(analysis, "hist.regions");
    print_table(document, CTI_Analysis_table(analysis, "hist"), (Layout){.key = "bins"},
                cti_size_min(most, CTI_Table_row_count(regions)) * table_size(regions, 0, "bins"));
}

void print_clusters(Document *document, CTI_Analysis analysis, size_t most)
{
    const Column *columns = PEOPLE(SHOW("cluster", "Cluster", 0), SHOW("locations", "Size", 0), BAR("share", 3),
                                   SHOW("members", "Members", 0), SHOW_AS("representative", "Typical", AS_LABEL, 1),
                                   SHOW("trait", "Set apart by", 0), SHOW_AS("difference", "Difference", AS_CHANGE, 2));
    print_table(document, CTI_Analysis_table(analysis, "cluster.clusters"),
                (Layout){"clusters", columns, shorten_members, .arg = &(Members){.cell = 3}}, most);
}

/* Of a kind's two clusters, the larger has the traits of the smaller, reversed. On a tie the first is left out. */
static bool mirrors_another(CTI_Table clusters, size_t cluster)
{
    const char *kind = table_cell(clusters, cluster, "kind").text;
    size_t others = 0;
    size_t other = 0;
    for (size_t row = 0; row < CTI_Table_row_count(clusters); row++) {
        if (row == cluster || strcmp(table_cell(clusters, row, "kind").text, kind) != 0) continue;
        others++;
        other = row;
    }
    const size_t own_size = table_size(clusters, cluster, "locations");
    const size_t other_size = table_size(clusters, other, "locations");
    return others == 1 && (own_size == other_size ? cluster < other : own_size > other_size);
}

static bool omit_repeats(CTI_Table traits, size_t row, Cell cells[], void *clusters)
{
    const size_t cluster = table_size(traits, row, "cluster");
    if (row > 0 && table_size(traits, row - 1, "cluster") == cluster) cells[0] = cell_text("");
    return !mirrors_another(clusters, cluster);
}

void print_traits(Document *document, CTI_Analysis analysis)
{
    const Column *columns =
        PEOPLE(SHOW("cluster", "Cluster", 0), SHOW("region", "Region", 0), SHOW("mean", "Mean here", 0),
               SHOW("others_mean", "Elsewhere", 0), SHOW("share", "Weight", 1), BAR("share", 2));
    print_table(document, CTI_Analysis_table(analysis, "cluster.traits"),
                (Layout){"traits", columns, omit_repeats, .arg = CTI_Analysis_table(analysis, "cluster.clusters")},
                SIZE_MAX);
}

static bool omit_empty_class(CTI_Table table, size_t row, Cell cells[], void *members)
{
    return (table_number(table, row, "exclusive") > 0 || table_size(table, row, "locations")) &&
           shorten_members(table, row, cells, members);
}

void print_classes(Document *document, CTI_Analysis analysis, const char *kind_title)
{
    const Column *columns = PEOPLE(SHOW_AS("kind", kind_title, AS_LABEL, 0), SHOW("class", "Class", 0),
                                   SHOW("exclusive", "Total", 0), SHOW("share", "Share", 0), BAR("share", 1),
                                   SHOW("locations", "Largest on", 0), SHOW("members", "Locations", 2));
    CTI_Table table = CTI_Analysis_table(analysis, "classify.classes");
    print_table(document, table, (Layout){NULL, columns, omit_empty_class, .arg = &(Members){.cell = 6}}, SIZE_MAX);

    /* Programs look these rows up by class, so they get one for each: the first kind's. */
    size_t rows = 1;
    while (rows < CTI_Table_row_count(table) && table_size(table, rows, "class") != CTI_CLASS_COMPUTATION) rows++;
    print_table(document, table, (Layout){.key = "classes"}, rows);
}
