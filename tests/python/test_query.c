/* cti/query.h and cti/stream.h from C, where the sanitizers see them. The Python tests check their values. */
#include "tests/otf2/generate.h"
#include "tests/support/support.h"
#include "tests/timeline/sampled.h"

#include <cti.h>
#include <cti/interrupt.h>
#include <cti/query.h>
#include <cti/stream.h>
#include <pthread.h>

#define OK(call) cr_assert_eq(call, CTI_SUCCESS, "%s", CTI_Error_message())

typedef struct {
    struct ArrowSchema schema;
    struct ArrowArray array;
} arrow_table;

static const char *trace_of(uint64_t events)
{
    const char *folder = scratch_folder();
    generate_trace(folder, &(trace_shape){.locations = 3, .events = events, .irregular = true});
    return folder;
}

/* Releases it, and gives the number of its rows. */
static int64_t release(arrow_table *table)
{
    const int64_t rows = table->array.length;
    table->schema.release(&table->schema);
    table->array.release(&table->array);
    cr_assert(!table->schema.release && !table->array.release);
    return rows;
}

static int64_t count_rows(const char *verb, const char *input, const CTI_Attribute options[], size_t count)
{
    CTI_Query query = NULL;
    arrow_table table;
    OK(CTI_Query_run(verb, LIST(input), options, count, &query));
    OK(CTI_Query_table(query, 0, &table.schema, &table.array));
    cr_assert_eq(CTI_Query_table(query, 99, &table.schema, &table.array), CTI_ERR_ARGUMENT);
    OK(CTI_Query_free(&query));
    return release(&table);
}

Test(query, options_last_for_one_query)
{
    const char *trace = trace_of(300);
    const int64_t regions = count_rows("profile", trace, NULL, 0);
    const CTI_Attribute options[] = {{"per-location", "true"}, {"include", "f"}, {"kind", "cpu"}, {"top", "2"}};
    cr_assert_eq(count_rows("profile", trace, options, 4), 6);
    CTI_Query query = NULL;
    const CTI_Attribute refused[] = {{"per-location", "true"}, {"format", "json"}};
    cr_assert_eq(CTI_Query_run("profile", LIST(trace), refused, 2, &query), CTI_ERR_ARGUMENT);
    cr_assert_eq(CTI_Query_run("monitor", LIST(trace), NULL, 0, &query), CTI_ERR_ARGUMENT);
    cr_assert_eq(count_rows("profile", trace, NULL, 0), regions);
}

static void *count_top_rows(void *arg)
{
    const char *const *trace_and_top = arg;
    const CTI_Attribute top = {"top", trace_and_top[1]};
    for (int i = 0; i < 3; i++) cr_assert_eq(count_rows("profile", trace_and_top[0], &top, 1), *top.value - '0');
    return NULL;
}

Test(query, threads_keep_their_options_apart)
{
    const char *trace = trace_of(300);
    const char *one[] = {trace, "1"};
    const char *two[] = {trace, "2"};
    pthread_t other;
    cr_assert_eq(pthread_create(&other, NULL, count_top_rows, (void *)one), 0);
    count_top_rows((void *)two);
    cr_assert_eq(pthread_join(other, NULL), 0);
}

Test(query, a_report_is_the_output)
{
    CTI_Query query = NULL;
    OK(CTI_Query_run("report", LIST(trace_of(300)), NULL, 0, &query));
    cr_assert_eq(CTI_Query_outcome(query)->table_count, 0);
    assert_contains(CTI_Query_outcome(query)->output, "</html>");
    OK(CTI_Query_free(&query));
}

static int64_t count_streamed(const char *table, const char *input, const char *jobs, size_t rows)
{
    CTI_Stream stream = NULL;
    OK(CTI_Stream_open(table, input, &(CTI_Attribute){"jobs", jobs}, 1, &stream));
    int64_t total = 0;
    for (int64_t taken = 1; taken; total += taken) {
        arrow_table batch;
        OK(CTI_Stream_next(stream, rows, &batch.schema, &batch.array));
        taken = release(&batch);
    }
    cr_assert_not(CTI_Stream_is_partial(stream));
    OK(CTI_Stream_close(&stream));
    return total;
}

