/* The router of CTI_Run_across, which forwards packets between this process's threads and the other routers. */
#include "backends/threads/across.h"
#include "cti/base/list.h"
#include "cti/message.h"
#include "cti/runtime.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    OUTGOING_LIMIT = 256,      /* packets; past it the router's inbox fills, and the threads wait */
    INCOMING_LIMIT = 16 << 20, /* bytes; past it no more are received, and other routers wait */
    YIELDING_ROUNDS = 200,
    NAP_NANOSECONDS = 500000,
};

typedef struct {
    cti_link link;
    CTI_Request request;
    size_t size; /* from the envelope on */
    cti_envelope envelope;
} packet;

typedef struct {
    cti_across *across;
    cti_shm_port port;
    CTI_Backend_host host;
    cti_list outgoing;
    size_t outgoing_count;
    cti_list *incoming; /* by thread: what its inbox has had no room for */
    size_t incoming_size;
    cti_list answers; /* CLOSED packets, held until the router's inbox is empty of what those threads sent */
    int done_members; /* counted by the first router */
    bool sent_done, finished;
    size_t moves;
    int status;
} router;

static packet *packet_of(cti_link *link)
{
    return CTI_OWNER(link, packet, link);
}

static packet *new_packet(router *self, const void *content, size_t size)
{
    packet *made = calloc(1, offsetof(packet, envelope) + size);
    if (!made) {
        self->status = CTI_OUT_OF_MEMORY();
        return NULL;
    }
    made->size = size;
    if (content) memcpy((char *)made + offsetof(packet, envelope), content, size);
    self->moves++;
    return made;
}

static void send_out(router *self, packet *sent)
{
    if (!sent) return;
    cti_list_append(&self->outgoing, &sent->link);
    self->outgoing_count++;
    if (self->status == CTI_SUCCESS)
        self->status = CTI_Isend(self->across->outer, &sent->envelope, sent->size, CTI_BYTE,
                                 sent->envelope.to / self->across->threads, 0, &sent->request);
}

static void take_from_thread(void *state, int index, const void *content, size_t size)
{
    (void)index;
    send_out(state, new_packet(state, content, size));
}

static void send_done(router *self, int member)
{
    const cti_envelope envelope = {.to = member * self->across->threads, .kind = CTI_PACKET_DONE};
    send_out(self, new_packet(self, &envelope, sizeof envelope));
}

static void receive_done(router *self)
{
    const cti_across *across = self->across;
    self->finished = across->member != 0 || ++self->done_members == across->members;
    for (int member = 1; self->finished && across->member == 0 && member < across->members; member++)
        send_done(self, member);
}

static void dispatch(router *self, packet *received)
{
    const cti_envelope envelope = received->envelope;
    const int index = envelope.to % self->across->threads;
    if (envelope.kind == CTI_PACKET_FRAME || envelope.kind == CTI_PACKET_CLOSED) {
        cti_list_append(&self->incoming[index], &received->link);
        self->incoming_size += received->size;
    } else if (envelope.kind == CTI_PACKET_QUERY && cti_shm_peer_state(&self->port, index) == CTI_PEER_CLOSED) {
        received->envelope = (cti_envelope){envelope.to, envelope.from, CTI_PACKET_CLOSED};
        cti_list_append(&self->answers, &received->link);
    } else {
        if (envelope.kind == CTI_PACKET_DONE) receive_done(self);
        free(received);
    }
}

static void take_from_routers(router *self)
{
    bool found = false;
    CTI_Status status;
    self->status = CTI_Iprobe(self->across->outer, CTI_ANY_SOURCE, 0, &found, &status);
    packet *received = self->status == CTI_SUCCESS && found ? new_packet(self, NULL, status.size) : NULL;
    if (!received) return;
    self->status = CTI_Recv(self->across->outer, &received->envelope, status.size, CTI_BYTE, status.peer, 0, NULL);
    if (self->status == CTI_SUCCESS)
        dispatch(self, received);
    else
        free(received);
}

static void pass_to_threads(router *self)
{
    for (int index = 0; index < self->across->threads; index++) {
        for (packet *next = NULL; (next = packet_of(self->incoming[index].first)); self->moves++) {
            const bool sent = cti_shm_send(&self->port, index, &next->envelope, next->size, NULL, 0) == CTI_SUCCESS;
            if (!sent && cti_shm_peer_state(&self->port, index) != CTI_PEER_CLOSED) break;
            self->incoming_size -= next->size;
            free(cti_list_pop(&self->incoming[index]));
        }
    }
}

static void free_sent(router *self)
{
    while (self->outgoing.first && self->status == CTI_SUCCESS) {
        bool complete = false;
        self->status = CTI_Test(&packet_of(self->outgoing.first)->request, &complete, NULL);
        if (!complete) return;
        free(cti_list_pop(&self->outgoing));
        self->outgoing_count--;
    }
}

static void route_once(router *self)
{
    cti_across *across = self->across;
    if (atomic_load(&across->aborting)) (void)CTI_Abort(across->outer, atomic_load(&across->abort_code));

    const bool threads_ended = atomic_load(&across->running) == 0;
    if (self->outgoing_count < OUTGOING_LIMIT) {
        const size_t moves = self->moves;
        cti_shm_progress(&self->port);
        const bool inbox_empty = self->moves == moves;
        while (inbox_empty && self->answers.first) send_out(self, packet_of(cti_list_pop(&self->answers)));
        if (inbox_empty && threads_ended && !self->outgoing.first && !self->sent_done) {
            send_done(self, 0);
            self->sent_done = true;
        }
    }
    free_sent(self);
    if (self->status == CTI_SUCCESS && self->incoming_size < INCOMING_LIMIT) take_from_routers(self);
    pass_to_threads(self);
}

static void free_packets(cti_list *packets)
{
    while (packets->first) free(cti_list_pop(packets)); /* a packet starts with its link */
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

int cti_across_route(cti_across *across)
{
    router self = {.across = across, .incoming = calloc((size_t)across->threads, sizeof(cti_list))};
    self.host = (CTI_Backend_host){.core = &self, .deliver = take_from_thread, .fail = CTI_Error_set};
    int status = self.incoming ? cti_shm_open(&self.host, &across->segment, across->threads, NULL, &self.port)
                               : CTI_OUT_OF_MEMORY();
    if (status == CTI_SUCCESS) status = route(&self);
    if (status != CTI_SUCCESS) {
        (void)snprintf(across->failure_text, sizeof across->failure_text, "between processes: %s", CTI_Error_message());
        atomic_store(&across->failure, status);
    }

    /* Errors are ignored: these sends can only be to routers that have finished, and need nothing more. */
    for (cti_link *link = self.outgoing.first; link; link = link->next) (void)CTI_Wait(&packet_of(link)->request, NULL);
    free_packets(&self.outgoing);
    free_packets(&self.answers);
    for (int index = 0; self.incoming && index < across->threads; index++) free_packets(&self.incoming[index]);
    free(self.incoming);
    return status == CTI_SUCCESS ? CTI_SUCCESS : CTI_FAIL(status, "%s", across->failure_text);
}
