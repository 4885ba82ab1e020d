/* cti/analysis.h and cti/table.h, as a tool uses them. */
#include "tests/command/command.h"

#include <cti.h>
#include <cti/analysis.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#define OK(call) cr_assert_eq(call, CTI_SUCCESS, "%s", CTI_Error_message())
#define EVERY_ANALYSIS                                                                                            \
    "profile", "per-location", "user-events", "tree", "comm", "matrix", "hist", "heatmap", "cluster", "classify", \
        "timeline", "counters", "findings", "info", "definitions"

static CTI_Reader reader;
static CTI_Analysis analysis;

static void start(const char *input)
{
    OK(CTI_Init(NULL, NULL));
    OK(CTI_Reader_open(CTI_GROUP_WORLD, input, CTI_DECODER_AUTO, &reader));
    OK(CTI_Analysis_create(CTI_GROUP_WORLD, &reader, 1, &analysis));
}

static void stop(void)
{
    OK(CTI_Analysis_free(&analysis));
    cr_assert_null(analysis);
    OK(CTI_Analysis_free(&analysis));
    OK(CTI_Reader_close(&reader));
    OK(CTI_Finalize());
}

static void assert_error(int result, int code, const char *part)
{
    cr_assert_eq(result, code, "%s", CTI_Error_message());
    assert_contains(CTI_Error_message(), part);
}

Test(analysis, cells_have_types_text_and_numbers)
{
    start(small_trace());
    OK(CTI_Analysis_add(analysis, "profile"));
    OK(CTI_Analysis_set(analysis, "profile.top", "2"));
    cr_assert_null(CTI_Analysis_table(analysis, "profile"));
    OK(CTI_Analysis_run(analysis));
    CTI_Table table = CTI_Analysis_table(analysis, "profile");
    cr_assert(CTI_Table_row_count(table) == 2 && CTI_Table_omitted_count(table) == 1);

    const size_t exclusive = CTI_Table_find(table, "exclusive");
    const size_t slowest = CTI_Table_find(table, "max_location");
    cr_assert(CTI_Table_column(table, exclusive)->type == CTI_COLUMN_AMOUNT &&
              CTI_Table_column(table, exclusive)->ticks_per_second == 1000000000);
    const char *label = CTI_Table_text(table, 1, CTI_Table_find(table, "max_location_label"));
    cr_assert(CTI_Table_number(table, 0, exclusive) == 110 && CTI_Table_number(table, 1, slowest) == 1);
    cr_assert_eq(CTI_Table_number(table, 0, CTI_Table_find(table, "class")), CTI_CLASS_COMPUTATION);
    assert_same_text(CTI_Table_text(table, 0, slowest), "0");
    assert_same_text(label, "rank 1");

    CTI_Amount whole = {0};
    cr_assert(CTI_Table_whole(table, 1, exclusive, &whole) && whole.whole == 60);
    cr_assert(!CTI_Table_whole(table, 0, CTI_Table_find(table, "imbalance"), &whole) &&
              !CTI_Table_whole(table, 0, 0, &whole));
    cr_assert(!CTI_Table_text(table, 0, exclusive) && isnan(CTI_Table_number(table, 0, 0)));
    cr_assert(!CTI_Table_text(table, 2, 0) && isnan(CTI_Table_number(table, 0, CTI_Table_find(table, "absent"))));
    cr_assert(!CTI_Table_row_count(NULL) && !CTI_Table_column(NULL, 0) && !CTI_Table_text(NULL, 0, 0));
    stop();
}

