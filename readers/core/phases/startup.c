/* Finding when each process leaves MPI_Init and enters MPI_Finalize. Its other threads and its GPU streams do not show
 * that, so the thread that makes the calls is read ahead. */
#include "readers/core/location_reader.h"

#include "cti/collective.h"
#include "cti/reduce.h"

static int list_processes(CTI_Reader reader)
{
    cti_phases *phases = &reader->phases;
    for (size_t i = 0; i < reader->catalog.locations.count; i++) {
        const CTI_Location *location = &reader->catalog.locations.items[i];
        if (location->kind != CTI_LOCATION_CPU) continue;
        if (cti_map_get(&phases->startup_by_rank, (uint64_t)location->rank) != CTI_ABSENT) continue;
        CTI_TRY(CTI_ARRAY_PUSH(&phases->startups, (cti_startup){.first_thread = i}));
        CTI_TRY(cti_map_put(&phases->startup_by_rank, (uint64_t)location->rank, phases->startups.count - 1));
    }
    return CTI_SUCCESS;
}

static bool defines_either_call(const cti_phases *phases)
{
    for (size_t i = 0; i < phases->marks.count; i++)
        if (phases->marks.items[i] & (CTI_MARK_INIT | CTI_MARK_FINALIZE)) return true;
    return false;
}

/* A wrapper's MPI_Init may hold the library's, so *open_inits counts them. True once either call has been found. */
static bool scan_calls(const cti_phases *phases, const cti_sink *sink, size_t *open_inits, cti_startup *startup)
{
    for (const CTI_Record *call = sink->records.items; call < sink->records.items + sink->records.count; call++) {
        const uint8_t marks = phases->marks.items[call->region];
        if (marks & CTI_MARK_FINALIZE) {
            startup->has_finalize = true;
            startup->finalize_start = call->time;
            return true;
        }
        if (!(marks & CTI_MARK_INIT)) continue;
        if (call->kind == CTI_RECORD_ENTER) {
            ++*open_inits;
        } else if (--*open_inits == 0) {
            startup->has_init = true;
            startup->init_end = call->time;
            return true;
        }
    }
    return false;
}

static int find_first_call(CTI_Reader reader, cti_location_reader *source, cti_startup *startup)
{
    CTI_TRY(cti_phases_mark_regions(reader));
    bool is_done = !defines_either_call(&reader->phases);
    for (size_t open_inits = 0; source->events && !is_done;) {
        CTI_TRY(cti_location_reader_next(source));
        CTI_TRY(cti_phases_mark_regions(reader));
        is_done = source->sink.records.count && scan_calls(&reader->phases, &source->sink, &open_inits, startup);
    }
    return CTI_SUCCESS;
}

/* This is nearly the whole location, and so is read without records, which is faster. */
static int find_finalize(CTI_Reader reader, cti_startup *startup)
{
    if (startup->knows_finalize) return CTI_SUCCESS;
    cti_location_reader source;
    int status = cti_location_reader_open(&source, reader, startup->caller, CTI_READ_AHEAD | CTI_READ_PROFILE, false);
    source.sink.closes_at_finalize = true;
    while (status == CTI_SUCCESS && source.events) status = cti_location_reader_next(&source);
    startup->knows_finalize = status == CTI_SUCCESS;
    startup->has_finalize = source.sink.phase == CTI_AFTER_WINDOW;
    startup->finalize_start = source.sink.now;
    cti_location_reader_close(&source);
    return status;
}

static int look_at_thread(CTI_Reader reader, size_t thread, cti_startup *startup)
{
    cti_location_reader source;
    startup->caller = thread;
    int status = cti_location_reader_open(&source, reader, thread, CTI_READ_AHEAD | CTI_READ_CALLS, false);
    if (status == CTI_SUCCESS) status = find_first_call(reader, &source, startup);
    cti_location_reader_close(&source);
    return status;
}

static int look_at_process(CTI_Reader reader, cti_startup *startup)
{
    if (startup->is_known) return CTI_SUCCESS;
    size_t thread = startup->first_thread;
    do {
        if (reader->catalog.locations.items[thread].kind == CTI_LOCATION_CPU)
            CTI_TRY(look_at_thread(reader, thread, startup));
        CTI_TRY(cti_next_thread(reader, thread, &thread));
    } while (thread != startup->first_thread && !startup->has_init && !startup->has_finalize);
    startup->is_known = true;
    startup->knows_finalize = !startup->has_init; /* the search for the one would have met the other */
    return CTI_SUCCESS;
}

