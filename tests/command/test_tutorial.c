/* Runs the commands of docs/tutorial.md, which must succeed and print what it shows. */
#include "tests/command/command.h"

#include <string.h>

/* A line of "..." stands for any lines. */
static bool prints_as_shown(const char *output, const char *shown)
{
    if (!*shown) return !*output;
    const size_t length = strcspn(shown, "\n") + 1;
    if (strncmp(shown, "...\n", length) != 0)
        return strncmp(output, shown, length) == 0 && prints_as_shown(output + length, shown + length);
    for (; !prints_as_shown(output, shown + length); output = strchr(output, '\n') + 1)
        if (!strchr(output, '\n')) return false;
    return true;
}

static const char *output_of(const char *line)
{
    const char *setup = text_format("export LC_ALL=C.UTF-8 COLUMNS=100 PATH=%s:%s:$PATH; ", build_path("tools"),
                                    build_path("examples"));
    const run_result result = assert_status(shell(text_format("%s%s", setup, line), ""), 0);
    assert_same_text(result.err, "");
    return result.out;
}

Test(tutorial, shown_lines_must_be_whole_and_in_order)
{
    cr_assert(prints_as_shown("a\nb\nc\n", "a\n...\nc\n") && prints_as_shown("a\nb\n", "...\nb\n...\n"));
    cr_assert(!prints_as_shown("a\nb\n", "a\n") && !prints_as_shown("ab\n", "...\nb\n"));
    cr_assert(!prints_as_shown("a\nb\n", "...\nb\na\n"));
}

Test(tutorial, prints_what_it_shows)
{
    size_t commands = 0;
    const char *rest = file_read(source_path("docs/tutorial.md"), NULL);
    for (; (rest = strstr(rest, "\n$ ")); commands++) {
        const char *line = rest + strlen("\n$ ");
        const char *end_of_line = strchr(line, '\n');
        const char *next_command = strstr(end_of_line, "\n$ ");
        rest = strstr(end_of_line, "\n```");
        if (next_command && next_command < rest) rest = next_command;

        const char *command = text_format("%.*s", (int)(end_of_line - line), line);
        const char *shown = text_format("%.*s", (int)(rest - end_of_line), end_of_line + 1);
        const char *output = output_of(command);
        cr_assert(prints_as_shown(output, shown), "%s prints\n%s\nbut the tutorial shows\n%s", command, output, shown);
    }
    cr_assert_geq(commands, 10);
}