Test(analysis, mistakes_are_errors_that_say_what_there_is)
{
    start(small_trace());
    assert_error(CTI_Analysis_add(analysis, "trees"), CTI_ERR_NOT_FOUND, "tree, comm");
    assert_error(CTI_Analysis_set(analysis, "tree.depth", "2"), CTI_ERR_NOT_FOUND, "include, exclude, unit");
    OK(CTI_Analysis_add(analysis, "tree"));
    assert_error(CTI_Analysis_set(analysis, "tree.deep", "2"), CTI_ERR_NOT_FOUND, "tree.depth");
    assert_error(CTI_Analysis_set(analysis, "tree.depth", "-1"), CTI_ERR_ARGUMENT, "whole number");
    assert_error(CTI_Analysis_set(analysis, "tree.threshold", "nan"), CTI_ERR_ARGUMENT, "a number");
    assert_error(CTI_Analysis_set(analysis, "unit", "hours"), CTI_ERR_ARGUMENT, "ticks");
    assert_error(CTI_Analysis_set(analysis, "include", "("), CTI_ERR_ARGUMENT, "regular expression");
    assert_error(CTI_Analysis_add(analysis, NULL), CTI_ERR_ARGUMENT, "null");
    assert_error(CTI_Analysis_create(CTI_GROUP_WORLD, (CTI_Reader[]){NULL}, 1, &(CTI_Analysis){0}), CTI_ERR_ARGUMENT,
                 "null");
    OK(CTI_Analysis_add(analysis, "diff"));
    assert_error(CTI_Analysis_run(analysis), CTI_ERR_ARGUMENT, "two runs");
    cr_assert_null(CTI_Analysis_table_name(analysis, 0));
    assert_error(CTI_Analysis_run(analysis), CTI_ERR_STATE, "has run");
    assert_error(CTI_Analysis_add(analysis, "comm"), CTI_ERR_STATE, "has run");

    OK(CTI_Analysis_free(&analysis));
    OK(CTI_Analysis_create(CTI_GROUP_WORLD, (CTI_Reader[]){reader, reader}, 2, &analysis));
    assert_error(CTI_Analysis_add(analysis, "tree"), CTI_ERR_ARGUMENT, "takes one run");
    stop();
}

static void write_table(FILE *out, CTI_Table table)
{
    for (size_t row = 0; row < CTI_Table_row_count(table); row++) {
        for (size_t column = 0; CTI_Table_column(table, column); column++) {
            const char *text = CTI_Table_text(table, row, column);
            fprintf(out, "%s=%s/%a ", CTI_Table_column(table, column)->name, text ? text : "",
                    CTI_Table_number(table, row, column));
        }
        fputc('\n', out);
    }
}

typedef struct {
    const char *input;
    const char *const *names;
    const char *only; /* the table to write, or NULL for all */
    bool streams;
    size_t batches, fail_at;
    FILE *out;
} job;

static int write_batch(CTI_Table rows, void *arg)
{
    job *own = arg;
    if (++own->batches == own->fail_at) return CTI_Error_set(CTI_ERR_SYSTEM, "the consumer stops");
    write_table(own->out, rows);
    return CTI_SUCCESS;
}

static int run_job(void *arg)
{
    job *own = arg;
    CTI_Reader input = NULL;
    CTI_Analysis made = NULL;
    int result = CTI_Reader_open(CTI_GROUP_WORLD, own->input, CTI_DECODER_AUTO, &input);
    if (result == CTI_SUCCESS) result = CTI_Analysis_create(CTI_GROUP_WORLD, &input, 1, &made);
    for (size_t i = 0; own->names[i] && result == CTI_SUCCESS; i++) result = CTI_Analysis_add(made, own->names[i]);
    if (result == CTI_SUCCESS && own->streams) result = CTI_Analysis_stream(made, own->only, write_batch, own);
    if (result == CTI_SUCCESS) result = CTI_Analysis_run(made);
    for (size_t i = 0; CTI_Analysis_table_name(made, i); i++)
        if (!own->only || strcmp(own->only, CTI_Analysis_table_name(made, i)) == 0)
            write_table(own->out, CTI_Analysis_table(made, CTI_Analysis_table_name(made, i)));
    (void)CTI_Analysis_free(&made);
    (void)CTI_Reader_close(&input);
    return result;
}

static const char *tables_of(job *own, int ranks, int wanted_result)
{
    const char *path = scratch_path("tables");
    own->out = fopen(path, "w");
    cr_assert_eq(CTI_Run(ranks, run_job, own), wanted_result, "%s", CTI_Error_message());
    cr_assert_eq(fclose(own->out), 0);
    return file_read(path, NULL);
}

static const char *busy_trace(void)
{
    return generated((trace_shape){.locations = 6,
                                   .events = 600,
                                   .seed = 5,
                                   .irregular = true,
                                   .every_kind = true,
                                   .with_gpus = true,
                                   .mapped = true});
}

