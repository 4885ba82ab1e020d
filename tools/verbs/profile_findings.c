#include "tools/verbs/profile_findings.h"

#include "cti/classify.h"
#include "tools/analysis/flat.h"
#include "tools/cli/shared.h"

/* A class below this share would show as 0%. */
static const double least_share = 0.005;

/* No location is called slow for less than this share of a location's mean time. */
static const double even_within = 0.01;

static CTI_Class largest_of(const double shares[CTI_CLASS_COUNT])
{
    CTI_Class largest = 0;
    for (CTI_Class time_class = 1; time_class < CTI_CLASS_COUNT; time_class++)
        if (shares[time_class] > shares[largest]) largest = time_class;
    return largest;
}

static const char *class_title(CTI_Class time_class)
{
    if (time_class == CTI_CLASS_COLLECTIVE) return "collective/sync";
    return time_class == CTI_CLASS_IO ? "I/O" : CTI_Class_name(time_class);
}

static void print_classes(Document *document, const Load *load)
{
    const double total = load_total(load);
    if (total == 0) return;
    double shares[CTI_CLASS_COUNT];
    for (CTI_Class time_class = 0; time_class < CTI_CLASS_COUNT; time_class++)
        shares[time_class] = load_of_class(load, time_class) / total;
    char list[160] = "";
    size_t used = 0;
    for (CTI_Class next = largest_of(shares); shares[next] >= least_share; next = largest_of(shares)) {
        used += (size_t)snprintf(list + used, sizeof list - used, "%s%.0f%% %s", used ? ", " : "", 100 * shares[next],
                                 class_title(next));
        shares[next] = 0;
    }
    document_say(document, "%s total: %s", number_readable(cell_real(total), AS_AMOUNT, document->scale).text, list);
}

static double time_in(const KindLoad *own, CTI_Class time_class)
{
    return CTI_Amount_to_double(own->time[time_class]);
}

static void print_outlier(Document *document, const Input *input, const char *deed, LoadExtreme extreme, double mean)
{
    const CTI_Location *location = input_location(input, extreme.location);
    const bool is_cpu = location->kind == CTI_LOCATION_CPU;
    document_say(document, "Slowest%s%s: location %s (rank %d) %s %s (mean %s)", is_cpu ? "" : " ",
                 is_cpu ? "" : kind_names[location->kind], location->name, location->rank, deed,
                 number_readable(cell_amount(extreme.time), AS_AMOUNT, document->scale).text,
                 number_readable(cell_real(mean), AS_AMOUNT, document->scale).text);
}

/* A location that is slow in I/O, or in code that was not measured, shows by keeping the others waiting. */
static bool print_slowest(Document *document, const Input *input, const KindLoad *own)
{
    double total = 0;
    for (CTI_Class time_class = 0; time_class < CTI_CLASS_COUNT; time_class++) total += time_in(own, time_class);
    const double noticeable = even_within * total / (double)own->locations;
    const double computation = time_in(own, CTI_CLASS_COMPUTATION) / (double)own->locations;
    if (CTI_Amount_to_double(own->most_computation.time) - computation > noticeable) {
        print_outlier(document, input, "computes", own->most_computation, computation);
        return true;
    }
    if (!own->communicating) return false;
    const double communication =
        (time_in(own, CTI_CLASS_POINT_TO_POINT) + time_in(own, CTI_CLASS_COLLECTIVE)) / (double)own->communicating;
    if (communication - CTI_Amount_to_double(own->least_communication.time) <= noticeable) return false;
    print_outlier(document, input, "waits only", own->least_communication, communication);
    return true;
}

void profile_findings_print(Document *document, const Load *load)
{
    print_classes(document, load);
    if (!document->scale.ticks_per_second) return;
    bool compared = false;
    bool uneven = false;
    for (size_t kind = 0; kind < CTI_LOCATION_KIND_COUNT; kind++) {
        if (load->kinds[kind].locations < 2) continue;
        compared = true;
        uneven |= print_slowest(document, load->input, &load->kinds[kind]);
    }
    if (compared && !uneven)
        document_say(document, "Even load: no location lags by more than %.0f%% of its time", 100 * even_within);
}
