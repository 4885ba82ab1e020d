#include "cti/p2p/endpoint.h"

#include "cti/base/checked.h"
#include "cti/base/log.h"
#include "cti/base/settings.h"
#include "cti/p2p/match.h"
#include "cti/p2p/outbox.h"
#include "cti/p2p/rendezvous.h"
#include "cti/p2p/wait.h"

#include <locale.h>
#include <unistd.h>

_Static_assert(sizeof(cti_header) + sizeof(cti_offer) + CTI_EAGER_LIMIT <= CTI_MIN_FRAME_LIMIT,
               "a small message is one frame");

enum { LARGEST_FRAME = 256 * 1024, LONGEST_TIMEOUT_SECONDS = 1000000000, DEFAULT_QUEUE_LIMIT = 1 << 30 };

const CTI_Backend_host cti_unattached_host = {.size = sizeof(CTI_Backend_host),
                                              .deliver = cti_deliver,
                                              .fail = CTI_Error_set,
                                              .log = cti_log,
                                              .error_message = CTI_Error_message};

static int read_timeout(uint64_t *nanoseconds)
{
    const char *text = cti_setting_get(CTI_SETTING_TIMEOUT);
    if (!text) return CTI_SUCCESS;
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    if (!plain) return CTI_OUT_OF_MEMORY();
    char *end = NULL;
    const double seconds = strtod_l(text, &end, plain);
    freelocale(plain);
    if (*end || !(seconds >= 0 && seconds <= LONGEST_TIMEOUT_SECONDS))
        return CTI_FAIL(CTI_ERR_ARGUMENT, "CTI_TIMEOUT is '%s', and must be a number of seconds, such as 30 or 0.5",
                        text);
    *nanoseconds = (uint64_t)(seconds * 1e9);
    return CTI_SUCCESS;
}

static int read_queue_limit(size_t *bytes)
{
    const char *text = cti_setting_get(CTI_SETTING_QUEUE_LIMIT);
    char *end = NULL;
    *bytes = text ? strtoull(text, &end, 10) : DEFAULT_QUEUE_LIMIT;
    if (!text || (*text >= '1' && *text <= '9' && !*end)) return CTI_SUCCESS;
    return CTI_FAIL(CTI_ERR_ARGUMENT,
                    "CTI_QUEUE_LIMIT is '%s', and must be a number of bytes above 0, such as 100000000", text);
}

static bool is_crowded(const cti_endpoint *endpoint)
{
    const CTI_Backend_job *job = &endpoint->job;
    int neighbours = 0;
    for (int peer = 0; peer < job->size; peer++)
        neighbours += cti_endpoint_node(endpoint, peer) == cti_endpoint_node(endpoint, job->rank);
    return neighbours > 1 && neighbours > (job->cores ? job->cores : sysconf(_SC_NPROCESSORS_ONLN));
}

static int finish_opening(cti_endpoint *endpoint, CTI_Group *everyone)
{
    CTI_Backend_job *job = &endpoint->job;
    if (job->rank < 0 || job->rank >= job->size || job->frame_limit < CTI_MIN_FRAME_LIMIT)
        return CTI_FAIL(CTI_ERR_BACKEND, "backend %s claims rank %d of %d, and frames of %zu bytes",
                        endpoint->backend.name, job->rank, job->size, job->frame_limit);
    job->frame_limit = cti_size_min(job->frame_limit, LARGEST_FRAME);
    endpoint->crowded = is_crowded(endpoint);
    endpoint->backlogs = calloc((size_t)job->size, sizeof *endpoint->backlogs);
    endpoint->has_failed = calloc((size_t)job->size, sizeof *endpoint->has_failed);
    endpoint->seen_alive = calloc((size_t)job->size, sizeof *endpoint->seen_alive);
    endpoint->staging = malloc(job->frame_limit);
    if (!endpoint->backlogs || !endpoint->has_failed || !endpoint->seen_alive || !endpoint->staging)
        return CTI_OUT_OF_MEMORY();
    return cti_group_establish(endpoint, 0, job->rank, job->size, NULL, everyone);
}

int cti_endpoint_open(const CTI_Backend *backend, const void *origin, void (*poll_host)(void), CTI_Group *everyone)
{
    cti_endpoint *endpoint = calloc(1, sizeof *endpoint);
    if (!endpoint) return CTI_OUT_OF_MEMORY();
    memcpy(&endpoint->backend, backend, cti_size_min(backend->size, sizeof *backend));
    endpoint->host = cti_unattached_host;
    endpoint->host.core = endpoint;
    endpoint->host.poll_host = poll_host;

    int status = read_timeout(&endpoint->host.timeout);
    if (status == CTI_SUCCESS) status = read_queue_limit(&endpoint->queue_limit);
    if (status == CTI_SUCCESS) status = backend->open(&endpoint->host, origin, &endpoint->job, &endpoint->state);
    if (status != CTI_SUCCESS) {
        free(endpoint);
        return status;
    }
    status = finish_opening(endpoint, everyone);
    if (status != CTI_SUCCESS) (void)cti_endpoint_close(endpoint);
    return status;
}

static void drop_type(CTI_Request request)
{
    if (request->span.type) cti_type_release(request->span.type);
    request->span.type = CTI_TYPE_NULL;
}

/* A rank that is closing starts no more receives. If it did not say so, two ranks that had each freed a send which the
 * other never receives would wait for each other for ever. */
static void refuse_offers(CTI_Group group)
{
    for (cti_queue_entry *entry = cti_queue_first(&group->arrivals); entry; entry = cti_queue_next(entry)) {
        const cti_message *message = CTI_OWNER(entry, cti_message, arrival);
        if (message->header.kind == CTI_FRAME_OFFER && !message->own_send) cti_group_lose_rank(group, group->rank);
    }
}

