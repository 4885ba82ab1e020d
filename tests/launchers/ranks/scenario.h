/* Jobs that go wrong on purpose, or lean on a promise of the backends. Each rank appends what it saw to a file, since
 * a launcher that has lost a rank or a link may drop their output. */
#ifndef TESTS_LAUNCHERS_SCENARIO_H
#define TESTS_LAUNCHERS_SCENARIO_H

#include <cti.h>

#define WORLD CTI_GROUP_WORLD

extern int rank, ranks;

/* The rank that dies or leaves: the last but one, so that it has neighbours on both sides. */
extern int victim;

void report(const char *format, ...) CTI_PRINTF(1);

/* Each ends the process with a report unless all is well. */
void must(int status);
void expect(bool condition, const char *what);

/* A meeting outside CTI: one rank gives the signal of that name, and another awaits it. */
void give_signal(const char *name);
void await_signal(const char *name);

/* One allreduce whose result is checked. */
int checked_sum(CTI_Group group, size_t count);

/* Each is called between CTI_Init and CTI_Finalize, and returns the status that ended it. */
#define SCENARIO_LIST(X)    \
    X(die_before)           \
    X(die_inside)           \
    X(die_after)            \
    X(die_at_random)        \
    X(die_sending)          \
    X(die_receiving)        \
    X(die_under_fire)       \
    X(die_among_bystanders) \
    X(finalise_early)       \
    X(write_to_departed)    \
    X(carry_on)             \
    X(abort_job)            \
    X(lose_launcher)        \
    X(cut_link)             \
    X(cut_transfer)         \
    X(strangers_finalise)   \
    X(absent_peers)         \
    X(rest)                 \
    X(wake)                 \
    X(flood)                \
    X(flood_across)         \
    X(rejoin)               \
    X(count_pmix_calls)     \
    X(describe)             \
    X(soak)

#define SCENARIO_DECLARATION(name) int name(void);
SCENARIO_LIST(SCENARIO_DECLARATION)

#endif
