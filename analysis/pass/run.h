/* One input of an analysis, as its modules see it. */
#ifndef ANALYSIS_PASS_RUN_H
#define ANALYSIS_PASS_RUN_H

#include "analysis/base/units.h"
#include "analysis/table/table.h"
#include "cti/analysis.h"
#include "cti/base/bytes.h"
#include "cti/base/names.h"
#include "cti/reduce.h"

typedef struct Module Module;

/* Stands for a region where a table tells of time in none. */
#define RUN_OUTSIDE "(outside regions)"

/* The length of an array that CTI_Class indexes. */
enum { CLASS_SLOTS = CTI_CLASS_DEVICE_WAIT + 1 };

typedef struct {
    const char *name;
    CTI_Class time_class; /* on a main thread; see run_class */
    bool wraps_thread;    /* see region_wraps_thread */
    bool shown;           /* by the options "include" and "exclude" */
} RunRegion;

typedef struct {
    const Module *module;
    void *state;
    bool named; /* by the caller, and not just needed by another */
} Task;

/* A sentence for the table "findings". Only the first two fields must be set. */
typedef struct {
    const char *topic, *text;
    Cell amount;          /* at stake, summed over locations; none if the sentence only describes */
    Cell share;           /* the one that the sentence gives */
    const char *share_of; /* what that is a share of */
    const char *kind, *region;
    Cell location;
    size_t order; /* set by run_add_finding */
} Finding;

typedef struct {
    CTI_Analysis analysis;
    size_t index, count; /* in the analysis's array of runs */
    CTI_Group group;     /* private to the analysis, so any tag is free */
    int rank, ranks;

    const CTI_News *round; /* of a live job, in place of the reader, input and metric. Modules then only publish */
    CTI_Reader reader;
    const CTI_Input *input;
    const CTI_Metric *metric;
    Scale scale, clock;                                       /* of amounts, and of the records' times */
    bool measures_clock;                                      /* amounts are times on the records' clock */
    size_t selected_count, selected[CTI_LOCATION_KIND_COUNT]; /* locations on all ranks, and those of each kind */
    cti_map threaded_ranks;                                   /* those with a worker thread, as keys */
    const size_t *share; /* this rank's locations. Shares in rank order list the selection in order */
    size_t share_count;

    unsigned reads;               /* CTI_READ_ bits of the pass */
    bool ignores_repairs;         /* calls are read only to check the messages */
    bool has_window;              /* even while a module reads beyond it */
    const uint64_t *offsets;      /* whoever gives the reader offsets sets them here too */
    CTI_ARRAY(RunRegion) regions; /* by the reader's index; the pass keeps it up to date */
    CTI_ARRAY(Task) tasks;        /* each after those that it needs */

    /* After the pass. */
    const CTI_Faults *faults;
    uint64_t first_time, last_time; /* of all events, less run_hidden_offset; with none, the first is the later */
    bool has_call_paths;            /* of a profile */
    uint64_t longest;               /* of the locations' durations */
    cti_uint128 measured;           /* each location's span or count, summed: what repairs are weighed against */

    cti_names estimated; /* on rank 0, the regions whose numbers repairs made estimates */
    CTI_ARRAY(Finding) findings;
} Run;

/* NULL if the module is not in use. */
void *run_state(const Run *run, const Module *module);

/* Brings run->regions up to date, for a module that reads the input itself. */
int run_learn_regions(Run *run);

const CTI_Location *run_location(const Run *run, size_t location);

/* What durations take off a location's times again, so that all analyses give a run the same one. In a window it is 0,
 * since a window is cut on the aligned clocks. */
uint64_t run_hidden_offset(const Run *run, size_t location);

/* By its position among the selected ones. */
const CTI_Metric *run_selected_metric(const Run *run, size_t position);

/* Whether several metrics or a ratio are selected. The run's own metric is then the first that was named. */
static inline bool run_has_measures(const Run *run)
{
    return !run->round && (run->input->measure_count > 1 || run->input->measures->divisor != SIZE_MAX);
}

static inline bool is_main_thread(const CTI_Location *location)
{
    return location->kind == CTI_LOCATION_CPU && location->number_in_process == 0;
}

/* Whether the measurement system puts this region around each thread's whole life. */
bool region_wraps_thread(const char *name);

