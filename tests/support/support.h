/* What the Criterion tests share. A helper that cannot do its job fails the test.
 * Each test is a process of its own, and every string that a helper returns lasts until that process ends. */
#ifndef TESTS_SUPPORT_SUPPORT_H
#define TESTS_SUPPORT_SUPPORT_H

#include "tests/support/files.h"
#include "tests/support/launch.h"
#include "tests/support/random.h"
#include "tests/support/run.h"
#include "tests/support/skip.h"
#include "tests/support/text.h"

#include <criterion/criterion.h>

#endif