Test(stream, any_threads_and_batches_give_all_rows)
{
    const char *trace = trace_of(20000);
    for (const char *const *table = LIST("events", "calls"); *table; table++) {
        const int64_t rows = count_streamed(*table, trace, "1", SIZE_MAX);
        cr_assert_gt(rows, 10000);
        cr_assert_eq(count_streamed(*table, trace, "2", 999), rows);
        cr_assert_eq(count_streamed(*table, trace, "5", 16384), rows);
    }
}

Test(stream, a_counter_that_is_sampled_for_several_things_has_a_name_for_each)
{
    enum { COUNTER = 7, VALUE };
    CTI_Stream stream = NULL;
    arrow_table batch;
    OK(CTI_Stream_open("events", sampled_trace(), &(CTI_Attribute){"records", "counter"}, 1, &stream));
    OK(CTI_Stream_next(stream, SIZE_MAX, &batch.schema, &batch.array));
    OK(CTI_Stream_close(&stream));
    const struct ArrowArray *counters = batch.array.children[COUNTER];
    const char *names = "heappowertemperaturetemperature (instance 3)temperature (instance 4)";
    const int32_t codes[] = {0, 0, 1, 1, 3, 4, 1};
    const double values[] = {3072, 5120, 10.5, 20, -5, 7, 29.5};
    cr_assert_eq(batch.array.length, 7);
    cr_assert_arr_eq(counters->dictionary->buffers[2], names, strlen(names));
    cr_assert_arr_eq(counters->buffers[1], codes, sizeof codes);
    cr_assert_arr_eq(batch.array.children[VALUE]->buffers[1], values, sizeof values);
    release(&batch);
}

Test(stream, a_column_outlives_its_batch_and_its_stream)
{
    CTI_Stream stream = NULL;
    arrow_table batch;
    OK(CTI_Stream_open("events", trace_of(150000), NULL, 0, &stream));
    OK(CTI_Stream_next(stream, 10, &batch.schema, &batch.array));
    OK(CTI_Stream_close(&stream));
    cr_assert_str_eq(batch.schema.children[2]->name, "kind");
    struct ArrowArray kinds = *batch.array.children[2];
    batch.array.children[2]->release = NULL;
    cr_assert_eq(release(&batch), 10);
    cr_assert_arr_eq(kinds.dictionary->buffers[2], "enterleave", 10);
    kinds.release(&kinds);
}

static bool always(void *arg)
{
    (void)arg;
    return true;
}

Test(stream, an_interrupt_ends_it_and_any_read)
{
    const char *trace = trace_of(300);
    CTI_Stream stream = NULL;
    CTI_Reader reader = CTI_READER_NULL;
    arrow_table batch;
    OK(CTI_Init(NULL, NULL));
    OK(CTI_Reader_open(CTI_GROUP_WORLD, trace, CTI_DECODER_AUTO, &reader));
    OK(CTI_Stream_open("calls", trace, NULL, 0, &stream));
    CTI_Interrupt_set(always, NULL);
    cr_assert_eq(CTI_Reader_read(reader, 0, CTI_READ_PROFILE, NULL, NULL, NULL), CTI_ERR_STATE);
    cr_assert_eq(CTI_Stream_next(stream, 10, &batch.schema, &batch.array), CTI_ERR_STATE);
    CTI_Interrupt_set(NULL, NULL);
    OK(CTI_Reader_read(reader, 0, CTI_READ_PROFILE, NULL, NULL, NULL));
    cr_assert_eq(CTI_Stream_next(stream, 10, &batch.schema, &batch.array), CTI_ERR_STATE);
    OK(CTI_Stream_close(&stream));
    OK(CTI_Reader_close(&reader));
    OK(CTI_Finalize());
}
