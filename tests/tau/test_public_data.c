/* Files that TAU itself wrote, against their known answers. */
#include "tests/tau/reading.h"

#include <libgen.h>
#include <string.h>

Test(public_data, equals_its_expected_profile)
{
    const char *const *answers = paths_matching(text_format("%s/*/tau*/*/expected-profile.csv", shared_path("data")));
    cr_assert(*answers);
    for (; *answers; answers++) {
        const char *expected = replaced(file_read(*answers, NULL), "\r\n", "\n");
        assert_whole(read_input(dirname(text_format("%s", *answers)), NULL), strchr(expected, '\n') + 1);
    }
}
