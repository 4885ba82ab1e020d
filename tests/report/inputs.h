/* Inputs with known answers, and reports of them. Each function writes into a new folder, and gives its path. */
#ifndef TESTS_REPORT_INPUTS_H
#define TESTS_REPORT_INPUTS_H

#include "tests/support/support.h"

/* A trace of 8 ranks and 100 ms. Inside main, each solves for 20 ms, but rank 5 for 60 ms. Then it sends 1,000 bytes
 * to the next rank, waits in MPI_Barrier until 80 ms, and stays in main to the end. */
const char *write_skewed_trace(void);

/* A profile of one thread, in which the first name takes the most time and the last the least. */
const char *write_profile_of(const char *const names[]);

/* A profile that fills every part of a report: long names of markup, many regions and scattered messages. */
const char *write_huge_profile(int ranks);

/* Runs `cti report`, checks its exit status, and gives the page's path. options may be NULL. */
const char *make_report(const char *input, const char *const options[], int status);

#endif
