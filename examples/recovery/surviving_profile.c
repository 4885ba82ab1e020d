/* Keeps aggregating a profile after a rank is killed. The launcher must let the other ranks live:
 *
 *     cti run -n 4 --keep-going surviving_profile [VICTIM]
 *     mpirun --enable-recovery -n 4 surviving_profile [VICTIM]
 *
 * The victim, by default rank 1, kills itself in round 3. */
#include <cti.h>

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { ROUNDS = 5, FATAL_ROUND = 3, MOST_NAMED = 16 };

static void check(int result)
{
    if (result == CTI_SUCCESS) return;
    (void)fprintf(stderr, "surviving_profile: %s\n", CTI_Error_message());
    exit(EXIT_FAILURE);
}

static int report(CTI_Profile profile, CTI_Group group, int round)
{
    CTI_Statistics statistics = NULL;
    const int result = CTI_Statistics_reduce(profile, group, 0, &statistics);
    if (!statistics) return result; /* only the root has them */
    const CTI_Region_statistics *solve = CTI_Statistics_region(statistics, 0, 0);
    printf("round %d: %" PRIu64 " ranks, %" PRIu64 " calls of %s, at most %.1f ms on one rank\n", round,
           solve->locations, solve->calls.sum.whole, solve->name, CTI_Amount_to_double(solve->exclusive.max) / 1e6);
    (void)fflush(stdout);
    return CTI_Statistics_free(&statistics);
}

/* Replaces a failed group with its survivors. */
static void recover(CTI_Group *group)
{
    CTI_Group survivors = CTI_GROUP_NULL;
    check(CTI_Group_shrink(*group, &survivors));

    int rank = 0;
    int failed[MOST_NAMED];
    size_t count = 0;
    check(CTI_Group_rank(survivors, &rank));
    check(CTI_Group_failed(*group, MOST_NAMED, failed, &count));
    for (size_t i = 0; rank == 0 && i < count && i < MOST_NAMED; i++) {
        check(CTI_Group_world_rank(*group, failed[i], &failed[i]));
        printf("lost rank %d\n", failed[i]);
    }
    if (*group != CTI_GROUP_WORLD) check(CTI_Group_free(group));
    *group = survivors;
}

int main(int argc, char **argv)
{
    const long victim = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
    int rank = 0;
    size_t solve = 0;
    CTI_Timers timers = NULL;
    CTI_Profile profile = NULL;
    check(CTI_Init(&argc, &argv));
    check(CTI_Group_rank(CTI_GROUP_WORLD, &rank));
    check(CTI_Timers_create(CTI_GROUP_WORLD, &timers));
    check(CTI_Timers_define(timers, "solve", CTI_CLASS_COMPUTATION, &solve));
    check(CTI_Profile_create(NULL, &profile));

    CTI_Group group = CTI_GROUP_WORLD;
    for (int round = 1; round <= ROUNDS; round++) {
        check(CTI_Timers_start(timers, solve));
        usleep(1000U * (unsigned)(1 + rank % 4));
        if (rank == victim && round == FATAL_ROUND) (void)raise(SIGKILL);
        check(CTI_Timers_stop(timers, solve));
        check(CTI_Timers_snapshot(timers, profile));

        /* A failed collective may have succeeded on some ranks, which are then a round ahead. So after a shrink all
         * go on from the latest round that any has reached. */
        int result = report(profile, group, round);
        while (result == CTI_ERR_PEER) {
            recover(&group);
            int latest = round;
            result = CTI_Allreduce(group, &round, &latest, 1, CTI_INT, CTI_MAX);
            if (result != CTI_SUCCESS) continue;
            round = latest;
            result = report(profile, group, round);
        }
        check(result);
    }
    check(CTI_Profile_free(&profile));
    check(CTI_Timers_free(&timers));
    check(CTI_Finalize());
    return EXIT_SUCCESS;
}
