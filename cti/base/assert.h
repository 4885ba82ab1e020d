/* Checks of the library's own invariants, never of input. They follow Meson's b_ndebug, which test builds turn off. */
#ifndef CTI_BASE_ASSERT_H
#define CTI_BASE_ASSERT_H

#include <assert.h>

#ifdef NDEBUG /* the condition is still compiled, so that it stays valid and its variables count as used */
#define CTI_ASSERT(condition) ((void)(0 && (condition)))
#else
#define CTI_ASSERT(condition) assert(condition)
#endif

#endif
