/* Opening and closing the provider's objects. */
#include "backends/pmix/ofi/endpoint.h"

#include <rdma/fi_cm.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#define TRY_OFI(ofi, action, call)                          \
    do {                                                    \
        const int code_ = (call);                           \
        if (code_ != 0) return refuse(ofi, action, -code_); \
    } while (0)

#define CLOSE(object)                         \
    do {                                      \
        if (object) fi_close(&(object)->fid); \
        (object) = NULL;                      \
    } while (0)

static int refuse(const cti_ofi *ofi, const char *action, int error)
{
    return ofi->host->fail(CTI_ERR_BACKEND, "cannot %s with %s: %s", action, ofi->route, ofi->library.strerror(error));
}

void cti_ofi_break(cti_ofi *ofi, int status, const char *format, ...)
{
    if (ofi->status != CTI_SUCCESS) return;
    ofi->status = status;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(ofi->failure, sizeof ofi->failure, format, arguments);
    va_end(arguments);
}

int cti_ofi_report(const cti_ofi *ofi)
{
    if (CTI_LIKELY(ofi->status == CTI_SUCCESS)) return CTI_SUCCESS;
    return ofi->host->fail(ofi->status, "%s (%s)", ofi->failure, ofi->route);
}

/* Every buffer is registered, whether or not FI_MR_LOCAL demands it, so that all providers run the same code. */
int cti_ofi_register(cti_ofi *ofi, void *buffer, size_t size, uint64_t access, struct fid_mr **region)
{
    struct fid_mr *made = NULL;
    int code = fi_mr_reg(ofi->domain, buffer, size, access, 0, ofi->next_key++, 0, &made, NULL);
    if (code != 0) return code;
    if (ofi->info->domain_attr->mr_mode & FI_MR_ENDPOINT) {
        code = fi_mr_bind(made, &ofi->endpoint->fid, 0);
        if (code == 0) code = fi_mr_enable(made);
    }
    if (code != 0) CLOSE(made);
    *region = made;
    return code;
}

/* psm2 and psm3 signal a queue's descriptor only while somebody polls them. And their first send to a peer blocks until
 * the peer answers, and aborts the process if it has gone. */
static bool is_psm(const cti_ofi *ofi)
{
    return strncmp(ofi->info->fabric_attr->prov_name, "psm", strlen("psm")) == 0;
}

static int open_completions(cti_ofi *ofi)
{
    struct fi_cq_attr attributes = {.format = FI_CQ_FORMAT_MSG, .wait_obj = FI_WAIT_FD};
    if (!is_psm(ofi) && fi_cq_open(ofi->domain, &attributes, &ofi->completions, NULL) == 0) {
        if (fi_control(&ofi->completions->fid, FI_GETWAIT, &ofi->wait_descriptor) != 0) ofi->wait_descriptor = -1;
        return 0;
    }
    ofi->completions = NULL;
    attributes.wait_obj = FI_WAIT_NONE;
    return fi_cq_open(ofi->domain, &attributes, &ofi->completions, NULL);
}

static int open_endpoint(cti_ofi *ofi)
{
    struct fi_av_attr table = {.type = ofi->info->domain_attr->av_type, .count = (size_t)ofi->job.size};
    TRY_OFI(ofi, "open the fabric", ofi->library.fabric(ofi->info->fabric_attr, &ofi->fabric, NULL));
    TRY_OFI(ofi, "open the domain", fi_domain(ofi->fabric, ofi->info, &ofi->domain, NULL));
    TRY_OFI(ofi, "open an address vector", fi_av_open(ofi->domain, &table, &ofi->addresses, NULL));
    TRY_OFI(ofi, "open a completion queue", open_completions(ofi));
    TRY_OFI(ofi, "open an endpoint", fi_endpoint(ofi->domain, ofi->info, &ofi->endpoint, NULL));
    TRY_OFI(ofi, "bind the addresses", fi_ep_bind(ofi->endpoint, &ofi->addresses->fid, 0));
    TRY_OFI(ofi, "bind the queue", fi_ep_bind(ofi->endpoint, &ofi->completions->fid, FI_TRANSMIT | FI_RECV));
    TRY_OFI(ofi, "enable the endpoint", fi_enable(ofi->endpoint));

    size_t size = sizeof ofi->contact.address;
    TRY_OFI(ofi, "get the endpoint's address", fi_getname(&ofi->endpoint->fid, ofi->contact.address, &size));
    (void)snprintf(ofi->contact.provider, sizeof ofi->contact.provider, "%s", ofi->info->fabric_attr->prov_name);
    ofi->contact.version = ofi->library.version();
    TRY_OFI(ofi, "set up buffers", cti_ofi_frames_open(ofi));
    return CTI_SUCCESS;
}

