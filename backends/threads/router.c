/* The router's side of the bridge. */
#include "backends/threads/bridge.h"
#include "cti/base/list.h"
#include "cti/message.h"
#include "cti/runtime.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    OUTGOING_LIMIT = 256, /* letters; past it the router's inbox fills, and the threads wait */
    YIELDING_ROUNDS = 200,
    NAP_NANOSECONDS = 500000,
};

typedef struct {
    cti_link link;
    CTI_Request request;
    size_t size; /* from the envelope on */
    cti_envelope envelope;
} letter;

typedef struct {
    cti_bridge *bridge;
    cti_shm_port port;
    CTI_Backend_host host;
    cti_list outgoing;
    size_t outgoing_count;
    cti_list *incoming; /* by thread: what its inbox has had no room for */
    cti_list answers;   /* CLOSED letters, held until the router's inbox is empty of what those threads sent */
    int done_members;   /* counted by the first router */
    bool said_done, finished;
    size_t moves;
    int status;
} router;

static letter *letter_of(cti_link *link)
{
    return CTI_OWNER(link, letter, link);
}

static letter *new_letter(router *self, const void *content, size_t size)
{
    letter *made = calloc(1, offsetof(letter, envelope) + size);
    if (!made) {
        self->status = CTI_OUT_OF_MEMORY();
        return NULL;
    }
    made->size = size;
    if (content) memcpy((char *)made + offsetof(letter, envelope), content, size);
    self->moves++;
    return made;
}

static void send_out(router *self, letter *sent)
{
    if (!sent) return;
    cti_list_append(&self->outgoing, &sent->link);
    self->outgoing_count++;
    if (self->status == CTI_SUCCESS)
        self->status = CTI_Isend(self->bridge->outer, &sent->envelope, sent->size, CTI_BYTE,
                                 sent->envelope.to / self->bridge->threads, 0, &sent->request);
}

static void take_from_thread(void *state, int index, const void *content, size_t size)
{
    (void)index;
    send_out(state, new_letter(state, content, size));
}

static void say_done(router *self, int member)
{
    const cti_envelope envelope = {.to = member * self->bridge->threads, .kind = CTI_LETTER_DONE};
    send_out(self, new_letter(self, &envelope, sizeof envelope));
}

static void hear_done(router *self)
{
    const cti_bridge *bridge = self->bridge;
    self->finished = bridge->member != 0 || ++self->done_members == bridge->members;
    for (int member = 1; self->finished && bridge->member == 0 && member < bridge->members; member++)
        say_done(self, member);
}

static void sort(router *self, letter *received)
{
    const cti_envelope envelope = received->envelope;
    const int index = envelope.to % self->bridge->threads;
    if (envelope.kind == CTI_LETTER_FRAME || envelope.kind == CTI_LETTER_CLOSED) {
        cti_list_append(&self->incoming[index], &received->link);
    } else if (envelope.kind == CTI_LETTER_QUERY && cti_shm_peer_state(&self->port, index) == CTI_PEER_CLOSED) {
        received->envelope = (cti_envelope){envelope.to, envelope.from, CTI_LETTER_CLOSED};
        cti_list_append(&self->answers, &received->link);
    } else {
        if (envelope.kind == CTI_LETTER_DONE) hear_done(self);
        free(received);
    }
}

static void take_from_routers(router *self)
{
    bool found = false;
    CTI_Status status;
    self->status = CTI_Iprobe(self->bridge->outer, CTI_ANY_SOURCE, 0, &found, &status);
    letter *received = self->status == CTI_SUCCESS && found ? new_letter(self, NULL, status.size) : NULL;
    if (!received) return;
    self->status = CTI_Recv(self->bridge->outer, &received->envelope, status.size, CTI_BYTE, status.peer, 0, NULL);
    if (self->status == CTI_SUCCESS)
        sort(self, received);
    else
        free(received);
}

static void hand_to_threads(router *self)
{
    for (int index = 0; index < self->bridge->threads; index++) {
        for (letter *next = NULL; (next = letter_of(self->incoming[index].first)); self->moves++) {
            if (cti_shm_send(&self->port, index, &next->envelope, next->size, NULL, 0) != CTI_SUCCESS) break;
            free(cti_list_pop(&self->incoming[index]));
        }
    }
}

static void retire_sent(router *self)
{
    while (self->outgoing.first && self->status == CTI_SUCCESS) {
        bool complete = false;
        self->status = CTI_Test(&letter_of(self->outgoing.first)->request, &complete, NULL);
        if (!complete) return;
        free(cti_list_pop(&self->outgoing));
        self->outgoing_count--;
    }
}

static void route_once(router *self)
{
    cti_bridge *bridge = self->bridge;
    if (atomic_load(&bridge->aborting)) (void)CTI_Abort(bridge->outer, atomic_load(&bridge->abort_code));

    const bool threads_ended = atomic_load(&bridge->running) == 0;
    if (self->outgoing_count < OUTGOING_LIMIT) {
        const size_t moves = self->moves;
        cti_shm_progress(&self->port);
        const bool inbox_empty = self->moves == moves;
        while (inbox_empty && self->answers.first) send_out(self, letter_of(cti_list_pop(&self->answers)));
        if (inbox_empty && threads_ended && !self->outgoing.first && !self->said_done) {
            say_done(self, 0);
            self->said_done = true;
        }
    }
    retire_sent(self);
    if (self->status == CTI_SUCCESS) take_from_routers(self);
    hand_to_threads(self);
}

static void free_letters(cti_list *letters)
{
    while (letters->first) free(cti_list_pop(letters)); /* a letter starts with its link */
}

static int route(router *self)
{
    for (int idle_rounds = 0; self->status == CTI_SUCCESS && !self->finished;) {
        const size_t moves = self->moves;
        route_once(self);
        if (self->moves != moves)
            idle_rounds = 0;
        else if (idle_rounds == YIELDING_ROUNDS)
            cti_shm_sleep(&self->port, NAP_NANOSECONDS);
        else
            idle_rounds++, sched_yield();
    }
    return self->status;
}

int cti_bridge_route(cti_bridge *bridge)
{
    router self = {.bridge = bridge, .incoming = calloc((size_t)bridge->threads, sizeof(cti_list))};
    self.host = (CTI_Backend_host){.core = &self, .deliver = take_from_thread, .fail = CTI_Error_set};
    int status = self.incoming ? cti_shm_open(&self.host, &bridge->segment, bridge->threads, NULL, &self.port)
                               : CTI_OUT_OF_MEMORY();
    if (status == CTI_SUCCESS) status = route(&self);
    if (status != CTI_SUCCESS) {
        (void)snprintf(bridge->failure_text, sizeof bridge->failure_text, "between processes: %s", CTI_Error_message());
        atomic_store(&bridge->failure, status);
    }

    /* After the last DONE, an answer to a router that has left may fail, and is not missed. */
    for (cti_link *link = self.outgoing.first; link; link = link->next) (void)CTI_Wait(&letter_of(link)->request, NULL);
    free_letters(&self.outgoing);
    free_letters(&self.answers);
    for (int index = 0; self.incoming && index < bridge->threads; index++) free_letters(&self.incoming[index]);
    free(self.incoming);
    return status == CTI_SUCCESS ? CTI_SUCCESS : CTI_FAIL(status, "%s", bridge->failure_text);
}
