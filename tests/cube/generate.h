/* Writes Cube 4 files, for the tests, the fuzzer's seeds and the benchmark. Needs no Criterion, and aborts on failure.
 */
#ifndef TESTS_CUBE_GENERATE_H
#define TESTS_CUBE_GENERATE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* A call path. They are listed in preorder, and roots have depth 0. */
typedef struct {
    size_t depth;
    const char *name; /* as XML */
    const char *role; /* or NULL */
} cube_node;

/* field counts from 0 within a value that has several. */
typedef long double cube_values(size_t node, size_t location, size_t field);

typedef struct {
    const char *name, *type, *data_type, *unit;
    cube_values *values; /* as they are stored, or NULL for a metric with no members */
} cube_metric;

/* A metric's id is its index. */
typedef struct {
    const cube_node *nodes;
    size_t node_count;
    const cube_metric *metrics;
    size_t metric_count;
    size_t location_count;
    size_t threads;     /* of each process; 0 means 1 */
    const char *system; /* XML in place of those processes, or NULL */

    bool big_endian;
    bool dense;      /* or else rows of zeros are left out */
    bool compressed; /* the rows and the anchor */
    bool anchor_first;
    bool pax; /* sizes stand in pax headers only */

    /* May change a member's bytes, which are from malloc and end with an extra NUL, or set *bytes to NULL to drop it.
     */
    void (*edit)(const char *member, char **bytes, size_t *size);
} cube_file;

void cube_write(const cube_file *cube, const char *path);

/* Replaces bytes from malloc by their gzip form. */
void cube_gzip(char **bytes, size_t *size);

/* Three locations. main calls solve, which calls itself and MPI_Allreduce; main also calls output; idle is a second
 * root. Metrics are visits, time, min_time, max_time, and bytes_put with no members. */
extern const cube_file cube_sample;

/* The same tree, with a metric of every data type. Field f of node n holds 1 + n + 10 * f, negated for "negative". */
extern const cube_file cube_sample_of_types;

#endif
