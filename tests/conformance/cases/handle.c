/* Event names, and the life cycle of event handles. */
#include "../data.h"

/* Callbacks append their letter to a shared text. */
typedef struct {
    char text[16];
    size_t length;
} journal;

typedef struct {
    journal *shared;
    char letter;
    CTI_Event handle;
    CTI_Event *victim;
} watcher;

static void note(const CTI_Event_info *info, void *param)
{
    const watcher *self = param;
    EQUAL(info->event, CTI_EVENT_REQ_XFER_END);
    if (info->subject == CTI_SUBJECT_SEND && self->shared->length + 1 < sizeof self->shared->text)
        self->shared->text[self->shared->length++] = self->letter;
}

static void note_and_release(const CTI_Event_info *info, void *param)
{
    const watcher *self = param;
    note(info, param);
    if (info->subject == CTI_SUBJECT_SEND && *self->victim) SUCCEEDS(CTI_Event_release(self->victim));
}

static void note_and_deactivate(const CTI_Event_info *info, void *param)
{
    note(info, param);
    if (info->subject == CTI_SUBJECT_SEND) SUCCEEDS(CTI_Event_deactivate(((const watcher *)param)->handle));
}

/* The letters that one message leaves. */
static const char *send_one(CTI_Group group, journal *shared)
{
    const party p = party_of(group, 0);
    *shared = (journal){0};
    SUCCEEDS(CTI_Sendrecv(group, NULL, 0, CTI_BYTE, p.next, 0, NULL, 0, CTI_BYTE, p.previous, 0, NULL));
    return shared->text;
}

static void watch(CTI_Group group, CTI_Event_callback *callback, watcher *self)
{
    SUCCEEDS(CTI_Event_register(group, CTI_EVENT_REQ_XFER_END, callback, self, &self->handle));
}

static void names(const party *p)
{
    (void)p;
#define NAME(name) "PERUSE_COMM_" #name,
    static const char *const wanted[] = {CTI_EVENT_LIST(NAME)};
#undef NAME
    EQUAL(LENGTH(wanted), 17);
    int event = -1;
    const char *name = NULL;
    for (int i = 0; i < CTI_EVENT_COUNT; i++) {
        SUCCEEDS(CTI_Event_query(wanted[i], &event));
        EQUAL(event, i);
        SUCCEEDS(CTI_Event_name(i, &name));
        SAME_TEXT(name, wanted[i]);
    }
    FAILS(CTI_ERR_NOT_FOUND, CTI_Event_query("PERUSE_COMM_REQ", &event));
    EQUAL(event, CTI_EVENT_COUNT - 1);
}

static void life_cycle(const party *p)
{
    journal shared = {0};
    watcher first = {.shared = &shared, .letter = 'a'};
    watcher second = {.shared = &shared, .letter = 'b'};
    watch(p->group, note, &first);
    SAME_TEXT(send_one(p->group, &shared), "");

    CTI_Group group = CTI_GROUP_NULL;
    int event = -1;
    SUCCEEDS(CTI_Event_get(first.handle, &group, &event));
    CHECK(group == p->group && event == CTI_EVENT_REQ_XFER_END);

    SUCCEEDS(CTI_Event_activate(first.handle));
    SUCCEEDS(CTI_Event_activate(first.handle));
    FAILS(CTI_ERR_STATE, CTI_Event_set_callback(first.handle, note, &second));
    SAME_TEXT(send_one(p->group, &shared), "a");
    SUCCEEDS(CTI_Event_deactivate(first.handle));
    SAME_TEXT(send_one(p->group, &shared), "");

    CTI_Event_callback *callback = NULL;
    void *param = NULL;
    SUCCEEDS(CTI_Event_set_callback(first.handle, note, &second));
    SUCCEEDS(CTI_Event_get_callback(first.handle, &callback, &param));
    CHECK(callback == note && param == &second);
    SUCCEEDS(CTI_Event_activate(first.handle));
    SAME_TEXT(send_one(p->group, &shared), "b");

    SUCCEEDS(CTI_Event_release(&first.handle));
    CHECK(first.handle == CTI_EVENT_NULL);
    SAME_TEXT(send_one(p->group, &shared), "");
}

/* Handles run in the order of registration, and may end themselves or each other as they run. */
static void several(const party *p)
{
    journal shared = {0};
    watcher all[5];
    CTI_Event_callback *const callbacks[] = {note_and_release, note_and_release, note, note_and_deactivate, note};
    for (size_t i = 0; i < LENGTH(all); i++) {
        all[i] = (watcher){.shared = &shared, .letter = (char)('a' + i), .victim = &all[2 * i % LENGTH(all)].handle};
        watch(p->group, callbacks[i], &all[i]);
    }
    for (size_t i = LENGTH(all); i-- > 0;) SUCCEEDS(CTI_Event_activate(all[i].handle));
    SAME_TEXT(send_one(p->group, &shared), "abde");
    SAME_TEXT(send_one(p->group, &shared), "be");
    for (size_t i = 0; i < LENGTH(all); i++)
        if (all[i].handle) SUCCEEDS(CTI_Event_release(&all[i].handle));
}

static void own_group(const party *p)
{
    journal shared = {0};
    watcher self = {.shared = &shared, .letter = 'a'};
    CTI_Group group = CTI_GROUP_NULL;
    SUCCEEDS(CTI_Group_dup(p->group, &group));
    watch(group, note, &self);
    SUCCEEDS(CTI_Event_activate(self.handle));
    SAME_TEXT(send_one(p->group, &shared), "");
    SAME_TEXT(send_one(group, &shared), "a");

    step("once the group is freed");
    SUCCEEDS(CTI_Group_free(&group));
    FAILS(CTI_ERR_STATE, CTI_Event_activate(self.handle));
    SUCCEEDS(CTI_Event_release(&self.handle));
}

const conformance_case handle_cases[] = {
    {"handle.names", names, 1},
    {"handle.life-cycle", life_cycle, 1},
    {"handle.several", several, 1},
    {"handle.own-group", own_group, 1},
    {0},
};
