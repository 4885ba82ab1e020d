#include "tools/analysis/flat.h"
#include "tools/cli/result.h"
#include "tools/cli/shared.h"
#include "tools/profile_tables/summary.h"
#include "tools/profile_tables/tables.h"
#include "tools/verbs/list.h"

enum { LOCATIONS_FOR_PEOPLE = 16 };

static void list_locations(Document *document, const Input *input, CTI_Classes classes)
{
    enum { FIRST_CLASS = 2, BAR = FIRST_CLASS + CTI_CLASS_COUNT };
    static const Column columns[] = {{"location", "Location", .meaning = AS_LABEL},
                                     {"class", "Mostly", .meaning = AS_LABEL, .spare = 1},
                                     {"computation", "Compute", .meaning = AS_AMOUNT},
                                     {"point_to_point", "P2P", .meaning = AS_AMOUNT},
                                     {"collective", "Collective", .meaning = AS_AMOUNT},
                                     {"io", "I/O", .meaning = AS_AMOUNT},
                                     {"other", "Other", .meaning = AS_AMOUNT},
                                     {NULL, "Computing", .meaning = AS_BAR, .spare = 2},
                                     {0}};
    const size_t most = shared_row_limit(LOCATIONS_FOR_PEOPLE);
    document_table(document, "locations", columns);
    for (size_t i = 0; i < CTI_Classes_location_count(classes) && i < most; i++) {
        const CTI_Classified_location *location = CTI_Classes_location(classes, i);
        Cell cells[BAR + 1] = {cell_text(input_location(input, location->location)->name),
                               cell_text(CTI_Class_name(location->label))};
        double total = 0;
        for (size_t each = 0; each < CTI_CLASS_COUNT; each++) {
            cells[FIRST_CLASS + each] = cell_amount(location->time[each]);
            total += CTI_Amount_to_double(location->time[each]);
        }
        cells[BAR] = cell_real(total > 0 ? CTI_Amount_to_double(location->time[CTI_CLASS_COMPUTATION]) / total : 0);
        document_row(document, cells);
    }
    result_note_cut(document, most, CTI_Classes_location_count(classes), "location");
}

static void list_regions(Document *document, CTI_Statistics statistics)
{
    static const Column columns[] = {{"region", .meaning = AS_NAME}, {"class", .meaning = AS_LABEL}, {0}};
    document_table(document, "regions", columns);
    for (size_t i = 0; i < CTI_Statistics_region_count(statistics); i++) {
        const CTI_Region_statistics *region = CTI_Statistics_region(statistics, i, 0);
        document_row(document, (Cell[]){cell_text(region->name), cell_text(CTI_Class_name(region->time_class))});
    }
}

static int print(const Input *input, CTI_Statistics statistics, CTI_Classes classes)
{
    Document document = result_open(input);
    const int listed = document.format == FORMAT_CSV ? CTI_SUCCESS : table_of_classes(&document, input, classes);
    list_locations(&document, input, classes);
    if (document.format == FORMAT_JSON) list_regions(&document, statistics);
    CTI_TRY(result_close(input, &document));
    return listed;
}

static int analyse(const Input *input, CTI_Profile profile, CTI_Statistics statistics)
{
    CTI_Classes classes = NULL;
    CTI_TRY(CTI_Classes_reduce(profile, statistics, 0, CTI_GROUP_WORLD, 0, &classes));
    const int result = classes ? print(input, statistics, classes) : CTI_SUCCESS;
    (void)CTI_Classes_free(&classes);
    return result;
}

static int run(Command *command)
{
    return summary_with(command, analyse);
}

const Verb verb_classify = {
    .name = "classify",
    .operands = "PATH",
    .summary = "time in computation, communication and I/O, by location",
    .description = "Sorts each location's exclusive time into computation, point-to-point communication, collectives "
                   "and synchronisation, I/O, and other, and labels the location with the largest. A region's class "
                   "comes from its paradigm and role where the input has them, and otherwise from its name. JSON "
                   "lists the class of every region.",
    .takes = TAKES_ALL,
    .examples = (const Example[]){{"trace/", "See whether a run computes or waits."},
                                  {"--from 2s --to 3s trace/", "Look at one phase."},
                                  {"--format csv trace/", "Export every location's classes."},
                                  {0}},
    .run = run,
};
