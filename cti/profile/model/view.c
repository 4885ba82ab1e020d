#include "cti/view.h"

#include "cti/collective.h"
#include "cti/profile/model/exchange.h"
#include "cti/profile/model/model.h"
#include "cti/reduce.h"

#include <stdlib.h>
#include <string.h>

struct CTI_View_s {
    CTI_Profile profile;
    char *region;
    size_t counter;
    CTI_Type record_type;
    CTI_Region_row last_sent;
    CTI_ARRAY(CTI_View_record) records;
};

/* Neither the padding nor the reserved fields travel. */
static int make_record_type(CTI_Type *type)
{
    const size_t blocks[] = {1, 2, 2};
    const ptrdiff_t offsets[] = {offsetof(CTI_View_record, rank), offsetof(CTI_View_record, calls),
                                 offsetof(CTI_View_record, inclusive)};
    const CTI_Type items[] = {CTI_INT, CTI_UINT64, CTI_DOUBLE};
    CTI_Type fields = CTI_TYPE_NULL;
    CTI_TRY(CTI_Type_struct(CTI_LENGTH(blocks), blocks, offsets, items, &fields));
    const int status = CTI_Type_resized(fields, 0, sizeof(CTI_View_record), type);
    (void)CTI_Type_free(&fields);
    return status;
}

int CTI_View_create(CTI_Profile profile, const char *region, size_t counter, CTI_View *made)
{
    const int checked = cti_profile_check_rows(profile, made != NULL);
    if (checked != CTI_SUCCESS) return CTI_FAIL(checked, "CTI_View_create: %s", CTI_Error_message());
    if (!region) return CTI_FAIL(CTI_ERR_ARGUMENT, "CTI_View_create: the region is null");
    if (counter >= cti_counter_count(profile))
        return CTI_FAIL(CTI_ERR_ARGUMENT, "CTI_View_create: there is no counter %zu", counter);
    CTI_View view = malloc(sizeof *view);
    if (!view) return CTI_OUT_OF_MEMORY();
    *view = (struct CTI_View_s){.profile = profile, .region = strdup(region), .counter = counter};
    const int status = view->region ? make_record_type(&view->record_type) : CTI_OUT_OF_MEMORY();
    if (status == CTI_SUCCESS)
        *made = view;
    else
        (void)CTI_View_free(&view);
    return status;
}

int CTI_View_free(CTI_View *view)
{
    if (!view) return CTI_FAIL(CTI_ERR_ARGUMENT, "CTI_View_free: the handle's address is null");
    CTI_View ended = *view;
    if (!ended) return CTI_SUCCESS;
    if (ended->record_type) (void)CTI_Type_free(&ended->record_type);
    free(ended->region);
    free(ended->records.items);
    free(ended);
    *view = NULL;
    return CTI_SUCCESS;
}

static int sum_location(const CTI_Profile_location *location, void *arg)
{
    CTI_Region_row *sum = arg;
    for (size_t i = 0; i < location->region_count; i++) {
        const CTI_Region_row *row = &location->regions[i];
        if (row->region == sum->region && row->counter == sum->counter) (void)cti_row_add(sum, row);
    }
    return CTI_SUCCESS;
}

static double amount_between(CTI_Amount before, CTI_Amount now)
{
    return (double)(cti_amount_to_real(now) - cti_amount_to_real(before));
}

static CTI_View_record record_between(CTI_Region_row before, const CTI_Region_row *now)
{
    if (now->calls < before.calls || now->child_calls < before.child_calls ||
        CTI_Amount_compare(now->inclusive, before.inclusive) < 0 ||
        CTI_Amount_compare(now->exclusive, before.exclusive) < 0)
        before = (CTI_Region_row){0};
    return (CTI_View_record){.calls = now->calls - before.calls,
                             .child_calls = now->child_calls - before.child_calls,
                             .inclusive = amount_between(before.inclusive, now->inclusive),
                             .exclusive = amount_between(before.exclusive, now->exclusive)};
}

