/* OpenMP tasks: each has its own calls, wherever it runs. A task is (team, creating thread, generation). */
#include "tests/otf2/described.h"

#include <inttypes.h>
#include <stdlib.h>

TestSuite(tasks, .init = start_cti, .fini = end_cti);

#define SWITCH(generation) "ThreadTaskSwitch(2,0," #generation ")"
#define COMPLETE(generation) "ThreadTaskComplete(2,0," #generation ")"

static void check(const char *const locations[], const char *expected)
{
    assert_gives(described((description){locations}), profile_and_faults, expected);
}

/* clang-format off */
static const char *const interleaved =
    "0:+0@0 " SWITCH(1) "@10 +1@10 " SWITCH(2) "@20 +2@20 " SWITCH(1) "@30 -1@70 " COMPLETE(1) "@70 "
    SWITCH(2) "@70 -2@90 " COMPLETE(2) "@90 -0@100";

Test(tasks, interleaved_tasks_are_not_charged_to_each_other)
{
    check(LIST(interleaved), "0,f0,1,100,20\n0,f1,1,50,50\n0,f2,1,30,30\n");
}

Test(tasks, the_events_of_otf2_1_0_mean_the_same)
{
    check(LIST("0:+0@0 OmpTaskSwitch(1)@10 +1@10 OmpTaskSwitch(4294967296)@20 OmpTaskSwitch(1)@30 -1@70 "
               "OmpTaskComplete(1)@70 -0@100"),
          "0,f0,1,100,50\n0,f1,1,50,50\n");
}

Test(tasks, tasks_of_two_threads_may_share_a_generation)
{
    check(LIST("0:" SWITCH(1) "@0 +1@0 ThreadTaskSwitch(2,1,1)@10 +2@10 -2@30 ThreadTaskComplete(2,1,1)@30 "
               SWITCH(1) "@35 -1@40"),
          "0,f1,1,15,15\n0,f2,1,20,20\n");
}

Test(tasks, an_untied_task_takes_its_calls_to_another_thread_and_back)
{
    check(LIST("0:+0@0 " SWITCH(1) "@10 +1@10 +2@15 " SWITCH(0) "@20 " SWITCH(1) "@60 -3@70 -1@80 " COMPLETE(1) "@80 -0@100",
               "0:+0@0 " SWITCH(1) "@20 -2@40 +3@45 " SWITCH(0) "@50 -0@100"),
          "0,f0,1,100,70\n0,f1,1,30,15\n0,f2,1,5,5\n0,f3,0,10,10\n"
          "1,f0,1,100,70\n1,f1,0,30,5\n1,f2,0,20,20\n1,f3,1,5,5\n");
}

Test(tasks, a_task_stays_below_the_team_that_it_starts)
{
    check(LIST("0:" SWITCH(1) "@0 +1@0 ThreadTeamBegin(7)@10 +2@10 ThreadTaskSwitch(7,0,1)@20 +3@20 -3@30 "
               "ThreadTaskComplete(7,0,1)@30 ThreadTaskSwitch(7,0,0)@30 -2@40 ThreadTeamEnd(7)@40 "
               SWITCH(0) "@50 " SWITCH(1) "@90 -1@100 " COMPLETE(1) "@100"),
          "0,f1,1,60,30\n0,f2,1,30,20\n0,f3,1,10,10\n");
}

Test(tasks, calls_left_open_in_a_task_are_repaired)
{
    check(LIST("0:+0@0 " SWITCH(1) "@10 +1@10 " COMPLETE(1) "@30 -0@100"), "0,f0,1,100,80\n0,f1,1,20,20\nrepaired 20: f1=20\n");
    check(LIST("0:+0@0 " SWITCH(1) "@10 +1@10 -1@20 -0@30 +2@40 " SWITCH(0) "@50 -2@60"),
          "0,f0,1,30,20\n0,f1,1,10,10\n0,f2,1,20,20\n");
}
/* clang-format on */