/* Receives that have not matched are left out, since they may never. */
static void finish_freed_requests(cti_endpoint *endpoint)
{
    for (size_t i = 0; i < endpoint->requests.count; i++) {
        CTI_Request request = endpoint->requests.items[i];
        if (!request->in_background || request->state != CTI_REQUEST_MOVING) continue;
        request->in_background = false; /* so that it keeps its group when it completes */
        for (cti_waiter waiter = {0}; request->state != CTI_REQUEST_COMPLETE; cti_progress(endpoint)) {
            refuse_offers(request->group);
            cti_waiter_idle(&waiter, endpoint, 1, &request);
        }
    }
}

static void release_operation(cti_operation *operation)
{
    cti_list_remove(&operation->group->endpoint->operations, &operation->in_endpoint);
    operation->release(operation);
}

int cti_endpoint_close(cti_endpoint *endpoint)
{
    /* Events end first, since a callback's data may have been on the stack of a body that has returned. */
    for (size_t i = 0; i < endpoint->groups.count; i++) cti_hub_close(&endpoint->groups.items[i]->events);
    finish_freed_requests(endpoint);
    cti_outbox_drain(endpoint);
    for (size_t i = 0; i < endpoint->groups.count; i++) cti_rendezvous_abandon(endpoint->groups.items[i]);
    cti_outbox_drop(endpoint, NULL);
    while (endpoint->operations.first)
        release_operation(CTI_OWNER(endpoint->operations.first, cti_operation, in_endpoint));
    while (endpoint->groups.count) cti_group_destroy(endpoint->groups.items[endpoint->groups.count - 1]);
    endpoint->next_context = UINT32_MAX; /* what the backend still delivers while it closes is dropped */
    const int status = endpoint->backend.close(endpoint->state);

    for (size_t i = 0; i < endpoint->requests.count; i++) {
        drop_type(endpoint->requests.items[i]);
        free(endpoint->requests.items[i]);
    }
    free(endpoint->requests.items);
    cti_rendezvous_free_all(endpoint);
    free(endpoint->groups.items);
    free(endpoint->backlogs);
    free(endpoint->has_failed);
    free(endpoint->seen_alive);
    free(endpoint->staging);
    cti_list_free(&endpoint->spare_messages);
    free(endpoint->scratch);
    free(endpoint);
    return status;
}

int cti_group_establish(cti_endpoint *endpoint, uint32_t context, int rank, int size, int *members, CTI_Group *made)
{
    CTI_Group group = context < UINT32_MAX ? cti_group_find(endpoint, context) : NULL;
    if (!group) {
        free(members);
        return context < UINT32_MAX ? CTI_OUT_OF_MEMORY()
                                    : CTI_FAIL(CTI_ERR_LIMIT, "a job can make at most %u groups", UINT32_MAX);
    }
    group->rank = rank;
    group->size = size;
    group->members = members;
    group->holds = 1;
    cti_match_drop_outsiders(group);
    if (group->failure) { /* it failed before it knew whom to tell */
        group->failure_settled = false;
        endpoint->has_new_failure = true;
        cti_failures_settle(endpoint);
    }
    endpoint->held_groups++;
    endpoint->next_context = context + 1;
    *made = group;
    return CTI_SUCCESS;
}

int cti_group_release(CTI_Group group)
{
    if (--group->holds) return CTI_SUCCESS;
    cti_endpoint *endpoint = group->endpoint;
    if (endpoint->has_new_failure) cti_failures_settle(endpoint);
    if (--endpoint->held_groups == 0) return cti_endpoint_close(endpoint);
    if (!group->freed_requests) cti_group_destroy(group);
    return CTI_SUCCESS;
}

int cti_request_new(CTI_Group group, CTI_Event_subject role, const cti_span *span, int peer, int tag, CTI_Request *made)
{
    cti_endpoint *endpoint = group->endpoint;
    CTI_Request request = CTI_OWNER(cti_list_pop(&endpoint->spare_requests), struct CTI_Request_s, entry.link);
    if (!request) {
        request = malloc(sizeof *request);
        if (!request || CTI_ARRAY_PUSH(&endpoint->requests, request) != CTI_SUCCESS) {
            free(request);
            return CTI_OUT_OF_MEMORY();
        }
    }
    cti_request_init(request, group, role, span, peer, tag, NULL);
    if (span->type) cti_type_retain(span->type);
    group->holds++;
    *made = request;
    return CTI_SUCCESS;
}

static void make_spare(CTI_Request request)
{
    drop_type(request);
    cti_list_prepend(&request->group->endpoint->spare_requests, &request->entry.link);
}

static void end_freed_request(CTI_Request request)
{
    CTI_Group group = request->group;
    make_spare(request);
    group->endpoint->background_count--;
    if (--group->freed_requests || group->holds) return;
    cti_failures_settle(group->endpoint);
    cti_group_destroy(group);
}

void cti_request_free(CTI_Request request)
{
    CTI_Group group = request->group;
    if (request->operation) {
        CTI_ASSERT(request->state == CTI_REQUEST_COMPLETE);
        release_operation(request->operation);
    } else if (request->state == CTI_REQUEST_COMPLETE) {
        make_spare(request);
    } else {
        request->in_background = true;
        request->on_ready = end_freed_request;
        group->freed_requests++;
        group->endpoint->background_count++;
    }
    (void)cti_group_release(group); /* an error in closing must not hide the request's own result */
}
