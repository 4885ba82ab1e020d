#include "analysis/waits/tables/efficiency.h"

#include "analysis/waits/tables/notes.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    long double startup; /* in MPI_Init and MPI_Finalize, which the others leave out */
    long double elapsed;
    long double useful; /* outside MPI calls */
    long double ideal;  /* that, its waits and its time in MPI_File calls; NaN if the waits are unknown */
} RankTimes;

typedef struct {
    bool is_mpi;
    CallKind call;
} RegionKind;

typedef struct {
    CTI_ARRAY(RankTimes) ranks;  /* in the order of locations; once merged, of all on rank 0 */
    CTI_ARRAY(RegionKind) kinds; /* by the reader's region */
} Efficiency;

static int begin(Run *run, void *state)
{
    (void)state;
    if (run->input->has_records) {
        source_of(run)->wanted.matching = source_of(run)->wanted.waits = true;
        return CTI_SUCCESS;
    }
    run->reads |= CTI_READ_PROFILE;
    if (run->metric->ticks_per_second) return CTI_SUCCESS;
    return CTI_FAIL(CTI_ERR_UNSUPPORTED, "efficiency needs times, but the metric %s of %s is a count",
                    run->metric->name, run->input->path);
}

static int end_location(Run *run, void *state, size_t location, const CTI_Location_summary *summary)
{
    if (run->input->has_records || !is_main_thread(run_location(run, location))) return CTI_SUCCESS;
    if (summary->row_count == 0) return CTI_SUCCESS; /* as in a trace, a rank with no time does not count */
    Efficiency *efficiency = state;
    while (efficiency->kinds.count < run->regions.count) {
        const CTI_Region *region = NULL;
        CTI_TRY(CTI_Reader_region(run->reader, efficiency->kinds.count, &region));
        CTI_TRY(CTI_ARRAY_PUSH(&efficiency->kinds, (RegionKind){is_mpi_call(region), call_kind_of(region)}));
    }
    RankTimes times = {.ideal = NAN};
    long double longest[CALL_KIND_COUNT] = {0}; /* a wrapper's call may hold the library's */
    for (size_t i = 0; i < summary->row_count; i++) {
        const CTI_Profile_row *row = &summary->rows[i];
        const RegionKind kind = efficiency->kinds.items[row->region];
        if (row->inclusive > longest[kind.call]) longest[kind.call] = row->inclusive;
        times.elapsed += row->exclusive;
        if (!kind.is_mpi) times.useful += row->exclusive;
    }
    /* With their callees, since TAU merges its profiles by MPI calls inside MPI_Finalize. */
    times.startup = fminl(longest[CALL_INIT] + longest[CALL_FINALIZE], times.elapsed);
    times.elapsed -= times.startup;
    times.useful = fminl(times.useful, times.elapsed);
    CTI_TRY(CTI_ARRAY_RESERVE(&efficiency->ranks, run->share_count));
    return CTI_ARRAY_PUSH(&efficiency->ranks, times);
}

static RankTimes traced_times(const Tally tallies[], size_t location, cti_uint128 waited)
{
    const TallyRow thread = tally_get(&tallies[TALLY_THREADS], (Key){location, 0});
    const TallyRow init = tally_get(&tallies[TALLY_MPI], (Key){location, CALL_INIT});
    const cti_uint128 startup = init.time + tally_get(&tallies[TALLY_MPI], (Key){location, CALL_FINALIZE}).time;
    const cti_uint128 in_files = tally_get(&tallies[TALLY_MPI], (Key){location, CALL_FILE}).time;
    const cti_uint128 useful = thread.time - thread.extra;
    const long double elapsed = (long double)(thread.time - startup);
    const long double ideal = (long double)(useful + (waited - init.extra) + in_files);
    return (RankTimes){(long double)startup, elapsed, (long double)useful, fminl(ideal, elapsed)};
}

static int list_traced_ranks(const Run *run, Efficiency *efficiency, Tally *waits)
{
    const Tally *tallies = source_of(run)->results.tallies;
    TALLY_EACH(row, &tallies[TALLY_WAITS])
    {
        if (pattern_in(row->key.first) != WAIT_AT_OMP_BARRIER)
            CTI_TRY(tally_add(waits, (Key){row->key.second, 0}, row->time, 0));
    }
    for (size_t location = 0; location < run->input->location_count; location++) {
        const Key key = {location, 0};
        if (is_main_thread(run_location(run, location)) && tally_get(&tallies[TALLY_THREADS], key).time)
            CTI_TRY(CTI_ARRAY_PUSH(&efficiency->ranks, traced_times(tallies, location, tally_get(waits, key).time)));
    }
    return CTI_SUCCESS;
}

