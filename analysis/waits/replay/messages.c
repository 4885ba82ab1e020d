/* Matching the n-th send of each channel with its n-th receive. */
#include "analysis/waits/replay/calls.h"

#include "analysis/pass/module.h"
#include "cti/collective.h"
#include "cti/reduce.h"

#include <stdlib.h>

/* A channel is in the map while ends of one side queue in it. Its value is word_of(whether they are sends, the last of
 * them), and the last is linked to the first. */

static int answer_send(Replay *replay, const End *send, const Arrival *posted)
{
    if (!send->handle) return CTI_SUCCESS;
    const int owner = owner_of_location(replay->processes, send->location);
    if (owner == replay->run->rank) return request_answer(replay, send->handle, posted);
    return mail_send(replay, owner, (Mail){MAIL_POSTED, .posted = {send->handle, *posted}});
}

static int keep_message(Replay *replay, const Channel *channel, const End *send, const End *receive)
{
    if (!send->is_selected || !receive->is_selected) return CTI_SUCCESS;
    return CTI_ARRAY_PUSH(&replay->messages, (Message){send->time, receive->time, send->bytes, send->location,
                                                       receive->location, channel->tag});
}

static int match(Replay *replay, const Channel *channel, const End *send, const End *receive)
{
    replay->results->counts.messages++;
    replay->results->counts.violations += receive->time < send->time;
    if (replay->watches_clocks)
        CTI_TRY(clocks_note_order(&replay->trace->clocks, FROM_MESSAGES, channel->sender, send->time, channel->receiver,
                                  receive->time));
    if (wants_messages(replay->wanted)) CTI_TRY(keep_message(replay, channel, send, receive));
    if (receive->handle) CTI_TRY(call_answer(replay, receive->handle, &send->start));
    return answer_send(replay, send, &receive->start);
}

static int leave_unmatched(Replay *replay, const End *end, bool is_send)
{
    Counts *counts = &replay->results->counts;
    ++*(is_send ? &counts->unmatched_sends : &counts->unmatched_receives);
    if (is_send) return answer_send(replay, end, &(Arrival){0});
    return end->handle ? call_answer(replay, end->handle, NULL) : CTI_SUCCESS;
}

/* If sends are missing from the trace, receives have been paired with later ones, which says nothing of the clocks. */
static int note_missing_send(Replay *replay, uint32_t sender, uint32_t receiver)
{
    if (!replay->watches_clocks || sender == NO_PROCESS) return CTI_SUCCESS;
    return clocks_distrust_messages(&replay->trace->clocks, sender, receiver);
}

static int enqueue(Replay *replay, const Channel *channel, KeySlot *slot, const End *end, bool is_send)
{
    const uint32_t partner = is_send ? channel->receiver : channel->sender;
    if (CTI_UNLIKELY(partner == NO_PROCESS || replay->ended[partner] || (is_send && replay->never_receives[partner]))) {
        if (!is_send) CTI_TRY(note_missing_send(replay, channel->sender, channel->receiver));
        return leave_unmatched(replay, end, is_send);
    }
    const uint32_t last = (uint32_t)slot->value;
    const uint32_t added = POOL_TAKE(&replay->ends);
    if (!added) return CTI_ERR_MEMORY;
    QueuedEnd *ends = replay->ends.items;
    ends[added] = (QueuedEnd){last ? ends[last].next : added, replay->round, .end = *end};
    if (last) ends[last].next = added;
    keymap_set(&replay->channels, slot, word_of(is_send, added));
    return CTI_SUCCESS;
}

int message_add_end(Replay *replay, const Channel *channel, const End *end, bool is_send)
{
    const Key key = {word_of(channel->communicator, channel->tag), word_of(channel->sender, channel->receiver)};
    KeySlot *slot = keymap_slot(&replay->channels, key);
    if (!slot) return CTI_ERR_MEMORY;
    if (!slot->value || high_half(slot->value) == is_send) return enqueue(replay, channel, slot, end, is_send);

    QueuedEnd *last = &replay->ends.items[(uint32_t)slot->value];
    QueuedEnd *first = &replay->ends.items[last->next];
    first->round = replay->round;
    if (CTI_LIKELY(!first->is_abandoned) || --first->end.bytes == 0) {
        POOL_RELEASE(&replay->ends, last->next);
        last->next = first->next;
        if (first == last) keymap_clear(&replay->channels, slot);
    }
    if (CTI_UNLIKELY(first->is_abandoned)) return leave_unmatched(replay, end, is_send);
    return match(replay, channel, is_send ? end : &first->end, is_send ? &first->end : end);
}

/* The old ends become one that only counts them, so that later ones still find their own partners. If that count
 * itself stays unused for as long, it goes too. */
