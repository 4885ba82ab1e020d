#include "tools/verbs/profile.h"

#include "tools/verbs/list.h"

static const char *const sort_names[] = {"exclusive", "inclusive", "calls", "region", "mean", "max", "imbalance", NULL};

static struct {
    bool per_location, user_events;
    SortKey sort;
} settings;

static const Option options[] = {
    {"per-location", .help = "one row for each location and region; --top then counts on each location", option_flag,
     &settings.per_location},
    {"user-events", .help = "show a TAU profile's user events in place of its regions", option_flag,
     &settings.user_events},
    {"sort", .help = "the order of the regions (default: exclusive)", option_choice, &settings.sort, sort_names},
    {0},
};

static int analyse(Input *input)
{
    if (settings.user_events) return profile_user_events(input);
    return settings.per_location ? profile_per_location(input, settings.sort) : profile_summary(input, settings.sort);
}

static int run(Command *command)
{
    if (settings.user_events && (settings.per_location || settings.sort != SORT_EXCLUSIVE))
        return CTI_FAIL(ERR_USAGE, "--user-events cannot go with --per-location or --sort");
    if (settings.per_location && settings.sort > SORT_REGION)
        return CTI_FAIL(ERR_USAGE, "--sort %s compares locations, and cannot go with --per-location",
                        sort_names[settings.sort]);
    return input_with(command, analyse);
}

const Verb verb_profile = {
    .name = "profile",
    .operands = "PATH",
    .summary = "where the time went, and which location is slow",
    .description = "Shows each region's calls and time, summed over locations, with the costliest first. Exclusive "
                   "time leaves out callees. Mean and maximum are of exclusive time, over the locations that ran the "
                   "region; imbalance is the maximum over the mean, and the slowest location is the one with the "
                   "maximum.",
    .takes = TAKES_ALL,
    .options = options,
    .examples = (const Example[]){{"run/", "Show the costliest regions."},
                                  {"--exclude ^MPI_ --sort imbalance run/", "Find uneven computation."},
                                  {"--per-location --include '^solve$' run/", "Compare one region across locations."},
                                  {"--kind gpu --from 2s --to 5s run/", "Look at three seconds of the GPU streams."},
                                  {"--format csv --unit ticks -o profile.csv run/", "Save every region, exactly."},
                                  {0}},
    .run = run,
};