/* The index of the location's process, or CTI_ABSENT if that has no thread. */
static size_t process_of(const struct CTI_Reader_s *reader, size_t location)
{
    return cti_map_get(&reader->phases.startup_by_rank, (uint64_t)reader->catalog.locations.items[location].rank);
}

int cti_startup_of(CTI_Reader reader, size_t location, cti_startup *startup)
{
    const size_t process = process_of(reader, location);
    *startup = (cti_startup){0};
    if (process == CTI_ABSENT) return CTI_SUCCESS;
    CTI_TRY(look_at_process(reader, &reader->phases.startups.items[process]));
    *startup = reader->phases.startups.items[process];
    return CTI_SUCCESS;
}

int cti_startup_and_shutdown_of(CTI_Reader reader, size_t location, cti_startup *startup)
{
    CTI_TRY(cti_startup_of(reader, location, startup));
    if (!startup->has_init) return CTI_SUCCESS;
    CTI_TRY(find_finalize(reader, &reader->phases.startups.items[process_of(reader, location)]));
    return cti_startup_of(reader, location, startup);
}

/* A process's other locations may be read by several ranks, so one finds its MPI_Finalize for all. */
static int look_at_own_processes(CTI_Reader reader)
{
    int rank = 0;
    int ranks = 0;
    CTI_TRY(CTI_Group_rank(reader->group, &rank));
    CTI_TRY(CTI_Group_size(reader->group, &ranks));
    CTI_TRY(list_processes(reader));
    for (size_t i = 0; i < reader->catalog.locations.count; i++) {
        const size_t process = process_of(reader, i);
        if (!reader->catalog.locations.items[i].selected || process == CTI_ABSENT) continue;
        if (process % (size_t)ranks != (size_t)rank) continue;
        cti_startup *startup = &reader->phases.startups.items[process];
        CTI_TRY(look_at_process(reader, startup));
        if (i != startup->caller) CTI_TRY(find_finalize(reader, startup));
    }
    return CTI_SUCCESS;
}

static int warn_of_no_init(cti_catalog *catalog)
{
    return cti_catalog_warn(catalog, "it has no call of MPI_Init, so --no-startup finds no start-up to leave out");
}

static int warn_of_missing_inits(CTI_Reader reader)
{
    size_t with = 0;
    size_t without = 0;
    for (size_t i = 0; i < reader->phases.startups.count; i++) {
        const cti_startup *startup = &reader->phases.startups.items[i];
        with += startup->has_init;
        without += startup->is_known && !startup->has_init;
    }
    if (!with) return warn_of_no_init(&reader->catalog);
    if (!without) return CTI_SUCCESS;
    return cti_catalog_warn(&reader->catalog,
                            "%zu of %zu ranks have no call of MPI_Init, so --no-startup keeps their start", without,
                            with + without);
}

/* A profile has no times to find. */
static int check_profile(CTI_Reader reader)
{
    if (reader->format->defines_regions_by_location) CTI_TRY(cti_reader_learn_regions(reader, 0, false));
    CTI_TRY(cti_phases_mark_regions(reader));
    return defines_either_call(&reader->phases) ? CTI_SUCCESS : warn_of_no_init(&reader->catalog);
}

int cti_find_startups(CTI_Reader reader)
{
    if (!reader->catalog.input.has_records) return CTI_Agree(reader->group, check_profile(reader));
    CTI_TRY(CTI_Agree(reader->group, look_at_own_processes(reader)));
    cti_startup *all = reader->phases.startups.items;
    const size_t words = reader->phases.startups.count * sizeof *all / sizeof(uint64_t);
    CTI_TRY(CTI_Allreduce(reader->group, all, all, words, CTI_UINT64, CTI_MAX));
    return CTI_Agree(reader->group, warn_of_missing_inits(reader));
}

int CTI_Reader_working_time(CTI_Reader reader, size_t location, uint64_t *from, uint64_t *to)
{
    CTI_READER_REQUIRE(reader && from && to);
    CTI_TRY(cti_reader_check_index(__func__, "location", location, reader->catalog.locations.count));
    cti_startup startup = {0};
    if (reader->catalog.input.no_startup) CTI_TRY(cti_startup_and_shutdown_of(reader, location, &startup));
    *from = startup.has_init ? cti_reader_add_offset(reader, location, startup.init_end) : 0;
    *to = startup.has_finalize ? cti_reader_add_offset(reader, location, startup.finalize_start) : UINT64_MAX;
    return CTI_SUCCESS;
}