static int abandon_ends(KeySlot *slot, void *arg)
{
    Replay *replay = arg;
    QueuedEnd *ends = replay->ends.items;
    const bool is_send = high_half(slot->value);
    const uint32_t last = (uint32_t)slot->value;
    uint32_t first = ends[last].next;
    if (replay->is_over && !is_send)
        CTI_TRY(note_missing_send(replay, high_half(slot->key.second), (uint32_t)slot->key.second));

    if (first == last && ends[first].is_abandoned && ends[first].round < replay->abandon_before) {
        POOL_RELEASE(&replay->ends, first);
        slot->value = 0;
        return CTI_SUCCESS;
    }
    uint64_t abandoned = ends[first].is_abandoned ? ends[first].end.bytes : 0;
    while (!abandoned || first != last) {
        const uint32_t next = abandoned ? ends[first].next : first;
        if (ends[next].round >= replay->abandon_before) break;
        CTI_TRY(leave_unmatched(replay, &ends[next].end, is_send));
        replay->results->counts.abandoned += !replay->is_over;
        if (abandoned) POOL_RELEASE(&replay->ends, first);
        first = next;
        ends[first] = (QueuedEnd){ends[first].next, replay->round, .end.bytes = ++abandoned, .is_abandoned = true};
    }
    ends[last].next = first;
    return CTI_SUCCESS;
}

int messages_abandon(Replay *replay)
{
    return keymap_update(&replay->channels, abandon_ends, replay);
}

static int seek_receive(const Replay *replay, const OwnProcess *process, bool *found)
{
    for (size_t i = 0; i < process->thread_count && !*found; i++) {
        CTI_Location_reader source = NULL;
        const CTI_Batch *batch = NULL;
        CTI_TRY(CTI_Location_reader_open(replay->run->reader, process->threads[i].location,
                                         CTI_READ_RECEIVES | CTI_READ_WHOLE | CTI_READ_NO_FAULTS, &source));
        const int result = CTI_Location_reader_next(source, &batch);
        *found = result == CTI_SUCCESS && batch->count > 0;
        (void)CTI_Location_reader_close(&source);
        CTI_TRY(result);
    }
    return CTI_SUCCESS;
}

static int drop_unreceived_sends(KeySlot *slot, void *arg)
{
    Replay *replay = arg;
    const uint32_t receiver = (uint32_t)slot->key.second;
    if (!replay->never_receives[receiver]) return CTI_SUCCESS;
    const uint32_t last = (uint32_t)slot->value;
    slot->value = 0;
    uint32_t at = last;
    do {
        at = replay->ends.items[at].next;
        POOL_RELEASE(&replay->ends, at);
        if (!replay->ends.items[at].is_abandoned) CTI_TRY(leave_unmatched(replay, &replay->ends.items[at].end, true));
    } while (at != last);
    return CTI_SUCCESS;
}

int messages_seek_receives(Replay *replay)
{
    CTI_Group group = replay->run->group;
    uint8_t *never = replay->never_receives;
    int result = CTI_SUCCESS;
    replay->has_sought_receives = true;
    for (size_t i = 0; i < replay->own.count && result == CTI_SUCCESS; i++) {
        bool found = false;
        result = seek_receive(replay, &replay->own.items[i], &found);
        never[replay->processes->first_own + i] = !found;
    }
    CTI_TRY(CTI_Agree(group, result));
    CTI_TRY(CTI_Allreduce(group, never, never, replay->processes->list.count, CTI_UINT8, CTI_MAX));
    return keymap_update(&replay->channels, drop_unreceived_sends, replay);
}

static int compare_messages(const void *left, const void *right)
{
    const Message *a = left;
    const Message *b = right;
    if (a->send_time != b->send_time) return ORDER(a->send_time, b->send_time);
    if (a->sender != b->sender) return ORDER(a->sender, b->sender);
    if (a->receiver != b->receiver) return ORDER(a->receiver, b->receiver);
    if (a->receive_time != b->receive_time) return ORDER(a->receive_time, b->receive_time);
    return a->tag != b->tag ? ORDER(a->tag, b->tag) : ORDER(a->bytes, b->bytes);
}

/* On rank 0. */
static int take_round(Trace *trace, const Wanted *wanted, Message messages[], size_t count)
{
    const size_t taken =
        wanted->on_messages ? count : cti_size_min(count, wanted->first_messages - trace->messages.count);
    if (taken) qsort(messages, count, sizeof(Message), compare_messages);
    if (wanted->on_messages) return wanted->on_messages(messages, count, wanted->arg);
    for (size_t i = 0; i < taken; i++) CTI_TRY(CTI_ARRAY_PUSH(&trace->messages, messages[i]));
    trace->later_messages += count - taken;
    return CTI_SUCCESS;
}

int messages_deliver(Replay *replay)
{
    void *all = NULL;
    size_t size = 0;
    int result = CTI_Gatherv_alloc(replay->run->group, replay->messages.items, replay->messages.count * sizeof(Message),
                                   0, &all, &size);
    replay->messages.count = 0;
    if (result == CTI_SUCCESS && size) result = take_round(replay->trace, replay->wanted, all, size / sizeof(Message));
    free(all);
    return CTI_Agree(replay->run->group, result);
}
