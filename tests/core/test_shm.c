#include "backends/shm/inbox.h"
#include "tests/support/support.h"

#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    CTI_Backend_host host;
    cti_shm_segment segment;
    cti_shm_key key;
    cti_shm_port ports[3];
    rng expected; /* follows the sender's generator */
    size_t received;
} node;

static size_t make_frame(rng *random, unsigned char *frame)
{
    const size_t size = 8 + rng_below(random, rng_below(random, 8) ? 80 : CTI_SHM_FRAME_LIMIT - 7);
    memset(frame, (int)rng_below(random, 256), size);
    return size;
}

static void check_frame(void *core, int peer, const void *frame, size_t size)
{
    static unsigned char expected[CTI_SHM_FRAME_LIMIT];
    node *self = core;
    const bool right = size == make_frame(&self->expected, expected) && memcmp(frame, expected, size) == 0;
    if (!right || peer != 1 || (uintptr_t)frame % 8) cr_assert_fail("frame %zu is wrong", self->received);
    self->received++;
}

static void count_frame(void *core, int peer, const void *frame, size_t size)
{
    (void)peer, (void)frame, (void)size;
    ((node *)core)->received++;
}

static void ignore(const char *format, ...)
{
    (void)format;
}

/* Opens the first two of three ports. */
static node *open_node(bool for_processes)
{
    node *self = lasting_memory(sizeof *self);
    self->host = (CTI_Backend_host){.core = self, .deliver = check_frame, .fail = CTI_Error_set, .log = ignore};
    cr_assert_eq(cti_shm_create(&self->host, 3, for_processes ? &self->key : NULL, &self->segment), CTI_SUCCESS);
    for (int i = 0; i < 2; i++)
        cr_assert_eq(cti_shm_open(&self->host, &self->segment, i, NULL, &self->ports[i]), CTI_SUCCESS);
    return self;
}

static void close_node(node *self)
{
    for (int i = 0; i < 2; i++) cti_shm_close(&self->ports[i]);
    cti_shm_unmap(&self->segment);
}

Test(shm, frames_arrive_whole_and_in_order_through_full_rings)
{
    static unsigned char frame[CTI_SHM_FRAME_LIMIT];
    node *self = open_node(false);
    rng random = self->expected;
    size_t refusals = 0;
    for (int i = 0; i < 5000; i++) {
        const size_t size = make_frame(&random, frame);
        for (; cti_shm_send(&self->ports[1], 0, frame, 8, frame + 8, size - 8) == CTI_BACKEND_BUSY; refusals++)
            cti_shm_progress(&self->ports[0]);
    }
    for (int i = 0; i < CTI_SHM_CELLS; i++) cti_shm_progress(&self->ports[0]);
    cr_assert_eq(self->received, 5000);
    cr_assert_gt(refusals, 0);
    close_node(self);
}

/* An empty ring skips the rest of its lap, which must not cost it any room. */
Test(shm, a_ring_that_has_restarted_holds_as_much_as_a_new_one)
{
    enum { SIZE = 1024 };
    static const unsigned char frame[SIZE];
    node *self = open_node(false);
    self->host.deliver = count_frame;
    for (int i = 0; i < 4; i++) cr_assert_eq(cti_shm_send(&self->ports[1], 0, frame, SIZE, NULL, 0), CTI_SUCCESS);
    cti_shm_progress(&self->ports[0]);
    cr_assert_eq(self->received, 4);

    size_t held = 0;
    while (cti_shm_send(&self->ports[1], 0, frame, SIZE, NULL, 0) == CTI_SUCCESS) held++;
    cr_assert_eq(held, CTI_SHM_BYTES / SIZE);
    cr_assert_eq(self->segment.inboxes[0].cells[4].start, CTI_SHM_BYTES);
    close_node(self);
}

Test(shm, a_sender_killed_inside_the_lock_is_seen_dead_and_blocks_nobody)
{
    node *self = open_node(true);
    const pid_t child = fork();
    if (child == 0) {
        cti_shm_segment joined;
        if (cti_shm_join(&self->host, 3, &self->key, &joined) ||
            cti_shm_open(&self->host, &joined, 2, NULL, &self->ports[2]))
            _exit(1);
        atomic_store(&joined.inboxes[0].lock, 3);
        (void)raise(SIGKILL);
    }
    int status = 0;
    cr_assert(waitpid(child, &status, 0) == child && WIFSIGNALED(status));

    static unsigned char frame[CTI_SHM_FRAME_LIMIT];
    const size_t size = make_frame(&(rng){0}, frame);
    cr_assert_eq(cti_shm_send(&self->ports[1], 0, frame, size, NULL, 0), CTI_BACKEND_BUSY);
    cr_assert_eq(cti_shm_peer_state(&self->ports[1], 2), CTI_PEER_DEAD);
    (void)cti_shm_peer_state(&self->ports[1], 0); /* as the core does for a peer that it cannot send to */
    cr_assert_eq(cti_shm_send(&self->ports[1], 0, frame, size, NULL, 0), CTI_SUCCESS);
    cti_shm_progress(&self->ports[0]);
    cr_assert_eq(self->received, 1);
    close_node(self);
}

Test(shm, a_key_that_leads_to_another_file_is_refused)
{
    node *self = open_node(true);
    cti_shm_key stale = self->key;
    stale.nonce++;
    cr_assert_eq(cti_shm_join(&self->host, 3, &stale, &(cti_shm_segment){0}), CTI_ERR_SYSTEM);
    close_node(self);
}

Test(shm, nothing_is_copied_into_a_sealed_rank)
{
    node *self = open_node(false);
    int value = 1;
    cr_assert(cti_shm_write(&self->ports[1], 0, (uintptr_t)&value, &(int){2}, sizeof value));
    cti_shm_seal(&self->ports[0]);
    cr_assert_not(cti_shm_write(&self->ports[1], 0, (uintptr_t)&value, &(int){3}, sizeof value));
    cr_assert_eq(value, 2);
    close_node(self);
}
