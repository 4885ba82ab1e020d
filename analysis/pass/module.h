/* What one analysis is. To add one, define a Module and name it in MODULE_LIST. */
#ifndef ANALYSIS_PASS_MODULE_H
#define ANALYSIS_PASS_MODULE_H

#include "analysis/pass/run.h"

/* For comparison functions: -1, 0 or 1, as the number a is less than, equal to or greater than b. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

typedef enum {
    SETTING_FLAG,   /* bool: "true" or "false" */
    SETTING_COUNT,  /* size_t */
    SETTING_NUMBER, /* double, not negative */
    SETTING_CHOICE, /* an enum: the index in choices */
    SETTING_TEXT,   /* const char *, which lasts as long as the analysis */
} SettingType;

/* An option, which CTI_Analysis_set stores in the module's state. A list of them ends with one that has no name. */
typedef struct {
    const char *name;
    SettingType type;
    size_t offset;
    const char *initial;        /* NULL leaves it zero */
    const char *const *choices; /* ends with NULL */
} Setting;

/* Each run has a zeroed state for each module. The functions are called in this order, and any may be NULL. */
struct Module {
    const char *name;
    size_t state_size;
    const Setting *settings;
    const Module *needs[6]; /* run_state gives their states. They begin after this module, and do all else before it */
    unsigned reads;         /* CTI_READ_ bits. begin may add more to run->reads. With none at all, there is no pass */
    bool takes_any_metric;  /* also one that is a minimum or maximum, and so does not add up */
    bool takes_measures;    /* shows all of several metrics and ratios. Beside it, other modules see the first metric */

    int (*begin)(Run *run, void *state);
    /* Collective, and may read the input. It may fail on one rank alone after its last collective call. */
    int (*prepare)(Run *run, void *state);
    /* Records of kinds that other modules asked for come too. */
    int (*add_records)(Run *run, void *state, size_t location, const CTI_Record *records, size_t count);
    /* After a location's last records, unless damage left nothing of it. */
    int (*end_location)(Run *run, void *state, size_t location, const CTI_Location_summary *summary);
    /* After the pass, also one that failed, and before any collective. Returns `result` or its own failure. */
    int (*end_pass)(Run *run, void *state, int result);
    /* Collective, like prepare. */
    int (*merge)(Run *run, void *state);

    /* On rank 0, if the caller added the module by name: makes its tables. A module has one of the two. */
    int (*publish)(Run *run, void *state);
    int (*compare)(Run runs[], size_t count);

    void (*free)(void *state); /* what the state owns */
};

#define MODULE(variable, ...) const Module variable = {.name = __VA_ARGS__}

/* Those that callers can add. X(name) stands for `const Module name_module`. */
#define MODULE_LIST(X) \
    X(profile)         \
    X(per_location)    \
    X(per_rank)        \
    X(per_node)        \
    X(streams)         \
    X(user_events)     \
    X(tree)            \
    X(comm)            \
    X(comm_calls)      \
    X(matrix)          \
    X(hist)            \
    X(heatmap)         \
    X(cluster)         \
    X(classify)        \
    X(timeline)        \
    X(counters)        \
    X(findings)        \
    X(waits)           \
    X(causes)          \
    X(path)            \
    X(efficiency)      \
    X(clocks)          \
    X(messages)        \
    X(diff)            \
    X(scaling)         \
    X(info)            \
    X(definitions)

#define MODULE_DECLARATION(name) extern const Module name##_module;
MODULE_LIST(MODULE_DECLARATION)
#undef MODULE_DECLARATION

#endif
