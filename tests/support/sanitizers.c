/* Makes Criterion and the sanitizers work together. */
#include <stdlib.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the sanitizers look for these names

/* Criterion ignores a worker's exit code once the test has passed, but not a signal. So a leak has to abort. */
const char *__asan_default_options(void)
{
    return "abort_on_error=1:allocator_may_return_null=1";
}

const char *__tsan_default_options(void)
{
    return "halt_on_error=1:abort_on_error=1:allocator_may_return_null=1";
}

// NOLINTEND(bugprone-reserved-identifier)

#ifdef THREAD_SANITIZER
/* Criterion maps its arenas at 0x200000000000 + (rand_r() << 24), which is nearly always ThreadSanitizer's own memory.
 * This keeps them in the gap below the program, from 0x550000000000 up, that ThreadSanitizer leaves to applications. */
int rand_r(unsigned *seed)
{
    return (int)(0x350000 + ++*seed % 0x4000);
}
#endif
