#include "cti/profile/cluster/delegates.h"

#include "cti/collective.h"
#include "cti/profile/model/model.h"
#include "cti/reduce.h"

#include <stdlib.h>

/* A delegate then holds at most 2 MB. */
enum { BLOCK_RANKS = 32, LEAST_RANKS = 64, MOST_BYTES = 64 << 10 };

int cti_delegates_are_worthwhile(const cti_exchange *exchange, CTI_Profile profile, bool *worthwhile)
{
    int size = 0;
    CTI_TRY(CTI_Group_size(exchange->group, &size));
    *worthwhile = false;
    if (size < LEAST_RANKS) return CTI_SUCCESS;
    uint64_t bytes = 0;
    for (size_t i = 0; i < profile->locations.count; i++) bytes += profile->locations.items[i].rows.size;
    CTI_TRY(CTI_Allreduce(exchange->group, &bytes, &bytes, 1, CTI_UINT64, CTI_MAX));
    *worthwhile = bytes <= MOST_BYTES;
    return CTI_SUCCESS;
}

static int delegate_of(const cti_exchange *exchange, int block)
{
    return block == exchange->leader / BLOCK_RANKS ? exchange->leader : block * BLOCK_RANKS;
}

static int gather_block(const cti_exchange *exchange, CTI_Profile profile, int block, int size, CTI_Profile *rows)
{
    const int first = block * BLOCK_RANKS;
    int ranks[BLOCK_RANKS];
    size_t count = 0;
    for (int rank = first; rank < size && count < BLOCK_RANKS; rank++) ranks[count++] = rank;
    CTI_Group group = CTI_GROUP_NULL;
    CTI_TRY(CTI_Group_create(exchange->group, count, ranks, &group));
    const int status = CTI_Profile_gather(profile, group, delegate_of(exchange, block) - first, rows);
    (void)CTI_Group_free(&group);
    return status;
}

static int join_delegates(const cti_exchange *exchange, int size, cti_exchange *among)
{
    const size_t count = ((size_t)size + BLOCK_RANKS - 1) / BLOCK_RANKS;
    int *ranks = calloc(count, sizeof *ranks);
    if (!ranks) return CTI_OUT_OF_MEMORY();
    for (size_t block = 0; block < count; block++) ranks[block] = delegate_of(exchange, (int)block);
    *among = (cti_exchange){.leader = exchange->leader / BLOCK_RANKS, .leads = exchange->leads};
    const int status = CTI_Group_create(exchange->group, count, ranks, &among->group);
    free(ranks);
    return status;
}

int cti_delegates_begin(const cti_exchange *exchange, CTI_Profile profile, cti_delegates *delegates)
{
    int rank = 0;
    int size = 0;
    CTI_TRY(CTI_Group_rank(exchange->group, &rank));
    CTI_TRY(CTI_Group_size(exchange->group, &size));
    const int status = gather_block(exchange, profile, rank / BLOCK_RANKS, size, &delegates->profile);
    if (rank != delegate_of(exchange, rank / BLOCK_RANKS)) return status;
    CTI_TRY(join_delegates(exchange, size, &delegates->exchange));
    return CTI_Agree(delegates->exchange.group, status);
}

void cti_delegates_end(cti_delegates *delegates)
{
    (void)CTI_Profile_free(&delegates->profile);
    if (delegates->exchange.group) (void)CTI_Group_free(&delegates->exchange.group);
}
