/* Matching the n-th collective of a communicator, or the n-th barrier of a team, on all its members. */
#include "analysis/waits/replay/calls.h"

/* An instance starts with room for at most this many members, in case the others never come. */
enum { FIRST_ROOM = 64 };

/* What the rules need to know of an instance. A member is NULL if there is no such one. */
typedef struct {
    const Member *latest, *latest_sender, *root, *lowest;
    uint64_t earliest_end;
    bool moves_bytes, is_mismatched;
} Survey;

static uint32_t process_of(const Replay *replay, const Member *member)
{
    return replay->processes->by_location[member->begin.location];
}

static inline void keep_later(const Replay *replay, const Member **latest, const Member *member)
{
    if (!*latest || arrives_later(member->begin, (*latest)->begin, replay->processes->by_location)) *latest = member;
}

static Survey survey_of(const Replay *replay, const Member members[], size_t count)
{
    const Member *some = members;
    Survey survey = {.lowest = some, .earliest_end = UINT64_MAX};
    for (const Member *member = members; member < members + count; member++) {
        keep_later(replay, &survey.latest, member);
        if (member->sends) keep_later(replay, &survey.latest_sender, member);
        if (member->root == process_of(replay, member)) survey.root = member;
        if (member->begin.location < survey.lowest->begin.location) survey.lowest = member;
        survey.earliest_end = earlier_of(survey.earliest_end, member->end);
        survey.moves_bytes |= member->sends || member->receives;
        survey.is_mismatched |= member->operation != some->operation || member->root != some->root;
    }
    return survey;
}

/* Whom the member had to wait for, or NULL. */
static const Member *awaited_by(const Member *member, const Survey *survey)
{
    switch (member->pattern) {
    case WAIT_AT_BARRIER:
    case WAIT_AT_OMP_BARRIER: return survey->latest;
    case WAIT_AT_NXN:
        if (survey->moves_bytes && survey->earliest_end > survey->latest->begin.time) return survey->latest;
        return member->receives ? survey->latest_sender : NULL;
    case LATE_BROADCAST: return member->receives && survey->root && survey->root->sends ? survey->root : NULL;
    case EARLY_REDUCE: return member == survey->root && member->receives ? survey->latest_sender : NULL;
    default: return NULL;
    }
}

/* Whether it can neither end before all others begin, nor they before it does. */
static bool synchronises(const Member *member)
{
    return member->pattern == WAIT_AT_BARRIER || (member->pattern == WAIT_AT_NXN && member->sends && member->receives);
}

static int watch_clocks(Replay *replay, const Member *member, const Member *awaited, const Member *lowest)
{
    Clocks *clocks = &replay->trace->clocks;
    const uint32_t process = process_of(replay, member);
    if (synchronises(member) && synchronises(lowest))
        CTI_TRY(clocks_note_meeting(clocks, process_of(replay, lowest), (Span){lowest->begin.time, lowest->end},
                                    process, (Span){member->begin.time, member->end}));
    /* Keeping every order that holds could take memory for all pairs of processes. */
    if (!awaited || member->end >= awaited->begin.time) return CTI_SUCCESS;
    return clocks_note_order(clocks, FROM_COLLECTIVES, process_of(replay, awaited), awaited->begin.time, process,
                             member->end);
}

static int charge(Replay *replay, const Member *member, const Survey *survey)
{
    const Member *awaited = awaited_by(member, survey);
    if (replay->watches_clocks) CTI_TRY(watch_clocks(replay, member, awaited, survey->lowest));
    if (!awaited) return CTI_SUCCESS;
    replay->results->counts.violations += member->end < awaited->begin.time && member->pattern != WAIT_AT_OMP_BARRIER;

    Arrival late = awaited->begin;
    late.time = earlier_of(late.time, member->end);
    if (late.time <= member->idle_from) return CTI_SUCCESS;
    const Wait wait = {member->idle_from, member->begin.location, member->begin.entry, late,
                       member->path,      member->pattern};
    const int owner = owner_of_location(replay->processes, wait.location);
    return owner == replay->run->rank ? wait_record(replay, &wait)
                                      : mail_send(replay, owner, (Mail){MAIL_WAIT, .wait = wait});
}