static int set_up(cti_ofi *ofi)
{
    ofi->peers = calloc((size_t)ofi->job.size, sizeof *ofi->peers);
    if (!ofi->peers) return ofi->host->fail(CTI_ERR_MEMORY, "out of memory");
    CTI_TRY(cti_ofi_load(ofi->host, &ofi->library));

    cti_ofi_signals signals;
    cti_ofi_save_signals(&signals);
    int result = cti_ofi_choose_provider(ofi);
    if (result == CTI_SUCCESS) result = open_endpoint(ofi);
    cti_ofi_restore_signals(&signals);
    return result;
}

int cti_ofi_open(const CTI_Backend_host *host, const cti_ofi_job *job, cti_ofi_contact *contact, cti_ofi **made)
{
    cti_ofi *ofi = malloc(sizeof *ofi);
    if (!ofi) return host->fail(CTI_ERR_MEMORY, "out of memory");
    *ofi = (cti_ofi){
        .host = host, .job = *job, .lock = PTHREAD_MUTEX_INITIALIZER, .wait_descriptor = -1, .stop_descriptor = -1};
    TAILQ_INIT(&ofi->queued);
    const int result = set_up(ofi);
    if (result != CTI_SUCCESS) {
        cti_ofi_close(ofi);
        return result;
    }
    *contact = ofi->contact;
    *made = ofi;
    return CTI_SUCCESS;
}

int cti_ofi_add_peer(cti_ofi *ofi, int peer, const cti_ofi_contact *contact)
{
    const cti_ofi_contact *own = &ofi->contact;
    if (contact->version != own->version || strcmp(contact->provider, own->provider) != 0)
        return ofi->host->fail(CTI_ERR_BACKEND,
                               "rank %d uses provider %s of libfabric %u.%u, but rank %d uses %s of %u.%u",
                               ofi->job.rank, own->provider, FI_MAJOR(own->version), FI_MINOR(own->version), peer,
                               contact->provider, FI_MAJOR(contact->version), FI_MINOR(contact->version));
    if (fi_av_insert(ofi->addresses, contact->address, 1, &ofi->peers[peer].address, 0, NULL) != 1)
        return ofi->host->fail(CTI_ERR_BACKEND, "%s does not accept the address of rank %d", ofi->route, peer);
    ofi->peers[peer].added = true;
    return CTI_SUCCESS;
}

/* The shm provider's memory is a file in /dev/shm, named in its address, that a killed rank would leave behind. A peer
 * needs the name only until it has connected, so all connect at the start and then the name goes. */
static bool uses_named_memory(const cti_ofi *ofi)
{
    return strcmp(ofi->contact.provider, "shm") == 0;
}

int cti_ofi_start(cti_ofi *ofi)
{
    ofi->connects_at_start = uses_named_memory(ofi) || is_psm(ofi);
    if (ofi->connects_at_start) {
        pthread_mutex_lock(&ofi->lock);
        cti_ofi_connect_all(ofi);
        pthread_mutex_unlock(&ofi->lock);
        CTI_TRY(cti_ofi_report(ofi));
    }
    return cti_ofi_thread_start(ofi);
}

void cti_ofi_unlink_memory(cti_ofi *ofi)
{
    const char *separator = strstr(ofi->contact.address, "://");
    if (uses_named_memory(ofi) && separator) shm_unlink(separator + strlen("://"));
}

/* Regions stay registered until nothing is posted, except that those bound to the endpoint must go before it. */
void cti_ofi_close_endpoint(cti_ofi *ofi)
{
    if (ofi->endpoint && !(ofi->info->domain_attr->mr_mode & FI_MR_ENDPOINT)) CLOSE(ofi->endpoint);
    cti_ofi_transfers_deregister(ofi);
    CLOSE(ofi->frame_region);
    CLOSE(ofi->endpoint);
}

void cti_ofi_close(cti_ofi *ofi)
{
    cti_ofi_thread_stop(ofi);
    cti_ofi_close_endpoint(ofi);
    cti_ofi_transfers_free(ofi);
    cti_ofi_frames_free(ofi);
    CLOSE(ofi->completions);
    CLOSE(ofi->addresses);
    CLOSE(ofi->domain);
    CLOSE(ofi->fabric);
    if (ofi->info) ofi->library.freeinfo(ofi->info);
    free(ofi->peers);
    free(ofi);
}
