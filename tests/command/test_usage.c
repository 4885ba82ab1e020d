/* The command line, and what is made from its tables: --help, the man page and the completion. */
#include "tests/command/command.h"
#include "tools/cli/arguments.h"

#include <string.h>

Test(usage, mistakes_are_named_with_status_2)
{
    const char *path = small_trace();
    const struct {
        const char *const *arguments;
        const char *message;
    } cases[] = {
        {NULL, "expected a verb"},
        {LIST("profil", path), "unknown verb 'profil'"},
        {LIST("-j2", "profile", path), "expected a verb before '-j2'"},
        {LIST("profile"), "needs PATH"},
        {LIST("diff", path), "needs A B"},
        {LIST("profile", path, "more"), "unexpected argument 'more'"},
        {LIST("profile", "--frobnicate", path), "unknown option '--frobnicate'"},
        {LIST("profile", "-x", path), "unknown option '-x'"},
        {LIST("profile", path, "--top"), "--top needs a value"},
        {LIST("profile", "--strict=yes", path), "--strict takes no value"},
        {LIST("profile", "--format=xml", path), "one of table, csv, json"},
        {LIST("profile", "--kind=cpu,", path), "one of cpu, gpu"},
        {LIST("profile", "--top=-1", path), "whole number"},
        {LIST("profile", "--top=99999999999999999999", path), "whole number"},
        {LIST("profile", "-j0", path), "from 1 to"},
        {LIST("profile", "--include=(", path), "regular expression"},
        {LIST("profile", "--locations=3-x", path), "3-x"},
        {LIST("profile", "--from=2min", path), "expected a time"},
        {LIST("profile", "--to=nan", path), "expected a time"},
        {LIST("profile", "--from=20ns", "--to=0.01us", path), "must be later"},
        {LIST("profile", "--per-location", "--sort=imbalance", path), "--per-location"},
        {LIST("profile", "--backend=serial", "-j2", path), "one rank"},
        {LIST("report", "--weak", path), "several runs"},
        {LIST("tree", "--threshold=lots", path), "percentage"},
        {LIST("tree", "--folded", "--format=csv", path), "--folded"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(cti_with(cases[i].arguments, NULL), 2, cases[i].message);
}

Test(usage, a_backend_never_falls_back)
{
    const char *path = small_trace();
    assert_refused(CTI("profile", "--backend=carrier-pigeon", path), 1, "carrier-pigeon");
    assert_refused(cti_with(LIST("profile", path), LIST("CTI_BACKEND=carrier-pigeon")), 1, "carrier-pigeon");
    assert_same_text(OUTPUT("profile", "--backend=serial", path), OUTPUT("profile", "--backend=threads", path));
}

Test(usage, backends_says_which_is_chosen_and_why)
{
    yajl_val json = json_parse(OUTPUT("backends", "--format=json"));
    assert_same_text(json_text_at(json, "chosen"), "serial");
    assert_contains(json_text_at(json, "reason"), "launcher");
    assert_same_text(json_text_at(json, "backends/1/backend"), "threads");
    assert_same_text(json_text_at(json, "backends/1/available"), "true");
}

Test(usage, version_is_that_of_the_library)
{
    assert_same_text(OUTPUT("--version"), text_format("cti %s\n", CTI_Version()));
}

static const char *completions(const char *words)
{
    const char *line = "source $1; COMP_WORDS=(cti %s); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _cti $CTI;"
                       "echo \" ${COMPREPLY[*]} \"";
    return assert_status(shell(text_format(line, words), build_path("tools/manual/cti")), 0).out;
}

static void assert_documented(const Verb *verb, const char *page)
{
    const char *help = OUTPUT(verb->name, "--help");
    const char *offered = completions(text_format("%s --", verb->name));
    assert_contains(help, text_format("Examples:\n  cti %s", verb->name));
    assert_contains(page, text_format("cti %s [OPTIONS]", verb->name));
    const Option *options[MOST_OPTIONS];
    for (size_t i = 0, count = verb_options(verb, options); i < count; i++) {
        assert_contains(help, text_format("--%s", options[i]->name));
        assert_contains(page, text_format("--%s", options[i]->name));
        assert_contains(offered, text_format(" --%s ", options[i]->name));
    }
}

Test(usage, every_verb_and_option_is_in_the_help_the_page_and_the_completion)
{
    if (!program_installed("groff")) cr_skip_test("groff is not installed");
    const run_result page = run(LIST("groff", "-ww", "-man", "-Tascii", "-P-cbou", build_path("tools/manual/cti.1")));
    assert_same_text(assert_status(page, 0).err, "");
    const char *manual = file_read(source_path("docs/commands.md"), NULL);
    const char *help = OUTPUT("--help");
    for (const Verb *const *verb = verbs; *verb; verb++) {
        assert_contains(help, text_format("  %-10s %s", (*verb)->name, (*verb)->summary));
        assert_contains(manual, text_format("`%s`", (*verb)->name));
        assert_documented(*verb, page.out);
    }
}

/* The last line of the screen is the next prompt's. */
Test(usage, help_fits_a_screen_and_groups_the_verbs)
{
    const char *help = OUTPUT("--help");
    cr_assert_lt(text_count(help, "\n"), 24, "%s", help);
    for (const char *line = help; *line; line = strchr(line, '\n') + 1)
        cr_assert_leq(strcspn(line, "\n"), 80, "%s", line);
    assert_contains(help, "does it scale?\n  diff ");
}

Test(usage, completion_offers_verbs_and_values)
{
    assert_same_text(completions("pro"), " profile \n");
    assert_same_text(completions("profile --format ''"), " table csv json \n");
    assert_same_text(completions("tree --unit = t"), " ticks \n");
    assert_same_text(completions("comm --backend thr"), " threads \n");
    assert_same_text(completions("profile -o ''"), "  \n");
}

/* Options are checked in order, so a last --help is reached only if all before it are right. */
Test(usage, examples_are_valid_command_lines)
{
    for (const Verb *const *verb = verbs; *verb; verb++) {
        for (const Example *example = (*verb)->examples; example->arguments; example++) {
            const int length = (int)strcspn(example->arguments, (*verb)->runs_program ? "." : "|>&");
            assert_status(shell(text_format("$CTI %s %.*s --help", (*verb)->name, length, example->arguments), ""), 0);
        }
    }
}
