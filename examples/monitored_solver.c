/* A Jacobi solver for the heat in a rod, which reports to `cti monitor`. The first quarter of the ranks hold three
 * times as many cells as the rest, so there is something to see.
 *
 *   cti monitor job.cti                                   in one terminal, and in another:
 *   CTI_MONITOR=job.cti monitored_solver 200 8            200 rounds on eight thread ranks
 *   CTI_MONITOR=job.cti mpirun -n 8 monitored_solver 200  or on processes, with any backend */
#include <cti.h>

#include <stdio.h>
#include <stdlib.h>

#define TRY(call)                                 \
    do {                                          \
        const int status = (call);                \
        if (status != CTI_SUCCESS) return status; \
    } while (0)

enum { CELLS = 50000, SWEEPS_PER_ROUND = 10 };
enum { SOLVE, HALO, SWEEP, RESIDUAL, REPORT, TIMERS };

typedef struct {
    int rank, ranks;
    size_t cells;
    double *heat; /* with a neighbour's cell at each end */
    double residual;
    CTI_Timers timers;
    size_t timer[TIMERS], residuals;
    CTI_Profile profile;
    CTI_Monitor monitor;
} Solver;

static int swap_cells(const Solver *solver, int neighbour, const double *mine, double *theirs)
{
    if (neighbour < 0 || neighbour == solver->ranks) return CTI_SUCCESS;
    return CTI_Sendrecv(CTI_GROUP_WORLD, mine, 1, CTI_DOUBLE, neighbour, 0, theirs, 1, CTI_DOUBLE, neighbour, 0, NULL);
}

static int exchange_halo(Solver *solver)
{
    TRY(swap_cells(solver, solver->rank - 1, &solver->heat[1], &solver->heat[0]));
    return swap_cells(solver, solver->rank + 1, &solver->heat[solver->cells], &solver->heat[solver->cells + 1]);
}

static int sweep(Solver *solver)
{
    double left = solver->heat[0];
    solver->residual = 0;
    for (size_t i = 1; i <= solver->cells; i++) {
        const double old = solver->heat[i];
        solver->heat[i] = (left + solver->heat[i + 1]) / 2;
        solver->residual += (solver->heat[i] - old) * (solver->heat[i] - old);
        left = old;
    }
    return CTI_SUCCESS;
}

static int sum_residual(Solver *solver)
{
    return CTI_Allreduce(CTI_GROUP_WORLD, &solver->residual, &solver->residual, 1, CTI_DOUBLE, CTI_SUM);
}

static int report(Solver *solver)
{
    if (solver->rank == 0) TRY(CTI_Timers_record(solver->timers, solver->residuals, solver->residual));
    TRY(CTI_Timers_snapshot(solver->timers, solver->profile));
    return CTI_Monitor_dump(solver->monitor, solver->profile, NULL);
}

static int timed(Solver *solver, size_t timer, int (*phase)(Solver *))
{
    TRY(CTI_Timers_start(solver->timers, solver->timer[timer]));
    TRY(phase(solver));
    return CTI_Timers_stop(solver->timers, solver->timer[timer]);
}

static int run_round(Solver *solver)
{
    for (int i = 0; i < SWEEPS_PER_ROUND; i++) {
        TRY(timed(solver, HALO, exchange_halo));
        TRY(timed(solver, SWEEP, sweep));
    }
    TRY(timed(solver, RESIDUAL, sum_residual));
    return timed(solver, REPORT, report);
}

static int instrument(Solver *solver)
{
    TRY(CTI_Timers_create(CTI_GROUP_WORLD, &solver->timers));
    TRY(CTI_Timers_define(solver->timers, "solve", CTI_CLASS_COMPUTATION, &solver->timer[SOLVE]));
    TRY(CTI_Timers_define(solver->timers, "exchange halo", CTI_CLASS_POINT_TO_POINT, &solver->timer[HALO]));
    TRY(CTI_Timers_define(solver->timers, "sweep", CTI_CLASS_COMPUTATION, &solver->timer[SWEEP]));
    TRY(CTI_Timers_define(solver->timers, "sum residual", CTI_CLASS_COLLECTIVE, &solver->timer[RESIDUAL]));
    TRY(CTI_Timers_define(solver->timers, "report", CTI_CLASS_OTHER, &solver->timer[REPORT]));
    TRY(CTI_Timers_define_user_event(solver->timers, "residual", &solver->residuals));
    TRY(CTI_Profile_create(NULL, &solver->profile));
    return CTI_Monitor_open(CTI_GROUP_WORLD, &solver->monitor);
}

static int solve(Solver *solver, long rounds)
{
    TRY(CTI_Group_rank(CTI_GROUP_WORLD, &solver->rank));
    TRY(CTI_Group_size(CTI_GROUP_WORLD, &solver->ranks));
    solver->cells = solver->rank < solver->ranks / 4 ? 3 * CELLS : CELLS;
    solver->heat = calloc(solver->cells + 2, sizeof *solver->heat);
    if (!solver->heat) return CTI_Error_set(CTI_ERR_MEMORY, "out of memory");
    for (size_t i = 1; i <= solver->cells; i++) solver->heat[i] = 1;

    TRY(instrument(solver));
    TRY(CTI_Timers_start(solver->timers, solver->timer[SOLVE]));
    for (long round = 0; round < rounds; round++) TRY(run_round(solver));
    TRY(CTI_Timers_stop(solver->timers, solver->timer[SOLVE]));

    if (CTI_Monitor_problem(solver->monitor)) fprintf(stderr, "%s\n", CTI_Monitor_problem(solver->monitor));
    if (solver->rank == 0) printf("residual %.6g after %ld rounds\n", solver->residual, rounds);
    return CTI_SUCCESS;
}

static int run_rank(void *rounds)
{
    Solver solver = {0};
    const int result = solve(&solver, *(const long *)rounds);
    CTI_Monitor_close(&solver.monitor);
    CTI_Profile_free(&solver.profile);
    CTI_Timers_free(&solver.timers);
    free(solver.heat);
    return result;
}

static int run_process(long rounds)
{
    TRY(CTI_Init(NULL, NULL));
    TRY(run_rank(&rounds));
    return CTI_Finalize();
}

int main(int argc, char **argv)
{
    long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 100;
    const int result = argc > 2 ? CTI_Run((int)strtol(argv[2], NULL, 10), run_rank, &rounds) : run_process(rounds);
    if (result != CTI_SUCCESS) fprintf(stderr, "monitored_solver: %s\n", CTI_Error_message());
    return result == CTI_SUCCESS ? EXIT_SUCCESS : EXIT_FAILURE;
}
