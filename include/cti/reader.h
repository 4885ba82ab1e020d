/* Reading OTF2 archives, TAU traces and TAU profiles, in parallel and in bounded memory. Link with cti-readers.
 *
 * Ranks open an input together, each reads its share of the locations, and then they combine the faults that they
 * found. Imperfect events are repaired and damaged files are read as far as they go: both are reported as data, not as
 * errors. A reader is used by one thread at a time, and owns all that it hands out. Structs that it hands out one at a
 * time can grow at their ends. */
#ifndef CTI_READER_H
#define CTI_READER_H

#include "group.h"
#include "profile.h"
#include "record.h"

CTI_BEGIN_DECLS

typedef struct CTI_Reader_s *CTI_Reader;
#define CTI_READER_NULL ((CTI_Reader)0)

/* Opening */

typedef enum {
    CTI_DECODER_AUTO,    /* CTI's own where it covers the archive, and libotf2 elsewhere */
    CTI_DECODER_NATIVE,  /* CTI's own, or an error */
    CTI_DECODER_LIBOTF2, /* always libotf2. TAU input ignores the choice */
} CTI_Decoder;

/* Collective. path is a folder or one of the input's files, and the format is found from what is there. Every rank
 * gets the same result. Everything is selected at first. The group must outlive the reader. */
CTI_API int CTI_Reader_open(CTI_Group group, const char *path, CTI_Decoder decoder, CTI_Reader *reader);

/* Sets *reader to CTI_READER_NULL, and waits for nobody. Closing a null reader does nothing. */
CTI_API int CTI_Reader_close(CTI_Reader *reader);

/* What the input holds. These answers last until the reader is closed. */

typedef struct {
    const char *key;
    const char *value;
} CTI_Attribute;

/* How a metric's values from several calls or locations combine. Only Cube has others than sums. */
typedef enum { CTI_COMBINE_SUM, CTI_COMBINE_MIN, CTI_COMBINE_MAX } CTI_Combination;

typedef struct {
    const char *name;
    const char *unit;          /* of a counter, or "" */
    uint64_t ticks_per_second; /* 0 if the metric is not a time */
    CTI_Combination combination;
} CTI_Metric;

/* A selected metric, or the ratio of two. Both are positions in CTI_Input.selected_metrics. */
typedef struct {
    const char *name; /* such as "PAPI_TOT_INS/PAPI_TOT_CYC" */
    size_t metric;
    size_t divisor; /* SIZE_MAX if it is no ratio */
} CTI_Measure;

enum { CTI_MAX_MEASURES = 16, CTI_MAX_SELECTED_METRICS = 2 * CTI_MAX_MEASURES };

/* How closely a user's text names a region, from worst to best. */
typedef enum {
    CTI_MATCH_NONE,
    CTI_MATCH_FUNCTION, /* "solve" or "Grid::solve", for "void Grid::solve(int)" */
    CTI_MATCH_LABEL,    /* its label, with or without the source position that TAU appends */
    CTI_MATCH_NAME,
} CTI_Name_match;

typedef struct {
    const char *format;   /* "otf2", "tau-trace", "tau-profile" or "cube" */
    const char *path;     /* the anchor, file or folder that is read */
    const char *summary;  /* what that is, in a few words, such as "OTF2 3.0.2 archive" */
    const char *producer; /* or "" */
    bool has_records;     /* a trace, and not a profile */

    /* The clock of a trace's records, and the span that the trace declares on it. All 0 for a profile.
     * Producers declare wrong spans: CTI_Reader_span finds the real one. */
    uint64_t ticks_per_second, start, end;

    size_t location_count;
    size_t metric_count; /* at least 1. Metric 0 is the default, and is time where the input has it */
    size_t metric;       /* the selected one, or the first of several */
    const CTI_Attribute *metadata;
    size_t metadata_count;

    size_t communicator_count;
    uint64_t from, to; /* the selected window */

    /* What CTI_Reader_select_metric listed, and the indices of the metrics that this needs. Each has at least one. */
    const CTI_Measure *measures;
    size_t measure_count;
    const size_t *selected_metrics;
    size_t selected_metric_count;

    /* The selected phases. */
    bool no_startup;
    const char *within;          /* as it was given, or NULL */
    CTI_Name_match within_match; /* it stands for the regions that match this closely */
} CTI_Input;