/* If members are missing, the waits among the others are still a lower bound. */
static int settle(Replay *replay, uint32_t communicator, uint32_t index)
{
    const Communicator *about = NULL;
    CTI_TRY(communicator_get(replay->processes, communicator, &about));
    Instance *instance = &replay->instances.items[index];
    const Survey survey = survey_of(replay, instance->members.items, instance->members.count);
    replay->results->counts.incomplete_collectives += instance->members.count < about->size;
    replay->results->counts.mismatched_collectives += survey.is_mismatched;
    for (size_t i = 0; i < instance->members.count && !survey.is_mismatched; i++)
        CTI_TRY(charge(replay, &instance->members.items[i], &survey));
    replay->member_room -= instance->members.capacity;
    free(instance->members.items);
    *instance = (Instance){0};
    POOL_RELEASE(&replay->instances, index);
    return CTI_SUCCESS;
}

/* A process that had ended before an instance began will not come to it. */
static int count_expected(Replay *replay, uint32_t index, uint32_t *expected)
{
    const Communicator *communicator = NULL;
    CTI_TRY(communicator_get(replay->processes, index, &communicator));
    *expected = (uint32_t)communicator->members.count;
    if (!replay->ended_count || communicator->is_team) return CTI_SUCCESS;
    CTI_TRY(CTI_ARRAY_RESERVE(&replay->absences, (size_t)index + 1));
    Absence *absence = &replay->absences.items[index];
    if (absence->ended_count != replay->ended_count) {
        *absence = (Absence){.ended_count = replay->ended_count};
        for (size_t i = 0; i < communicator->members.count; i++)
            absence->members += replay->ended[communicator->members.items[i]];
    }
    *expected -= absence->members;
    return CTI_SUCCESS;
}

static int make_room(Replay *replay, Instance *instance)
{
    replay->member_room -= instance->members.capacity;
    CTI_TRY(CTI_ARRAY_RESERVE(&instance->members,
                              cti_size_max(instance->members.count + 1, cti_size_min(instance->expected, FIRST_ROOM))));
    replay->member_room += instance->members.capacity;
    return CTI_SUCCESS;
}

int collective_add_member(Replay *replay, uint32_t communicator, uint32_t number, const Member *member)
{
    KeySlot *slot = keymap_slot(&replay->instance_by_number, (Key){communicator, number});
    if (!slot) return CTI_ERR_MEMORY;
    const uint32_t index = slot->value ? (uint32_t)slot->value : POOL_TAKE(&replay->instances);
    if (!index) return CTI_ERR_MEMORY;
    Instance *instance = &replay->instances.items[index];
    if (!slot->value) {
        keymap_set(&replay->instance_by_number, slot, index);
        CTI_TRY(count_expected(replay, communicator, &instance->expected));
    }
    if (instance->members.count == instance->members.capacity) CTI_TRY(make_room(replay, instance));
    instance->members.items[instance->members.count++] = *member;
    instance->round = replay->round;
    if (instance->members.count < instance->expected) return CTI_SUCCESS;
    keymap_clear(&replay->instance_by_number, slot);
    return settle(replay, communicator, index);
}

int collective_join(Replay *replay, uint32_t communicator, const Member *member)
{
    const Communicator *members = NULL;
    CTI_TRY(communicator_get(replay->processes, communicator, &members));
    if (members->size == 1) return CTI_SUCCESS;
    const uint32_t caller = members->is_team ? member->begin.location : process_of(replay, member);
    KeySlot *count = keymap_slot(&replay->collective_counts, (Key){communicator, caller});
    if (!count) return CTI_ERR_MEMORY;
    if (!count->value && !(members->size && communicator_holds(replay->processes, members, member->begin.location))) {
        replay->results->counts.skipped_collectives++;
        return CTI_SUCCESS;
    }
    keymap_set(&replay->collective_counts, count, count->value + 1);
    const uint32_t number = (uint32_t)count->value;
    const int matcher =
        members->is_team ? replay->run->rank : (int)((communicator + number) % (uint32_t)replay->run->ranks);
    if (matcher == replay->run->rank) return collective_add_member(replay, communicator, number, member);
    return mail_send(replay, matcher, (Mail){MAIL_MEMBER, .collective = {communicator, number, *member}});
}

static int abandon_instance(KeySlot *slot, void *arg)
{
    Replay *replay = arg;
    const uint32_t index = (uint32_t)slot->value;
    if (replay->instances.items[index].round >= replay->abandon_before) return CTI_SUCCESS;
    replay->results->counts.abandoned += !replay->is_over;
    slot->value = 0;
    return settle(replay, (uint32_t)slot->key.first, index);
}

int collectives_abandon(Replay *replay)
{
    return keymap_update(&replay->instance_by_number, abandon_instance, replay);
}