Test(analysis, every_table_is_the_same_on_any_number_of_ranks)
{
    job all = {.input = busy_trace(), .names = LIST(EVERY_ANALYSIS)};
    const char *alone = tables_of(&all, 1, CTI_SUCCESS);
    assert_same_text(tables_of(&all, 3, CTI_SUCCESS), alone);
    assert_same_text(tables_of(&all, 7, CTI_SUCCESS), alone);
}

Test(analysis, a_table_does_not_depend_on_what_shares_its_pass)
{
    const char *input = busy_trace();
    for (const char *const *name =
             LIST("profile", "per-location", "tree", "comm", "hist", "cluster", "classify", "info");
         *name; name++) {
        const char *alone = tables_of(&(job){.input = input, .names = LIST(*name), .only = *name}, 2, CTI_SUCCESS);
        cr_assert_str_not_empty(alone, "%s", *name);
        assert_same_text(
            tables_of(&(job){.input = input, .names = LIST(EVERY_ANALYSIS), .only = *name}, 2, CTI_SUCCESS), alone);
    }
}

Test(analysis, streamed_rows_are_those_of_the_table)
{
    const char *input = busy_trace();
    for (const char *const *name = LIST("per-location", "tree"); *name; name++) {
        job streamed = {.input = input, .names = LIST(*name), .only = *name, .streams = true};
        const char *rows = tables_of(&streamed, 3, CTI_SUCCESS);
        assert_same_text(rows, tables_of(&(job){.input = input, .names = LIST(*name), .only = *name}, 1, CTI_SUCCESS));
        cr_assert_eq(streamed.batches, strcmp(*name, "tree") == 0 ? 1 : 6);
    }
}

Test(analysis, a_failed_stream_ends_the_run_on_every_rank)
{
    job stopped = {
        .input = busy_trace(), .names = LIST("per-location"), .only = "per-location", .streams = true, .fail_at = 4};
    tables_of(&stopped, 3, CTI_ERR_SYSTEM);
    cr_assert_eq(stopped.batches, 4);
    tables_of(&(job){.input = stopped.input, .names = LIST("tree"), .only = "absent", .streams = true}, 3,
              CTI_ERR_NOT_FOUND);
}

Test(analysis, the_example_prints_the_costliest_paths)
{
    const char *example = build_path("examples/analysis/costliest_paths");
    if (access(example, X_OK) != 0) cr_skip_test("the examples are not built");
    const char *folder =
        written_trace(LIST("0 cpu +a@0 +b@0 +c@0 -c@50 -b@60 +d@60 -d@90 +e@90 -e@91 +f@91 -f@99 -a@100"));
    assert_same_text(
        assert_status(run(LIST(example, folder)), 0).out,
        "    0.000100  a\n    0.000060  a > b\n    0.000050  a > b > c\n    0.000030  a > d\n    0.000008  a > f\n");
}

static int open_with(const char *key, const char *value)
{
    const CTI_Attribute options[] = {{"unit", "ns"}, {"from", "10"}, {key, value}};
    return CTI_Reader_open_with(CTI_GROUP_WORLD, small_trace(), options, 3, &reader);
}

Test(analysis, a_reader_selects_by_options_as_text)
{
    OK(CTI_Init(NULL, NULL));
    assert_error(open_with("form", "1s"), CTI_ERR_ARGUMENT, "no such option");
    assert_error(open_with("no-startup", "yes"), CTI_ERR_ARGUMENT, "one of false, true");
    assert_error(open_with("ranks", "2"), CTI_ERR_NOT_FOUND, "from 0 to 1");
    cr_assert_null(reader);

    const CTI_Location_summary *summary = NULL;
    OK(open_with("within", "f2"));
    OK(CTI_Reader_read(reader, 1, CTI_READ_PROFILE, NULL, NULL, &summary));
    cr_assert(summary->row_count == 1 && summary->duration == 30 && summary->first_time == 20);
    OK(CTI_Reader_read(reader, 1, CTI_READ_PROFILE | CTI_READ_WHOLE, NULL, NULL, &summary));
    cr_assert(summary->row_count == 3 && summary->duration == 90);
    OK(CTI_Reader_select_within(reader, "f1"));
    OK(CTI_Reader_read(reader, 1, CTI_READ_PROFILE, NULL, NULL, &summary));
    cr_assert(summary->row_count == 2 && summary->duration == 60);
    stop();
}
