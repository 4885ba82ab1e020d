/* The analysis "messages": each message with both its ends. */
#include "analysis/waits/tables/notes.h"

enum { ROWS_AT_ONCE = 4096 };

typedef struct {
    const Run *run;
    CTI_Table table;
    size_t top;
} Messages;

static int add_messages(const Message messages[], size_t count, void *arg)
{
    const Messages *state = arg;
    for (const Message *message = messages; message < messages + count; message++)
        TABLE_ROW(state->table, cell_location(state->run, message->sender), cell_ticks(message->send_time),
                  cell_location(state->run, message->receiver), cell_ticks(message->receive_time),
                  cell_bytes(message->bytes), cell_integer(message->tag));
    return run_flush(state->run, state->table);
}

static int begin(Run *run, void *state)
{
    Messages *messages = state;
    messages->run = run;
    /* Those that are streamed cannot be taken back, and so cost a replay of their own. A few can wait for the end. */
    source_of(run)->wanted.first_messages = messages->top;
    source_of(run)->wanted.on_messages = messages->top ? NULL : add_messages;
    source_of(run)->wanted.arg = messages;
    if (run->rank == 0)
        messages->table = RUN_TABLE(run, "messages", LOCATION("sender"), TIME("send_time"), LOCATION("receiver"),
                                    TIME("receive_time"), BYTES("bytes"), INDEX("tag"));
    return source_require_trace(run, "matching messages");
}

static int add_first_messages(Run *run, void *state)
{
    const Messages *messages = state;
    const Trace *trace = &source_of(run)->trace;
    for (size_t i = 0; i < trace->messages.count; i += ROWS_AT_ONCE)
        CTI_TRY(add_messages(trace->messages.items + i, cti_size_min(ROWS_AT_ONCE, trace->messages.count - i), state));
    if (messages->table) messages->table->omitted_count = trace->later_messages;
    return CTI_SUCCESS;
}

static int publish(Run *run, void *state)
{
    (void)state;
    add_wait_notes(run);
    return CTI_SUCCESS;
}

static const Setting settings[] = {
    {"top", SETTING_COUNT, offsetof(Messages, top), .initial = NULL},
    {0},
};

MODULE(messages_module, "messages", .state_size = sizeof(Messages), .settings = settings, .needs = {&clocks_module},
       .begin = begin, .prepare = add_first_messages, .publish = publish);
