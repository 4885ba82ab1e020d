#include "cti/p2p/endpoint.h"

#include "cti/base/checked.h"
#include "cti/base/log.h"
#include "cti/base/settings.h"
#include "cti/p2p/match.h"
#include "cti/p2p/outbox.h"
#include "cti/p2p/progress.h"
#include "cti/p2p/rendezvous.h"

#include <locale.h>
#include <unistd.h>

_Static_assert(sizeof(cti_header) + CTI_EAGER_LIMIT <= CTI_MIN_FRAME_LIMIT, "an eager message is one frame");

enum { LARGEST_FRAME = 256 * 1024, LONGEST_TIMEOUT_SECONDS = 1000000000 };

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
    endpoint->staging = malloc(job->frame_limit);
    if (!endpoint->backlogs || !endpoint->staging) return CTI_OUT_OF_MEMORY();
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

int cti_endpoint_close(cti_endpoint *endpoint)
{
    /* Events end first, since a callback's data may have been on the stack of a body that has returned. */
    for (size_t i = 0; i < endpoint->groups.count; i++) cti_hub_close(&endpoint->groups.items[i]->events);
    cti_outbox_drain(endpoint);
    for (size_t i = 0; i < endpoint->groups.count; i++) cti_rendezvous_abandon(endpoint->groups.items[i]);
    cti_outbox_drop(endpoint, NULL);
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
    free(endpoint->staging);
    free(endpoint->scratch);
    free(endpoint);
    return status;
}

int cti_group_establish(cti_endpoint *endpoint, uint32_t context, int rank, int size, int *members, CTI_Group *made)
{
    CTI_Group group = cti_group_find(endpoint, context);
    if (!group) {
        free(members);
        return CTI_OUT_OF_MEMORY();
    }
    group->rank = rank;
    group->size = size;
    group->members = members;
    group->holds = 1;
    cti_match_drop_outsiders(group);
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
    cti_group_destroy(group);
    return --endpoint->held_groups ? CTI_SUCCESS : cti_endpoint_close(endpoint);
}

int cti_request_new(CTI_Group group, CTI_Event_subject role, const cti_span *span, int peer, int tag, CTI_Request *made)
{
    cti_endpoint *endpoint = group->endpoint;
    CTI_Request request = CTI_OWNER(cti_list_pop(&endpoint->spare_requests), struct CTI_Request_s, link);
    if (!request) {
        request = malloc(sizeof *request);
        if (!request || CTI_ARRAY_PUSH(&endpoint->requests, request) != CTI_SUCCESS) {
            free(request);
            return CTI_OUT_OF_MEMORY();
        }
    }
    cti_request_init(request, group, role, span, peer, tag, false);
    if (span->type) cti_type_retain(span->type);
    group->holds++;
    *made = request;
    return CTI_SUCCESS;
}

void cti_request_free(CTI_Request request)
{
    drop_type(request);
    cti_list_prepend(&request->group->endpoint->spare_requests, &request->link);
    (void)cti_group_release(request->group); /* an error in closing must not hide the request's own result */
}