typedef enum { CTI_LOCATION_CPU, CTI_LOCATION_GPU, CTI_LOCATION_METRIC, CTI_LOCATION_OTHER } CTI_Location_kind;
enum { CTI_LOCATION_KIND_COUNT = CTI_LOCATION_OTHER + 1 };

typedef struct {
    const char *name;    /* OTF2's or Cube's id in decimal, or TAU's node.context.thread */
    const char *label;   /* the producer's name for it, such as "Master thread", or "" */
    const char *process; /* likewise, such as "MPI Rank 3", or "" */
    uint64_t number;     /* OTF2's or Cube's id, or TAU's node */
    int rank;            /* of its process, in the world */
    CTI_Location_kind kind;
    bool selected;
    uint32_t number_in_process; /* its thread or GPU number. Each kind counts from 0, which is the main thread */
    const char *node;           /* the name of its host, or "". TAU's is known once it has been read */
} CTI_Location;

/* An older form of CTI_Class, from which it is derived. */
typedef enum {
    CTI_ROLE_UNKNOWN,
    CTI_ROLE_COMPUTATION,
    CTI_ROLE_POINT_TO_POINT,
    CTI_ROLE_COLLECTIVE, /* or synchronisation */
    CTI_ROLE_IO,
    CTI_ROLE_OTHER,
} CTI_Region_role;

typedef struct {
    const char *name;
    const char *paradigm; /* such as "mpi", "openmp" or "user"; TAU's groups; or "" */
    CTI_Region_role role;
    CTI_Class time_class; /* CTI_CLASS_BY_NAME for plain user code too, since some producers mark everything so */
    const char *file;     /* of its source code, or "". Of several regions with one name, the first that has one */
    uint32_t line;        /* where it begins, or 0 */
} CTI_Region;

/* An MPI communicator, or a team of threads. */
typedef struct {
    enum {
        CTI_COMMUNICATOR_RANKS, /* members are world ranks */
        CTI_COMMUNICATOR_SELF,  /* each rank has its own, and no members are listed */
        CTI_COMMUNICATOR_INTER, /* members are the world ranks of one side, and other_members those of the other */
        CTI_COMMUNICATOR_TEAM,  /* members are indices of locations: a team's threads, or a host and its GPU streams */
    } kind;
    const uint32_t *members, *other_members; /* in their own order. UINT32_MAX stands for an undefined one */
    size_t size, other_size;
} CTI_Communicator;

CTI_API int CTI_Reader_communicator(CTI_Reader reader, size_t index, const CTI_Communicator **communicator);

CTI_API int CTI_Reader_input(CTI_Reader reader, const CTI_Input **input);
CTI_API int CTI_Reader_metric(CTI_Reader reader, size_t index, const CTI_Metric **metric);

/* Locations are indexed in the numerical order of their names, alike on every rank. */
CTI_API int CTI_Reader_location(CTI_Reader reader, size_t index, const CTI_Location **location);

/* Regions are indexed from 0, one for each name. Reading can add more, so indices hold on this rank only, and names
 * are what ranks compare. Both calls may be made from a record callback. */
CTI_API int CTI_Reader_region_count(CTI_Reader reader, size_t *count);
CTI_API int CTI_Reader_region(CTI_Reader reader, size_t index, const CTI_Region **region);

/* A region's file and line by its name, which may be one that only another rank has met. */
CTI_API int CTI_Reader_region_source(CTI_Reader reader, const char *name, const char **file, uint32_t *line);

/* What people see of a region's name, or of any text: C++ symbols in it are demangled. Gives name itself if it has
 * none, and otherwise the buffer, where a label that is too long ends in "...". */
enum { CTI_LABEL_SIZE = 4096 };
CTI_API const char *CTI_Region_label(const char *name, char buffer[CTI_LABEL_SIZE]);

CTI_API CTI_Name_match CTI_Region_match(const char *name, const char *text);

/* Collective. Gives the closest match in the input: the text stands for all regions that match that closely. Fails on
 * every rank, listing the nearest labels, if none matches. */
