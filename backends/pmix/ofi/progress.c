/* Driving the provider: by the rank while it is inside CTI, and by the progress thread while it is not. */
#include "backends/pmix/ofi/endpoint.h"
#include "cti/base/checked.h"

#include <errno.h>
#include <poll.h>
#include <rdma/fi_errno.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

/* How long the rank may be away before the progress thread takes over, and the longest that it then blocks. */
#define TAKEOVER_TIME (10 * CTI_MILLISECOND)
#define LONGEST_BLOCK (250 * CTI_MILLISECOND)

static void complete(cti_ofi *ofi, void *context, int error, size_t size)
{
    cti_ofi_operation *operation = context;
    if (operation) operation->complete(ofi, operation, error, size);
    ofi->busy = true;
}

static void read_completions(cti_ofi *ofi, int milliseconds)
{
    struct fi_cq_msg_entry entries[16];
    ssize_t count = milliseconds ? fi_cq_sread(ofi->completions, entries, CTI_LENGTH(entries), NULL, milliseconds)
                                 : fi_cq_read(ofi->completions, entries, CTI_LENGTH(entries));
    for (ssize_t i = 0; i < count; i++) complete(ofi, entries[i].op_context, 0, entries[i].len);
    if (count == -FI_EAVAIL) {
        struct fi_cq_err_entry failure = {0};
        count = fi_cq_readerr(ofi->completions, &failure, 0);
        if (count > 0) complete(ofi, failure.op_context, failure.err ? abs(failure.err) : FI_EOTHER, 0);
    }
    if (count < 0 && count != -FI_EAGAIN && count != -FI_EINTR && count != -FI_ETIMEDOUT)
        cti_ofi_break(ofi, CTI_ERR_BACKEND, "cannot read completions: %s", ofi->library.strerror((int)-count));
}

void cti_ofi_poll(cti_ofi *ofi)
{
    if (CTI_UNLIKELY(ofi->status != CTI_SUCCESS)) return;
    read_completions(ofi, 0);
    cti_ofi_frames_progress(ofi);
    cti_ofi_transfers_progress(ofi);
}

int cti_ofi_progress(cti_ofi *ofi)
{
    atomic_store_explicit(&ofi->rank_polled, true, memory_order_relaxed);
    pthread_mutex_lock(&ofi->lock);
    ofi->delivering = true;
    ofi->thread_polled = false;
    cti_ofi_poll(ofi);
    ofi->delivering = false;
    if (CTI_UNLIKELY(ofi->review_at)) cti_ofi_review_peers(ofi);
    const int result = cti_ofi_report(ofi);
    pthread_mutex_unlock(&ofi->lock);
    return result;
}

static uint64_t next_pause(cti_ofi *ofi)
{
    if (ofi->busy) ofi->busy_at = cti_clock_now();
    ofi->busy = false;
    return cti_clock_pause(ofi->busy_at);
}

uint64_t cti_ofi_pause(cti_ofi *ofi)
{
    pthread_mutex_lock(&ofi->lock);
    const uint64_t pause = next_pause(ofi);
    pthread_mutex_unlock(&ofi->lock);
    return pause;
}

/* Blocks on the provider's descriptor, and only naps where there is none or a retry is due. */
static void block(cti_ofi *ofi, uint64_t nanoseconds)
{
    struct fid *queue = &ofi->completions->fid;
    struct pollfd watched[] = {{ofi->stop_descriptor, POLLIN, 0}, {-1, POLLIN, 0}};
    if (ofi->status == CTI_SUCCESS) {
        const int code = ofi->wait_descriptor < 0 ? -FI_ENOSYS : fi_trywait(ofi->fabric, &queue, 1);
        if (code == -FI_EAGAIN) return;
        if (code == 0) watched[1].fd = ofi->wait_descriptor;
        /* fi_trywait should have cleared the descriptor. In the net provider, only a blocking read does. */
        if (code == 0 && poll(&watched[1], 1, 0) > 0) {
            read_completions(ofi, 1);
            return;
        }
        if (code != 0 || ofi->controls_owed) nanoseconds = cti_size_min(nanoseconds, next_pause(ofi));
    }
    const struct timespec timeout = cti_clock_timespec(nanoseconds);
    pthread_mutex_unlock(&ofi->lock);
    ppoll(watched, CTI_LENGTH(watched), &timeout, NULL);
    pthread_mutex_lock(&ofi->lock);
}

void cti_ofi_idle(cti_ofi *ofi, uint64_t nanoseconds)
{
    ofi->asleep = true;
    block(ofi, nanoseconds);
    ofi->asleep = false;
}

void cti_ofi_sleep(cti_ofi *ofi, uint64_t nanoseconds)
{
    pthread_mutex_lock(&ofi->lock);
    if (!ofi->thread_polled) cti_ofi_idle(ofi, nanoseconds);
    pthread_mutex_unlock(&ofi->lock);
}

/* While the rank polls, the progress thread stays off the provider's descriptor, so that no message has to wake it. */
static void *run_progress_thread(void *arg)
{
    cti_ofi *ofi = arg;
    struct pollfd stop = {ofi->stop_descriptor, POLLIN, 0};
    for (bool active = false; poll(&stop, 1, active ? 0 : (int)(TAKEOVER_TIME / CTI_MILLISECOND)) <= 0;) {
        active = !atomic_exchange_explicit(&ofi->rank_polled, false, memory_order_relaxed);
        if (!active) continue;
        pthread_mutex_lock(&ofi->lock);
        active = !ofi->asleep;
        if (active) {
            cti_ofi_poll(ofi);
            ofi->thread_polled = true;
            block(ofi, LONGEST_BLOCK);
        }
        pthread_mutex_unlock(&ofi->lock);
    }
    return NULL;
}

int cti_ofi_thread_start(cti_ofi *ofi)
{
    ofi->stop_descriptor = eventfd(0, EFD_CLOEXEC);
    if (ofi->stop_descriptor < 0) return ofi->host->fail(CTI_ERR_SYSTEM, "cannot make an eventfd: %s", strerror(errno));
    return cti_thread_start(ofi->host, "cti-progress", run_progress_thread, ofi, &ofi->progress_thread);
}

void cti_ofi_thread_stop(cti_ofi *ofi)
{
    if (ofi->stop_descriptor < 0) return;
    eventfd_write(ofi->stop_descriptor, 1);
    cti_thread_join(&ofi->progress_thread);
    close(ofi->stop_descriptor);
}
