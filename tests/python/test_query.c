/* cti/query.h and cti/stream.h from C, where the sanitizers see them. The Python tests check their values. */
#include "tests/otf2/generate.h"
#include "tests/support/support.h"

#include <cti.h>
#include <cti/interrupt.h>
#include <cti/query.h>
#include <cti/stream.h>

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