CTI_API int CTI_Reader_find_region(CTI_Reader reader, const char *text, CTI_Name_match *best);

/* Something that a trace samples over time, such as power or memory in use: a TAU user event, or any OTF2 metric that
 * CTI_Reader_select_metric does not offer. */
typedef struct {
    const char *name;
    const char *unit;  /* or "" */
    const char *scope; /* "", unless one location samples it for several things: then which, as in "instance 5" */
} CTI_Counter;

/* Counters are indexed as regions are: on this rank only, and reading can add more. */
CTI_API int CTI_Reader_counter_count(CTI_Reader reader, size_t *count);
CTI_API int CTI_Reader_counter(CTI_Reader reader, size_t index, const CTI_Counter **counter);

/* "cpu", "gpu", "metric" or "other". NULL for any other value. */
CTI_API const char *CTI_Location_kind_name(CTI_Location_kind kind);

/* Selecting. Each call replaces its own earlier choice, and every rank makes the same calls. Asking for what the input
 * lacks is an error that says what it has, and changes nothing. */

/* ranges is a list of numbers, ranges of numbers and names, such as "0-3,8,12-,5.0.1", or NULL for all.
 * kinds has a bit (1 << kind) for each kind wanted, or is 0 for all. A location must match both. */
CTI_API int CTI_Reader_select_locations(CTI_Reader reader, const char *ranges, unsigned kinds);

/* Keeps the locations of these world ranks, such as "0-3,8,12-", or of all for NULL. They must match the above too. */
CTI_API int CTI_Reader_select_ranks(CTI_Reader reader, const char *ranges);

/* Keeps the times from `from` up to but not including `to`, on the records' clock; 0 and UINT64_MAX keep all.
 * A call that crosses an edge is clipped, and is counted in the window where it began, so windows add up. */
CTI_API int CTI_Reader_select_window(CTI_Reader reader, uint64_t from, uint64_t to);

/* Collective. Keeps each rank's time from the end of its MPI_Init to the start of its MPI_Finalize, as a window on all
 * its locations. Finding those takes a pass over the calling threads of the selected ranks. From a profile, it drops
 * the two calls and their callees. */
CTI_API int CTI_Reader_select_no_startup(CTI_Reader reader, bool no_startup);

/* That window for one location, on the records' clock. It is from 0 to UINT64_MAX if it was not selected. */
CTI_API int CTI_Reader_working_time(CTI_Reader reader, size_t location, uint64_t *from, uint64_t *to);

/* Collective. Keeps the calls of a region (see CTI_Reader_find_region) and all that their own location records inside
 * them, or everything for NULL. They become the outermost calls.
 * With this or the above, reading a profile that has no call paths fails. */
CTI_API int CTI_Reader_select_within(CTI_Reader reader, const char *region);

/* Adds offsets[i] to every time of location i, before any window applies, to align clocks. NULL stands for all 0. */
CTI_API int CTI_Reader_select_offsets(CTI_Reader reader, const uint64_t offsets[]);

/* Collective. Gives the times of the trace's first and last event, whatever locations and window are selected, or 0
 * if it has none. Finding the last takes a pass over the trace, which a NULL `last` saves. */
CTI_API int CTI_Reader_span(CTI_Reader reader, uint64_t *first, uint64_t *last);

/* Chooses what inclusive and exclusive values measure. Case is ignored if no name matches exactly.
 * A list of metrics and ratios, such as "time,A,A/B", selects the first, and gives profiles the `values` of all. */
CTI_API int CTI_Reader_select_metric(CTI_Reader reader, const char *name);

/* Collective. Shares the selected locations out by file size, and gives this rank's indices, which may be none.
 * Shares are runs: those of ranks 0, 1, ... in turn list the selection in order. They last until the next call. */
CTI_API int CTI_Reader_share(CTI_Reader reader, const size_t **locations, size_t *count);

/* Reading */

/* What to read, as a sum. Asking for less is faster. What an input lacks comes back empty. */
enum {
    CTI_READ_PROFILE = 1 << 0,     /* the summary's rows, paths and user events */
    CTI_READ_COUNTS = 1 << 1,      /* the summary's counts */
    CTI_READ_CALLS = 1 << 2,       /* enter and leave records */
    CTI_READ_SENDS = 1 << 3,       /* send records; from a profile, the summary's peers */
    CTI_READ_RECEIVES = 1 << 4,    /* receive records */
    CTI_READ_COLLECTIVES = 1 << 5, /* collective records */

