#include "tests/command/command.h"

#include <stdio.h>
#include <string.h>

const char *cti_path(void)
{
    return build_path("tools/cti");
}

run_result cti_with(const char *const arguments[], const char *const env[])
{
    return run_with(list_join(LIST(cti_path()), arguments),
                    (run_options){.env = list_join(LIST("LC_ALL=C", "COLUMNS", "CTI_BACKEND"), env)});
}

void assert_refused(run_result result, int status, const char *part)
{
    assert_status(result, status);
    assert_same_text(result.out, "");
    assert_contains(result.err, part);
    cr_assert_eq(text_count(result.err, "cti: "), 1, "%s:\n%s", result.command, result.err);
}

run_result shell(const char *line, const char *argument)
{
    return run_with(
        LIST("bash", "-c", line, "bash", argument),
        (run_options){.env = LIST(text_format("CTI=%s", cti_path()), "LC_ALL=C"), .folder = scratch_path(".")});
}

const char *tau_profiles(const char *const rows[])
{
    return tau_threads(1, rows);
}

const char *tau_threads(size_t threads_per_node, const char *const rows[])
{
    const char *folder = scratch_folder();
    for (size_t i = 0; rows[i]; i++) {
        const char *ending = strstr(rows[i], "0 aggregates\n");
        const size_t count = text_count(rows[i], "\n") - (ending ? text_count(ending, "\n") : 0);
        file_write_text(
            text_format("%s/profile.%zu.0.%zu", folder, i / threads_per_node, i % threads_per_node),
            text_format("%zu templated_functions_MULTI_TIME\n# Name Calls Subrs Excl Incl ProfileCalls\n%s%s", count,
                        rows[i], ending ? "" : "0 aggregates\n"));
    }
    return folder;
}

const char *small_trace(void)
{
    const char *folder = generated((trace_shape){.locations = 2, .events = 100});
    const char *events =
        scripted(LIST("+0@0 +1@10 >1/0@15 -1@30 -0@100", "+0@0 +1@10 +2@20 -2@40 -1@70 +2@80 -2@90 -0@100"));
    for (int location = 0; location < 2; location++)
        cr_assert_eq(rename(text_format("%s/traces/%d.evt", events, location),
                            text_format("%s/traces/%d.evt", folder, location)),
                     0);
    return folder;
}
