/* A plain MPI program, which is built on CTI's layer and on real MPIs, so that those show the checks to be right.
 * Each area's cases run on any number of ranks. */
#ifndef TESTS_MPI_CASES_CASE_H
#define TESTS_MPI_CASES_CASE_H

#include <mpi.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_RANKS = 8 };
#define WORLD MPI_COMM_WORLD

/* In the world, and its neighbours on a ring. */
extern int rank, size, left, right;

_Noreturn void fail_at(const char *file, int line, const char *text);
#define CHECK(condition) ((condition) ? (void)0 : fail_at(__FILE__, __LINE__, #condition))

int class_of(int code);
int count_of(const MPI_Status *status, MPI_Datatype type);

void environment_cases(void);
void message_cases(void);
void request_cases(void);
void type_cases(void);
void comm_cases(void);
void collective_cases(void);
void error_cases(void);

#endif
