/* Skipping a test. `./dev test` installs all that the tests need, so under it cr_skip_test fails the test. */
#ifndef TESTS_SUPPORT_SKIP_H
#define TESTS_SUPPORT_SKIP_H

#include <criterion/criterion.h>

#define BEYOND_INSTALLATION "not on this machine: "

/* For what no installation provides, such as a privilege, a kind of processor or the shared data. */
#define skip_on_this_machine(...) cr_skip_test(BEYOND_INSTALLATION __VA_ARGS__)

#endif
