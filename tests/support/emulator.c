/* Criterion runs each test by executing its own program again, which the kernel cannot do for another architecture.
 * In a cross build this puts the emulator in front. */
#include "tests/support/text.h"

#include <unistd.h>

#ifdef EMULATOR
int execve(const char *path, char *const argv[], char *const envp[])
{
    return execvpe(EMULATOR, (char *const *)list_join(LIST(EMULATOR, path), (const char *const *)argv + 1), envp);
}
#endif
