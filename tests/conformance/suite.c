#include "suite.h"

#include "check.h"

#include <fnmatch.h>

static const conformance_case *const tables[] = {
    group_cases,    message_cases,  request_cases,     collective_cases,  uneven_cases, typed_cases,
    operator_cases, reduce_cases,   reduce_form_cases, nonblocking_cases, blob_cases,   handle_cases,
    event_cases,    argument_cases, traffic_cases,     mismatch_cases,    huge_cases,
};

static bool is_selected(const selection *chosen, const char *name)
{
    for (size_t i = 0; i < chosen->pattern_count; i++)
        if (fnmatch(chosen->patterns[i], name, 0) == 0) return true;
    return chosen->pattern_count == 0 && fnmatch("huge.*", name, 0) != 0;
}

/* The selected case with this index, or NULL past the last. */
static const conformance_case *selected(const selection *chosen, size_t index)
{
    for (size_t table = 0; table < LENGTH(tables); table++)
        for (const conformance_case *each = tables[table]; each->name; each++)
            if (is_selected(chosen, each->name) && index-- == 0) return each;
    return NULL;
}

size_t conformance_list(const selection *chosen, FILE *out)
{
    size_t count = 0;
    for (const conformance_case *each = NULL; (each = selected(chosen, count)); count++)
        if (out) (void)fprintf(out, "%s\n", each->name);
    return count;
}

party party_of(CTI_Group group, uint64_t seed)
{
    party p = {.group = group, .size = 1, .seed = seed};
    SUCCEEDS(CTI_Group_rank(group, &p.rank));
    SUCCEEDS(CTI_Group_size(group, &p.size));
    p.next = (p.rank + 1) % p.size;
    p.previous = (p.rank + p.size - 1) % p.size;
    p.last = p.size - 1;
    return p;
}

/* The number of ranks on which the case failed, and the lowest of them. */
static int run_case(const party *world, const conformance_case *each, int *lowest)
{
    check_begin(each->name, world->rank);
    CTI_Group group = CTI_GROUP_NULL;
    if (SUCCEEDS(CTI_Group_dup(world->group, &group))) {
        const party p = party_of(group, world->seed);
        each->run(&p);
        SUCCEEDS(CTI_Group_free(&group));
    }
    int failed = !check_end();
    *lowest = failed ? world->rank : world->size;
    if (!SUCCEEDS(CTI_Allreduce(world->group, &failed, &failed, 1, CTI_INT, CTI_SUM))) return world->size;
    if (failed) SUCCEEDS(CTI_Allreduce(world->group, lowest, lowest, 1, CTI_INT, CTI_MIN));
    return failed;
}

bool conformance_run(CTI_Group world, const selection *chosen, FILE *out)
{
    check_begin("start", 0);
    const party p = party_of(world, chosen->seed);
    const bool reports = out && p.rank == 0;
    size_t passed = 0;
    size_t failed = 0;
    size_t skipped = 0;
    const conformance_case *each = NULL;
    for (size_t i = 0; (each = selected(chosen, i)); i++) {
        if (p.size < each->min_ranks) {
            skipped++;
            if (reports) (void)fprintf(out, "skipped %-30s needs %d ranks\n", each->name, each->min_ranks);
            continue;
        }
        const uint64_t start = CTI_Time();
        int lowest = 0;
        const int ranks = run_case(&p, each, &lowest);
        *(ranks ? &failed : &passed) += 1;
        if (!reports) continue;
        if (ranks)
            (void)fprintf(out, "FAILED  %-30s on rank %d and %d more\n", each->name, lowest, ranks - 1);
        else
            (void)fprintf(out, "passed  %-30s %7.1f ms\n", each->name, (double)(CTI_Time() - start) / 1e6);
        (void)fflush(out);
    }
    if (reports)
        (void)fprintf(out, "backend %s, ranks %d: %zu passed, %zu failed, %zu skipped\n", CTI_Backend_name(world),
                      p.size, passed, failed, skipped);
    return failed == 0;
}
