/* Checks. One that fails is reported and the case goes on, so that the ranks stay in step. Each gives whether it held.
 */
#ifndef CTI_CONFORMANCE_CHECK_H
#define CTI_CONFORMANCE_CHECK_H

#include <cti.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))

#define CHECK_TEXT_(line) #line
#define CHECK_TEXT(line) CHECK_TEXT_(line)
#define CHECK_SITE(text) __FILE__ ":" CHECK_TEXT(__LINE__) ": " text

#define CHECK(condition) check_true(condition, CHECK_SITE(#condition))
#define EQUAL(got, wanted) check_equal((intmax_t)(got), (intmax_t)(wanted), CHECK_SITE(#got))
#define SAME_BYTES(got, wanted, size) check_bytes(got, wanted, size, CHECK_SITE(#got))
#define SAME_TEXT(got, wanted) check_text(got, wanted, CHECK_SITE(#got))
#define SUCCEEDS(call) check_result(call, CTI_SUCCESS, CHECK_SITE(#call))
#define FAILS(code, call) check_result(call, code, CHECK_SITE(#call))

/* The call gives CTI_ERR_ARGUMENT, with a text that names it. */
#define REFUSED(call) check_refused(call, #call, CHECK_SITE(#call))

/* A status of a message that arrived whole. */
#define STATUS_IS(status, peer, tag, size) check_status(status, peer, tag, size, CHECK_SITE(#status))

bool check_true(bool holds, const char *site);
bool check_equal(intmax_t got, intmax_t wanted, const char *site);
bool check_bytes(const void *got, const void *wanted, size_t size, const char *site);
bool check_text(const char *got, const char *wanted, const char *site);
bool check_result(int got, int wanted, const char *site);
bool check_refused(int got, const char *call, const char *site);
bool check_status(const CTI_Status *status, int peer, int tag, size_t size, const char *site);

/* Around one case on one thread. check_end is true if every check held. */
void check_begin(const char *name, int rank);
bool check_end(void);

/* Starts a step of a case: failures carry this text from now on, and earlier steps' scratch memory is freed. */
void step(const char *format, ...) CTI_PRINTF(1);

/* Uninitialised memory that lasts for this step. With none to be had, the program ends. */
void *scratch(size_t size) __attribute__((returns_nonnull));

#endif
