/* The analysis "messages": each message with both its ends. */
#include "analysis/waits/tables/notes.h"

typedef struct {
    const Run *run;
    CTI_Table table;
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
    source_of(run)->wanted.on_messages = add_messages;
    source_of(run)->wanted.arg = messages;
    if (run->rank == 0)
        messages->table = RUN_TABLE(run, "messages", LOCATION("sender"), TIME("send_time"), LOCATION("receiver"),
                                    TIME("receive_time"), BYTES("bytes"), INDEX("tag"));
    return source_require_trace(run, "matching messages");
}

static int publish(Run *run, void *state)
{
    (void)state;
    add_wait_notes(run);
    return CTI_SUCCESS;
}

MODULE(messages_module, "messages", .state_size = sizeof(Messages), .needs = {&clocks_module}, .begin = begin,
       .publish = publish);
