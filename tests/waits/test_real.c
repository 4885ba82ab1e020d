/* Public traces against Scalasca's results, and real runs whose clocks disagree. */
#include "tests/waits/traces.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>

static const char *const *expected_files(const char *name)
{
    const char *const *paths = paths_matching(text_format("%s/*/otf2/*/%s", shared_path("data"), name));
    cr_assert_not_null(paths[0]);
    return paths;
}

Test(real, waits_match_to_the_tick_and_their_causes_add_up)
{
    for (const char *const *path = expected_files("expected-waits.csv"); *path; path++) {
        const char *folder = dirname(text_format("%s", *path));
        const char *expected = file_read(*path, NULL);
        assert_same_text(WAITS(folder, "-j3"), wait_lines(expected));
        cr_assert_eq(total_time(CSV("waits", "--causes", folder)), total_time(expected), "%s", folder);
    }
}

Test(real, paths_match_to_the_tick_and_add_up)
{
    for (const char *const *path = expected_files("expected-path.csv"); *path; path++) {
        const char *folder = dirname(text_format("%s", *path));
        assert_same_text(PATH("-j3", "--exclude=^\\(outside regions\\)$", folder), time_lines(file_read(*path, NULL)));
        cr_assert_eq(total_time(CSV("path", folder)), json_count(JSON("path", folder), "span"));
    }
}

Test(real, a_moving_hot_spot_is_nearly_all_waiting)
{
    const char *folder = shared_path("data/eztrace/moving-hot-spot");
    const sheet profile = sheet_parse(CSV("profile", "--include=MPI_Allreduce", folder));
    const double in_allreduce = strtod(sheet_at(profile, 0, "exclusive"), NULL);
    yajl_val result = JSON("waits", folder);
    cr_assert_geq((double)json_count(result, "time"), 0.97 * in_allreduce);
    cr_assert_eq(json_count(result, "violations"), 0);
    assert_contains(json_text_at(result, "findings/0/text"), "moves");
}

Test(real, the_duration_is_that_of_info)
{
    for (const char *const *name =
             LIST("eztrace/balanced", "public/otf2/casita-cuda-simple", "public/otf2/pipit-pingpong");
         *name; name++) {
        const char *folder = shared_path(text_format("data/%s", *name));
        cr_assert_eq(json_count(JSON("waits", folder), "duration"), json_count(JSON("info", folder), "duration"), "%s",
                     *name);
    }
}

Test(real, a_finding_names_both_calls_in_which_a_delay_is_felt)
{
    assert_contains(json_text_at(JSON("waits", shared_path("data/public/otf2/casita-late-sender")), "findings/0/text"),
                    "wait in MPI_Recv (late sender) and MPI_Barrier (wait at barrier) for rank 0");
}

Test(real, a_balanced_run_has_no_finding)
{
    cr_assert_eq(json_count(JSON("waits", shared_path("data/eztrace/balanced")), "findings"), 0);
}