    /* See cti/record.h. A cancelled send is left out, unless CTI_READ_REQUESTS leaves that to the caller. */
    CTI_READ_REQUESTS = 1 << 6,
    CTI_READ_COLLECTIVE_BEGINS = 1 << 7,
    CTI_READ_THREADS = 1 << 8,
    CTI_READ_ONE_SIDED = 1 << 9,
    CTI_READ_COPIES = 1 << 10, /* between hosts and devices */
    CTI_READ_REMOTE_SENDS = 1 << 11,

    CTI_READ_NEGATIVE = 1 << 12, /* keeps a Cube profile's negative values, which are otherwise invalid and read as 0 */

    /* Leaves a trace's damage and repairs out of CTI_Reader_faults, for a read that is wider than the one whose result
     * is shown. Damage still ends the records, and is "" in the summary. */
    CTI_READ_NO_FAULTS = 1 << 13,

    CTI_READ_COUNTERS = 1 << 14, /* the values of sampled counters */
    CTI_READ_LONGEST = 1 << 15,  /* the summary's `longest` from a Cube profile too, which stores it apart */

    /* Lets the reader skip the middle of a long location, for a quick look at its first records and its first and last
     * time. It is ignored with a window, and where calls, a profile or counts are read. */
    CTI_READ_ENDS = 1 << 23,

    CTI_READ_WHOLE = 1 << 22, /* ignores the selected phases */
};

/* Gets a batch of one location's records, which lasts until it returns. A failure ends the read, and is its result. */
typedef int CTI_Record_callback(size_t location, const CTI_Record *records, size_t count, void *arg);

/* Values are in the selected metric's own units. A long double holds both a trace's 64-bit ticks and a profile's
 * fractions exactly. Under a window, a row may have time and no calls. */
typedef struct {
    size_t region;
    double calls, child_calls;
    long double inclusive, exclusive;
} CTI_Profile_row;

typedef struct {
    long double inclusive, exclusive;
} CTI_Values;

/* A profile's call path: its regions, caller first, and the values of the last. It need not start at a root. */
typedef struct {
    const size_t *regions;
    size_t depth;
    double calls;
    long double inclusive, exclusive;
} CTI_Path_row;

/* A node of a profile's whole call tree. Parents come before their children, and siblings may share a region. */
typedef struct {
    size_t parent; /* its index among the location's nodes, or SIZE_MAX for a root */
    size_t region;
    double calls;
    long double inclusive, exclusive;
} CTI_Tree_row;

typedef struct {
    const char *name;
    double count, min, max, mean, sum_of_squares;
} CTI_User_event_row;

/* The messages that a profile says were sent to one world rank. */
typedef struct {
    int peer;
    uint64_t messages, bytes;
} CTI_Peer_row;

/* The events of one of the format's own kinds, such as "Enter" or "MpiIsend". */
typedef struct {
    const char *kind;
    uint64_t count;
} CTI_Count_row;

/* One location as a whole. */
typedef struct {
    const char *damage; /* NULL, or a sentence that names the file and the cause */
    bool unreadable;    /* the damage left nothing of this location */

    const CTI_Profile_row *rows; /* one for each region that ran, in no stated order */
    size_t row_count;
    const CTI_Count_row *counts;
    size_t count_count;

    /* Of the events in the window, or both 0. If calls are read, one that crosses an edge extends them to the edge. */
    uint64_t first_time, last_time;

    /* From profiles only. */
    const CTI_Path_row *paths;
    size_t path_count;
    const CTI_User_event_row *user_events;
    size_t user_event_count;
    const CTI_Peer_row *peers;
    size_t peer_count;
    const CTI_Attribute *metadata;
    size_t metadata_count;
    uint64_t invalid_values;  /* see CTI_Faults */
    const CTI_Tree_row *tree; /* from Cube, in place of paths */
    size_t tree_count;

    /* Beside the rows: the largest inclusive value of one call, as clipped. NULL if the input cannot tell. */
    const long double *longest;

    /* If several metrics are selected, each row has one for each of them, row after row. Otherwise NULL.
     * A minimum or maximum of no values is NaN. */
    const CTI_Values *values;

    bool has_clock_offsets; /* the trace corrects this location's clock, and the times include that */

    /* From first_time to last_time, or within a region the time in its calls. */
    uint64_t duration;

    /* On a GPU stream whose calls overlap without nesting: the amount that is in no row, because a repair closed a call
     * before its leave and no other was open. */
    uint64_t overlap;
} CTI_Location_summary;

