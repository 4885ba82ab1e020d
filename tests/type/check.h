/* Comparing a type with its map. Each check fails the test, and shows the type. */
#ifndef TESTS_TYPE_CHECK_H
#define TESTS_TYPE_CHECK_H

#include "tests/support/support.h"
#include "tests/type/model.h"

/* Calls body once for each set of kernels that this machine runs. Types that it makes use those kernels. */
void on_every_path(void (*body)(void));

void assert_success(int status);

/* Also checks that the latest error's text holds `cause`. */
void assert_failure(int status, int expected, const char *cause);

void check_bounds(CTI_Type type, type_bounds expected);

/* Packs and unpacks count items, whole and in random fragments in random order, in each of the engine's modes. Every
 * buffer touches a guard page, and every gap is poisoned. */
void check_transfers(rng *random, CTI_Type type, const type_map *map, size_t count);

#endif
