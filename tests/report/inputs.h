/* Inputs with known answers, and reports of them. Each function writes into a new folder, and gives its path. */
#ifndef TESTS_REPORT_INPUTS_H
#define TESTS_REPORT_INPUTS_H

#include "tests/waits/traces.h"

/* A trace of 8 ranks and 100 us. Inside main, each solves for 20 us, but rank 5 for 60 us. Then it is in MPI_Barrier
 * until 80 us, and stays in main to the end. */
const char *write_skewed_trace(void);

/* A trace in which level1 calls level2, and so on. */
const char *write_chain_of_calls(int depth);

/* A profile of one region, "work". It takes `usual` microseconds on even ranks and one more on the others, but for one.
 */
const char *write_profile_by_rank(int ranks, int usual, int odd_rank, int odd);

/* A profile of one thread, in which the first name takes the most time and the last the least. */
const char *write_profile_of(const char *const names[]);

/* A profile that fills every part of a report: long names of markup, many regions and scattered messages. */
const char *write_huge_profile(int ranks);

/* Runs `cti report`, checks its exit status, and gives the page's path. options may be NULL. */
const char *make_report(const char *input, const char *const options[], int status);

#endif