/* Reads any one location in one pass: its records go to callback, and the rest to *summary, which lasts until the next
 * read. Either may be NULL if it is not wanted. Damage is not a failure. */
CTI_API int CTI_Reader_read(CTI_Reader reader, size_t location, unsigned what, CTI_Record_callback *callback, void *arg,
                            const CTI_Location_summary **summary);

/* Reads the records of several locations of a trace, merged in time order. Ties go to the one listed first. */
CTI_API int CTI_Reader_read_merged(CTI_Reader reader, const size_t locations[], size_t count, unsigned what,
                                   CTI_Record_callback *callback, void *arg);

/* Reads one location of a trace a batch at a time, with the window, offsets and metric selected when it was opened.
 * Any number may be open at once, on any locations. Close them before their reader. */
typedef struct CTI_Location_reader_s *CTI_Location_reader;

typedef struct {
    const CTI_Record *records;
    const CTI_Record_details *details; /* details[i] belongs to records[i] */
    size_t count;                      /* 0 after the last record, or at damage */
    bool has_clock_offsets;            /* the input corrects this location's clock, and the times include that */
    uint64_t first_time, last_time;    /* of the events so far, as in CTI_Location_summary */
} CTI_Batch;

CTI_API int CTI_Location_reader_open(CTI_Reader reader, size_t location, unsigned what, CTI_Location_reader *source);

/* The batch lasts until the next call for this source. */
CTI_API int CTI_Location_reader_next(CTI_Location_reader source, const CTI_Batch **batch);

/* Sets *source to NULL. Closing a null one does nothing. */
CTI_API int CTI_Location_reader_close(CTI_Location_reader *source);

/* Is called now and then during reads, with the part of this rank's latest share that is done, from 0 to 1.
 * That takes looking up the size of each file. NULL ends it. */
typedef void CTI_Progress_callback(double done, void *arg);
CTI_API int CTI_Reader_set_progress(CTI_Reader reader, CTI_Progress_callback *callback, void *arg);

/* Faults */

typedef struct {
    const char *region;
    long double time;
} CTI_Repaired_region;

typedef struct {
    uint64_t skipped_leaves; /* calls closed by the leave of a region deeper in the stack */
    uint64_t stray_leaves;   /* leaves of a region that was not open, ignored */
    uint64_t open_at_end;    /* calls closed at their location's last enter or leave */
    uint64_t backward_times; /* times or counter values that went backwards, held at the latest */
    uint64_t invalid_values; /* negative, infinite or undefined values in a profile, read as 0 */
    size_t repaired_locations;
    const char *const *damage; /* one sentence for each damaged file, in the order of locations */
    size_t damage_count;

    /* The time that repairs may have misplaced, in the selected metric's units and summed over locations. */
    long double repaired_time;
    const CTI_Repaired_region *repaired_regions; /* the same by region, largest first */
    size_t repaired_region_count;

    /* Sentences about what may make results wrong although nothing was lost, such as definitions that contradict the
     * events. Each starts with the input's path. */
    const char *const *warnings;
    size_t warning_count;

    size_t sampled_locations; /* on these, calls and times are estimated from samples */

    /* NULL, or a sentence that names the sending functions whose calls hold no message record. It is among the
     * warnings too. Only reads of both sends and calls or a profile can find them. */
    const char *missing_sends;
} CTI_Faults;

/* Collective. Gives every rank the faults that all reads have met, with each location counted once. They last until
 * the next call. Fails on every rank, naming a file and the cause, if all that was read was unreadable. */
CTI_API int CTI_Reader_faults(CTI_Reader reader, const CTI_Faults **faults);

CTI_END_DECLS
#endif