static int merge(Run *run, void *state)
{
    Efficiency *efficiency = state;
    if (run->input->has_records) {
        Tally waits = {0};
        const int result = list_traced_ranks(run, efficiency, &waits);
        tally_free(&waits);
        return result;
    }
    return RUN_GATHER(run, &efficiency->ranks);
}

static uint64_t ticks_per_second(const Run *run)
{
    return run->input->has_records ? run->clock.ticks_per_second : run->scale.ticks_per_second;
}

/* Without all the waits, time that is waiting would pass for transfer. */
static bool knows_all_waits(const Run *run)
{
    for (Pattern pattern = 0; pattern < WAIT_AT_OMP_BARRIER; pattern++)
        if (pattern_gap(source_of(run), pattern)) return false;
    return true;
}

RunEfficiency efficiency_of_run(const Run *run)
{
    const Efficiency *efficiency = run_state(run, &efficiency_module);
    RankTimes most = {.ideal = NAN};
    long double useful = 0;
    for (size_t i = 0; i < efficiency->ranks.count; i++) {
        const RankTimes times = efficiency->ranks.items[i];
        most = (RankTimes){fmaxl(most.startup, times.startup), fmaxl(most.elapsed, times.elapsed),
                           fmaxl(most.useful, times.useful), fmaxl(most.ideal, times.ideal)};
        useful += times.useful;
    }
    if (!knows_all_waits(run)) most.ideal = NAN;
    const long double mean = useful / (long double)efficiency->ranks.count;
    return (RunEfficiency){efficiency->ranks.count, most.elapsed, most.startup, (double)(mean / ticks_per_second(run)),
                           .factors = {[FACTOR_PARALLEL] = (double)(mean / most.elapsed),
                                       [FACTOR_LOAD_BALANCE] = (double)(mean / most.useful),
                                       [FACTOR_COMMUNICATION] = (double)(most.useful / most.elapsed),
                                       [FACTOR_SERIALISATION] = (double)(most.useful / most.ideal),
                                       [FACTOR_TRANSFER] = (double)(most.ideal / most.elapsed)}};
}

static void add_run(CTI_Table table, const Run *run, uint64_t table_ticks_per_second)
{
    const RunEfficiency own = efficiency_of_run(run);
    const long double to_table = (long double)table_ticks_per_second / ticks_per_second(run);
    add_wait_notes(run);
    TABLE_ROW(table, cell_text(run_keep(run, run->input->path)), cell_integer(own.ranks),
              cell_value(own.elapsed * to_table), cell_real(own.factors[FACTOR_PARALLEL]),
              cell_real(own.factors[FACTOR_LOAD_BALANCE]), cell_real(own.factors[FACTOR_COMMUNICATION]),
              cell_real(own.factors[FACTOR_SERIALISATION]), cell_real(own.factors[FACTOR_TRANSFER]),
              cell_value(own.startup * to_table));
}

static int compare(Run runs[], size_t count)
{
    const CTI_Column_type time = runs->input->has_records ? CTI_COLUMN_TIME : CTI_COLUMN_AMOUNT;
    CTI_Table table = RUN_TABLE(runs, "efficiency", TEXT("path"), COUNT("ranks"), {"elapsed", time, 0, false},
                                SHARE("parallel"), SHARE("load_balance"), SHARE("communication"),
                                SHARE("serialisation"), SHARE("transfer"), {"startup", time, 0, false});
    for (size_t i = 0; i < count; i++) add_run(table, &runs[i], ticks_per_second(runs));
    return CTI_SUCCESS;
}

static void free_efficiency(void *state)
{
    free(((Efficiency *)state)->ranks.items);
    free(((Efficiency *)state)->kinds.items);
}

MODULE(efficiency_module, "efficiency", .state_size = sizeof(Efficiency), .needs = {&clocks_module}, .begin = begin,
       .end_location = end_location, .merge = merge, .compare = compare, .free = free_efficiency);
