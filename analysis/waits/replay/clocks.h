/* What messages and collectives prove about the clocks of the traced processes, and the offsets that make them agree.
 * Each process gets one constant offset, so drift is not corrected. */
#ifndef ANALYSIS_WAITS_REPLAY_CLOCKS_H
#define ANALYSIS_WAITS_REPLAY_CLOCKS_H

#include "analysis/waits/base/keymap.h"
#include "analysis/waits/base/processes.h"
#include "analysis/waits/base/wait.h"

typedef enum { FROM_COLLECTIVES, FROM_MESSAGES } ClockSource;

/* What is known of the second process's offset less the first's, where first < second. */
typedef struct {
    uint32_t first, second;
    ClockSource source;
    bool is_distrusted;
    int64_t least, most; /* INT64_MIN and INT64_MAX if there is no bound */
    int64_t estimate;
    uint64_t uncertainty; /* of the estimate; UINT64_MAX if there is none */
} ClockPair;

typedef struct {
    bool may_shift;
    bool keeps_all_pairs;        /* or else a replay forgets them if they are many */
    CTI_ARRAY(uint64_t) offsets; /* by process. The times that are noted include them, and the pairs do not */
    CTI_ARRAY(ClockPair) pairs;
    KeyMap positions;
} Clocks;

/* Something at one process's time `before` happened no later than something at the other's time `after`. */
int clocks_note_order(Clocks *clocks, ClockSource source, uint32_t earlier, uint64_t before, uint32_t later,
                      uint64_t after);

/* Two calls, of which neither could end before the other began. */
int clocks_note_meeting(Clocks *clocks, uint32_t one, Span one_call, uint32_t other, Span other_call);

int clocks_distrust_messages(Clocks *clocks, uint32_t one, uint32_t other);

/* Forgets all that was noted. */
void clocks_forget(Clocks *clocks);

/* Collective. Sets the offsets from what all ranks have noted; the least is 0, and none is above `limit`.
 * If no offsets can satisfy all of that, the clocks drift or the matching is wrong. They are then estimated only if
 * `all_matched`, and otherwise stay as they are. */
int clocks_align(Clocks *clocks, CTI_Group group, bool all_matched, uint64_t limit, bool *changed);

void clocks_free(Clocks *clocks);

#endif
