/* A whole job's profile as a plain table, and every analysis of it on any number of thread ranks. */
#ifndef TESTS_PROFILE_TABLE_H
#define TESTS_PROFILE_TABLE_H

#include "cti.h"
#include "tests/support/support.h"

/* Out of line, which keeps the tests cheap to lint. */
#define CHECK(condition) check_at(__FILE__, __LINE__, #condition, condition)
#define OK(call) expect_at(__FILE__, __LINE__, call, CTI_SUCCESS, "")
#define FAILS(call, code, words) expect_at(__FILE__, __LINE__, call, code, words)
#define NEAR(actual, expected, tolerance) near_at(__FILE__, __LINE__, actual, expected, tolerance)

void check_at(const char *file, int line, const char *text, bool holds);
void expect_at(const char *file, int line, int status, int expected, const char *words);

/* The tolerance is relative. */
void near_at(const char *file, int line, double actual, double expected, double tolerance);

bool same_text(const char *a, const char *b);
bool is_whole(CTI_Amount amount, uint64_t whole);

typedef struct {
    bool present;
    CTI_Amount value; /* exclusive and inclusive alike */
} Entry;

typedef struct {
    size_t locations, regions;
    Entry *entries;
    unsigned *kinds;
    const char **names; /* "r000", "r001", ... at first */
    CTI_Histogram_options binning;
    CTI_Cluster_options clustering;
} Table;

Table table_of(size_t locations, size_t regions);

/* One region with these values. */
Table table_of_values(size_t count, const double values[]);

Entry *table_entry(const Table *table, size_t location, size_t region);
void table_set(const Table *table, size_t location, size_t region, double value);

/* The caller's share, when locations are dealt out in an order that depends on the number of ranks. */
CTI_Profile table_share(const Table *table, bool streaming);

typedef struct {
    CTI_Statistics statistics;
    CTI_Histograms histograms;
    CTI_Clusters clusters;
    CTI_Classes classes;
} Results;

/* As the last rank gets them. */
Results analyse(const Table *table, int ranks);
void results_free(Results *results);

/* In counter 0. */
const CTI_Region_statistics *region_of(const Results *results, size_t index);

int world_rank(void);

/* Adds a location with one row, of one call. */
void add_value(CTI_Profile profile, uint64_t location, const char *region, uint64_t value);

#endif