typedef struct {
    CTI_Group members;
    CTI_View_pattern pattern;
    int rank, size;
    int sink; /* among the members */
    CTI_Region_row now;
} fetch;

static int find_sink(fetch *work, int sink)
{
    for (work->sink = 0; work->sink < work->size; work->sink++) {
        int world_rank = 0;
        CTI_TRY(CTI_Group_world_rank(work->members, work->sink, &world_rank));
        if (world_rank == sink) return CTI_SUCCESS;
    }
    return CTI_FAIL(CTI_ERR_ARGUMENT, "the sink, world rank %d, is not a member", sink);
}

static int prepare(CTI_View view, int sink, CTI_View_span span, fetch *work)
{
    if ((unsigned)work->pattern > CTI_VIEW_ONE_TO_ALL || (unsigned)span > CTI_VIEW_CHANGE)
        return CTI_FAIL(CTI_ERR_ARGUMENT, "the pattern or the span is unknown");
    CTI_TRY(CTI_Group_rank(work->members, &work->rank));
    CTI_TRY(CTI_Group_size(work->members, &work->size));
    if (work->pattern != CTI_VIEW_ALL_TO_ALL) CTI_TRY(find_sink(work, sink));
    CTI_TRY(CTI_ARRAY_RESERVE(&view->records, (size_t)work->size));
    work->now.region = cti_names_find(&view->profile->regions.local, view->region);
    work->now.counter = view->counter;
    return cti_profile_scan(view->profile, sum_location, &work->now);
}

static int check_defined(CTI_View view, const fetch *work)
{
    int defined = work->now.region != CTI_ABSENT;
    CTI_TRY(CTI_Allreduce(work->members, &defined, &defined, 1, CTI_INT, CTI_MAX));
    if (!defined) return CTI_FAIL(CTI_ERR_NOT_FOUND, "CTI_View_fetch: no member has a region \"%s\"", view->region);
    return CTI_SUCCESS;
}

static int move_records(CTI_View view, const fetch *work, CTI_View_record mine)
{
    CTI_Type type = view->record_type;
    CTI_View_record *records = view->records.items;
    CTI_TRY(CTI_Group_world_rank(work->members, work->rank, &mine.rank));
    view->records.count = (size_t)work->size;
    if (work->pattern == CTI_VIEW_ALL_TO_ALL)
        return CTI_Allgather_typed(work->members, &mine, 1, type, records, 1, type);
    if (work->pattern == CTI_VIEW_ALL_TO_ONE) {
        if (work->rank != work->sink) view->records.count = 0;
        return CTI_Gather_typed(work->members, &mine, 1, type, records, 1, type, work->sink);
    }
    view->records.count = 1;
    records[0] = mine;
    return CTI_Bcast_typed(work->members, records, 1, type, work->sink);
}

int CTI_View_fetch(CTI_View view, CTI_Group members, CTI_View_pattern pattern, int sink, CTI_View_span span,
                   const CTI_View_record **records, size_t *count)
{
    const bool complete = view && records && count;
    if (members == CTI_GROUP_NULL) {
        if (!complete) return CTI_FAIL(CTI_ERR_ARGUMENT, "CTI_View_fetch: the view or an output is null");
        *records = NULL;
        *count = 0;
        return CTI_SUCCESS;
    }
    cti_exchange exchange;
    fetch work = {.members = members, .pattern = pattern};
    const int status =
        complete ? prepare(view, sink, span, &work) : CTI_FAIL(CTI_ERR_ARGUMENT, "the view or an output is null");
    CTI_TRY(cti_exchange_begin(__func__, members, CTI_ALL_RANKS, status, &exchange));
    CTI_TRY(check_defined(view, &work));
    const CTI_Region_row before = span == CTI_VIEW_CHANGE ? view->last_sent : (CTI_Region_row){0};
    CTI_TRY(move_records(view, &work, record_between(before, &work.now)));
    if (pattern != CTI_VIEW_ONE_TO_ALL || work.rank == work.sink) view->last_sent = work.now;
    *records = view->records.count ? view->records.items : NULL;
    *count = view->records.count;
    return CTI_SUCCESS;
}
