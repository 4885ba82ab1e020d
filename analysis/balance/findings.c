/* "findings": what the time was spent on, and which location is slow. */
#include "analysis/balance/balance.h"

#include <math.h>
#include <stdio.h>

/* A class below this share would show as 0%. */
static const double least_share = 0.005;

/* No location is called slow for less than this share of a location's mean time. */
static const double even_within = 0.01;

/* A location is overloaded if it computes this many times the mean. */
static const double overload = 1.1;

enum { MOST_BUSIEST = 4 };

/* The locations of one kind. */
typedef struct {
    size_t count, communicating, overloaded;
    double total, longest, computation, communication;
    const Load *busiest[MOST_BUSIEST + 1]; /* with room for the one that drops out */
    const Load *least_communicating;
} Peers;

static double communication_of(const Load *load)
{
    return load->time[CTI_CLASS_POINT_TO_POINT] + load->time[CTI_CLASS_COLLECTIVE];
}

static Peers weigh(const Run *run, const Balance *balance, CTI_Location_kind kind)
{
    Peers peers = {0};
    for (size_t i = 0; i < balance->count; i++) {
        const Load *load = &balance->items[i];
        if (run_location(run, load->location)->kind != kind) continue;
        size_t at = cti_size_min(peers.count++, MOST_BUSIEST);
        for (; at > 0 && peers.busiest[at - 1]->time[CTI_CLASS_COMPUTATION] < load->time[CTI_CLASS_COMPUTATION]; at--)
            peers.busiest[at] = peers.busiest[at - 1];
        peers.busiest[at] = load;
        peers.total += load->total;
        peers.longest = fmax(peers.longest, load->total);
        peers.computation += load->time[CTI_CLASS_COMPUTATION];
        peers.communication += communication_of(load);
        if (communication_of(load) > 0 &&
            (!peers.communicating++ || communication_of(load) < communication_of(peers.least_communicating)))
            peers.least_communicating = load;
    }
    for (size_t i = 0; i < balance->count; i++)
        peers.overloaded +=
            run_location(run, balance->items[i].location)->kind == kind &&
            balance->items[i].time[CTI_CLASS_COMPUTATION] > overload * peers.computation / (double)peers.count;
    return peers;
}

static Number readable(const Run *run, double amount)
{
    return number_readable(amount == floor(amount) ? cell_integer((cti_int128)amount) : cell_real(amount), AS_AMOUNT,
                           run->scale);
}

static void find_classes(const Run *run, const Balance *balance, CTI_Table table)
{
    static const char *const titles[] = {"computation", "point-to-point", "collective/sync", "I/O", "other"};
    const double total = balance_total(balance);
    if (total == 0) return;
    double shares[CTI_CLASS_COUNT] = {0};
    for (size_t i = 0; i < balance->count; i++)
        for (size_t each = 0; each < CTI_CLASS_COUNT; each++) shares[each] += balance->items[i].time[each] / total;
    const char *list = "";
    for (size_t next = 0;; shares[next] = 0, next = 0) {
        for (size_t each = 1; each < CTI_CLASS_COUNT; each++)
            if (shares[each] > shares[next]) next = each;
        if (shares[next] < least_share) break;
        list = run_format(run, "%s%s%.0f%% %s", list, *list ? ", " : "", 100 * shares[next], titles[next]);
    }
    TABLE_ROW(table, cell_text("classes"), cell_text(run_format(run, "%s total: %s", readable(run, total).text, list)));
}

/* A location that is slow in I/O, or in code that was not measured, shows by keeping the others waiting. */
static bool find_slowest(const Run *run, const Peers *peers, CTI_Table table)
{
    const double noticeable = even_within * peers->total / (double)peers->count;
    const Load *slowest = peers->busiest[0];
    double own = slowest->time[CTI_CLASS_COMPUTATION];
    double mean = peers->computation / (double)peers->count;
    const bool computes = own - mean > noticeable;
    if (!computes) {
        if (!peers->communicating) return false;
        slowest = peers->least_communicating;
        own = communication_of(slowest);
        mean = peers->communication / (double)peers->communicating;
        if (mean - own <= noticeable) return false;
    }
    const CTI_Location *location = run_location(run, slowest->location);
    const bool is_cpu = location->kind == CTI_LOCATION_CPU;
    const char *text =
        run_format(run, "Slowest%s%s: location %s (rank %d) %s %s (mean %s)", is_cpu ? "" : " ",
                   is_cpu ? "" : CTI_Location_kind_name(location->kind), location->name, location->rank,
                   computes ? "computes" : "waits only", readable(run, own).text, readable(run, mean).text);
    TABLE_ROW(table, cell_text("balance"), cell_text(text));
    return true;
}

static int publish(Run *run, void *state)
{
    (void)state;
    const Balance *balance = run_state(run, &balance_module);
    CTI_Table table = RUN_TABLE(run, "findings", TEXT("topic"), TEXT("text"));
    CTI_Table busiest = RUN_TABLE(run, "findings.busiest", TEXT("kind"), COUNT("locations"), AMOUNT("longest"),
                                  AMOUNT("mean"), COUNT("overloaded"), LOCATION("location"), AMOUNT("computation"));
    find_classes(run, balance, table);
    bool compared = false;
    bool uneven = false;
    for (unsigned kind = 0; kind < CTI_LOCATION_KIND_COUNT; kind++) {
        const Peers peers = weigh(run, balance, kind);
        for (size_t i = 0; i < cti_size_min(peers.count, MOST_BUSIEST); i++)
            TABLE_ROW(busiest, cell_text(CTI_Location_kind_name(kind)), cell_integer(peers.count),
                      cell_real(peers.longest), cell_real(peers.computation / (double)peers.count),
                      cell_integer(peers.overloaded), cell_location(run, peers.busiest[i]->location),
                      cell_real(peers.busiest[i]->time[CTI_CLASS_COMPUTATION]));
        if (peers.count < 2 || !run->scale.ticks_per_second) continue;
        compared = true;
        uneven |= find_slowest(run, &peers, table);
    }
    if (compared && !uneven)
        TABLE_ROW(table, cell_text("balance"), cell_text("Even load: no location lags by more than 1% of its time"));
    return CTI_SUCCESS;
}

MODULE(findings_module, "findings", .needs = {&balance_module}, .publish = publish);