/* A region's class on a location. Own time in one that wraps a thread is work on a main thread, and idle elsewhere. */
static inline CTI_Class region_class(const RunRegion *region, bool on_main_thread)
{
    return region->wraps_thread && !on_main_thread ? CTI_CLASS_IDLE : region->time_class;
}

CTI_Class run_class(const Run *run, size_t location, size_t region);

/* The same for a region's statistics, on the location that has the most of it. */
CTI_Class run_class_of(const Run *run, const CTI_Region_statistics *region);

/* A class in a sentence, such as "waiting for a device". */
const char *class_title(CTI_Class time_class);

/* The time from a location's first event to its last that is in no region. On a main thread it counts as computation,
 * since that is where code runs that was not instrumented. Other locations are idle then, and it counts in no total. */
long double run_outside(const Run *run, const CTI_Location_summary *summary, long double in_regions);

/* Whether "include" and "exclude" let rows with this name show. */
bool run_shows(const Run *run, const char *name);

/* Collective. Merges the ranks' blobs up a tree, and frees `own`. *whole is for rank 0 to free, and NULL elsewhere.
 * The argument of `merge` is the run. */
int run_reduce(const Run *run, cti_writer own, CTI_Merge *merge, void **whole, size_t *size);

/* Collective. Appends the other ranks' items to rank 0's CTI_ARRAY, in rank order, and empties theirs. */
#define RUN_GATHER(run, array) \
    run_gather(run, &(array)->items, &(array)->count, &(array)->capacity, sizeof *(array)->items)
int run_gather(const Run *run, void *items_address, size_t *count, size_t *capacity, size_t item_size);

uint64_t run_repair_count(const Run *run);

static inline bool run_has_phase(const Run *run)
{
    return run->input && (run->input->no_startup || run->input->within);
}

/* From the first event to the last, or none. Within a region, the most time that any location spends in its calls. */
Cell run_duration(const Run *run);

/* The rest is for rank 0. Each remembers a failure, which then fails the analysis. */

/* Adds an empty table, or gives NULL. The columns end with one that has no name, and need no ticks_per_second. */
CTI_Table run_table(const Run *run, const char *name, const CTI_Column columns[]);
#define RUN_TABLE(run, name, ...) run_table(run, name, (const CTI_Column[]){__VA_ARGS__, {0}})

/* If the caller streams this table, passes its stored rows on and drops them. */
int run_flush(const Run *run, CTI_Table table);

/* Text that lasts as long as the analysis. Equal texts are stored once. */
const char *run_keep(const Run *run, const char *text);
const char *run_format(const Run *run, const char *format, ...) CTI_PRINTF(2);

/* An amount with its unit, and a region's label that is short enough, for a sentence. */
Number amount_text(const Run *run, long double amount);
const char *run_short_name(const Run *run, const char *name);

/* Adds to the table "notes" what a reader of the results must know. The command prints it as a warning. */
void run_note(const Run *run, const char *topic, const char *text);

void run_add_finding(Run *run, Finding finding);

/* Why a region's numbers are estimates: "samples" or "repairs". None if they are measured. */
Cell cell_estimate(const Run *run, const char *region);

/* Where a region is in the source, for the columns TEXT("file") and INDEX("line"). None if the input does not say. */
Cell cell_file(const Run *run, const char *region);
Cell cell_line(const Run *run, const char *region);

/* Both for people, such as "solve.c:120". */
Cell cell_source(const Run *run, const char *region);

/* For a column of type CTI_COLUMN_LOCATION. */
Cell cell_location(const Run *run, uint64_t location);

/* The world rank of a location, for the last column of a table by location. */
Cell cell_rank(const Run *run, uint64_t location);

/* What people see: "rank 3", "rank 3 thread 2" or "rank 0 GPU 1". A main thread has its number if it has workers. */
const char *run_label(const Run *run, uint64_t location);
Cell cell_label(const Run *run, uint64_t location);

/* Names such as "0-3,8", and labels such as "rank 0-3, rank 8". */
Cell cell_members(const Run *run, const CTI_Id_range ranges[], size_t count);
Cell cell_member_labels(const Run *run, const CTI_Id_range ranges[], size_t count);

#endif