static const char *records_in_window(CTI_Reader reader)
{
    ok(CTI_Reader_select_window(reader, 25, 80));
    return record_text(reader, 0, CTI_READ_CALLS);
}

Test(tasks, a_switch_makes_clipped_records)
{
    assert_gives(described((description){LIST(interleaved)}), records_in_window,
                 "~+f0@25 ~+f2@25 ~-f2@30=5 ~+f1@30 -f1@70=40 ~+f2@70 ~-f2@80=10 ~-f0@80=55");
}

enum { THREADS = 3, TASKS = 6, REGIONS = 5, DEEPEST = 4, STEPS = 1500 };

/* Runs tasks on threads at random, and charges each tick as it passes. Task 0 stands for the implicit ones. */
typedef struct {
    rng random;
    uint64_t time;
    struct {
        unsigned generation, depth, calls[DEEPEST];
        bool running;
    } tasks[TASKS];
    unsigned running[THREADS];
    const char *scripts[THREADS + 1];
    unsigned calls[THREADS][REGIONS], inclusive[THREADS][REGIONS], exclusive[THREADS][REGIONS];
} schedule;

static void pass_tick(schedule *self)
{
    self->time++;
    for (unsigned thread = 0; thread < THREADS; thread++) {
        const unsigned task = self->running[thread];
        unsigned live = 1;
        unsigned top = 0;
        for (unsigned i = 0; i < self->tasks[task].depth; i++) live |= 1U << (top = self->tasks[task].calls[i]);
        self->exclusive[thread][top]++;
        for (unsigned region = 0; region < REGIONS; region++) self->inclusive[thread][region] += live >> region & 1;
    }
}

static const char *act(schedule *self, unsigned thread)
{
    const unsigned task = self->running[thread];
    const unsigned other = (unsigned)rng_below(&self->random, TASKS);
    const uint64_t choice = rng_below(&self->random, 4);
    unsigned *depth = &self->tasks[task].depth;
    if (task && choice == 0 && *depth < DEEPEST) {
        const unsigned region = self->tasks[task].calls[(*depth)++] = 1 + other % (REGIONS - 1);
        self->calls[thread][region]++;
        return text_format("+%u", region);
    }
    if (task && choice == 1 && *depth > 0) return text_format("-%u", self->tasks[task].calls[--*depth]);
    if (choice == 0 || self->tasks[other].running) return "MpiRequestTest(0)";
    const bool completes = task && choice == 1;
    self->tasks[task].running = false;
    self->running[thread] = completes ? 0 : other;
    if (completes) return text_format("ThreadTaskComplete(2,%u,%u)", task, ++self->tasks[task].generation);
    self->tasks[other].running = other != 0;
    return text_format("ThreadTaskSwitch(2,%u,%u)", other, other ? self->tasks[other].generation + 1 : 0);
}

Test(tasks, random_schedules_of_untied_tasks)
{
    for (uint64_t seed = 0; seed < 3; seed++) {
        schedule self = {.random = {seed}, .scripts = {"0:+0@0", "0:+0@0", "0:+0@0"}};
        for (unsigned step = 0; step < STEPS; step++) {
            const unsigned thread = (unsigned)rng_below(&self.random, THREADS);
            self.scripts[thread] = text_format("%s %s@%" PRIu64, self.scripts[thread], act(&self, thread), self.time);
            pass_tick(&self);
        }
        const char *expected = "";
        for (unsigned thread = 0; thread < THREADS; thread++) {
            self.scripts[thread] = text_format("%s " SWITCH(0) "@%d -0@%d", self.scripts[thread], STEPS, STEPS);
            for (unsigned region = 0; region < REGIONS; region++)
                expected = text_format("%s%u,f%u,%u,%u,%u\n", expected, thread, region,
                                       region ? self.calls[thread][region] : 1, self.inclusive[thread][region],
                                       self.exclusive[thread][region]);
        }
        check(self.scripts, expected);
    }
}
