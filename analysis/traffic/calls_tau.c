/* TAU repeats the event "Message size sent to node 3" for each context, as "Message size sent to node 3 : a => b". */
#include "analysis/flat/flat.h"
#include "analysis/traffic/calls.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define PEER_EVENT "Message size sent to node "
#define CONTEXT_SEPARATOR " : "
#define FRAME_SEPARATOR " => "

typedef struct {
    PathTree *tree;
    const Run *run;
    size_t root;
    TrafficSum left; /* what the location sent, and no context has accounted for yet */
    size_t latest;   /* the node of the latest context */
    cti_map senders; /* the nodes of all its contexts, as keys */
} Attribution;

/* NULL for any other event. */
static const char *context_of(const char *event)
{
    if (strncmp(event, PEER_EVENT, strlen(PEER_EVENT)) != 0) return NULL;
    const char *peer = event + strlen(PEER_EVENT);
    const char *rest = peer + strspn(peer, "0123456789");
    const bool has_context = rest > peer && strncmp(rest, CONTEXT_SEPARATOR, strlen(CONTEXT_SEPARATOR)) == 0;
    return has_context ? rest + strlen(CONTEXT_SEPARATOR) : NULL;
}

/* Cuts `frames` up. The region around a whole thread is left out, as most versions of TAU do themselves. */
static int descend(PathTree *tree, char *frames, size_t *node)
{
    for (char *frame = frames, *end = NULL; frame; frame = end ? end + strlen(FRAME_SEPARATOR) : NULL) {
        end = strstr(frame, FRAME_SEPARATOR);
        if (end) *end = '\0';
        if (end && frame == frames && region_wraps_thread(frame)) continue;
        uint32_t label = 0;
        CTI_TRY(pathtree_label(tree, frame, &label));
        CTI_TRY(pathtree_descend(tree, node, label));
    }
    return CTI_SUCCESS;
}

/* No path gets more than is left, so that the paths add up to the pairs despite rounding. */
static void charge(Attribution *attribution, size_t node, uint64_t messages, cti_uint128 bytes)
{
    TrafficSum *left = &attribution->left;
    TrafficSum *sum = &((PathTraffic *)pathtree_value(attribution->tree, node))->by_type[TRAFFIC_POINT_TO_POINT];
    if (messages > left->messages) messages = left->messages;
    if (bytes > left->bytes) bytes = left->bytes;
    sum->messages += messages;
    sum->bytes += bytes;
    left->messages -= messages;
    left->bytes -= bytes;
}

static int add_event(Attribution *attribution, const CTI_User_event_row *event)
{
    const char *context = context_of(event->name);
    if (!context) return CTI_SUCCESS;
    char *frames = strdup(context);
    if (!frames) return CTI_OUT_OF_MEMORY();
    attribution->latest = attribution->root;
    const int result = descend(attribution->tree, frames, &attribution->latest);
    free(frames);
    CTI_TRY(result);
    charge(attribution, attribution->latest, amount_from_reader(event->count).whole,
           amount_from_reader(fmin(fmax(round(event->count * event->mean), 0), 0x1.fp63)).whole);
    return cti_map_put(&attribution->senders, attribution->latest, 0);
}

/* Adds the time of a path's row to the context with the same frames, if there is one. */
static void add_time(const Attribution *attribution, const CTI_Path_row *row)
{
    const RunRegion *regions = attribution->run->regions.items;
    size_t node = attribution->root;
    for (size_t i = regions[row->regions[0]].wraps_thread; i < row->depth && node != CTI_ABSENT; i++)
        node = pathtree_find(attribution->tree, node, regions[row->regions[i]].name);
    if (cti_map_get(&attribution->senders, node) == CTI_ABSENT) return;
    PathTraffic *traffic = pathtree_value(attribution->tree, node);
    traffic->calls += (uint64_t)row->calls;
    traffic->exclusive = CTI_Amount_add(traffic->exclusive, amount_from_reader(row->exclusive));
}

static int attribute(Attribution *attribution, const CTI_Location_summary *summary)
{
    for (size_t i = 0; i < summary->user_event_count; i++) CTI_TRY(add_event(attribution, &summary->user_events[i]));
    for (size_t i = 0; attribution->senders.count && i < summary->path_count; i++)
        add_time(attribution, &summary->paths[i]);

    /* Bytes that are left without messages come from rounding. */
    if (attribution->left.messages) {
        attribution->latest = attribution->root;
        CTI_TRY(pathtree_descend(attribution->tree, &attribution->latest, LABEL_UNKNOWN_CALLERS));
    }
    charge(attribution, attribution->latest, attribution->left.messages, attribution->left.bytes);
    return CTI_SUCCESS;
}

int calls_add_tau_profile(PathTree *tree, const Run *run, size_t location, const CTI_Location_summary *summary)
{
    Attribution attribution = {tree, run, .root = FIRST_KIND_ROOT + run_location(run, location)->kind};
    for (size_t i = 0; i < summary->peer_count; i++) {
        attribution.left.messages += summary->peers[i].messages;
        attribution.left.bytes += summary->peers[i].bytes;
    }
    const int result = attribution.left.messages ? attribute(&attribution, summary) : CTI_SUCCESS;
    cti_map_free(&attribution.senders);
    return result;
}
