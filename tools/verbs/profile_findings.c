#include "tools/verbs/profile_findings.h"

#include "cti/classify.h"
#include "tools/analysis/flat.h"
#include "tools/frame/shared.h"

/* A class below this share would show as 0%. */
static const double least_share = 0.005;

/* Up to this far above the mean, no location is called slow. */
static const double even_within = 0.02;

static CTI_Class largest_of(const double shares[CTI_CLASS_COUNT])
{
    CTI_Class largest = 0;
    for (CTI_Class time_class = 1; time_class < CTI_CLASS_COUNT; time_class++)
        if (shares[time_class] > shares[largest]) largest = time_class;
    return largest;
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
                                 CTI_Class_name(next));
        shares[next] = 0;
    }
    document_say(document, "%s in all: %s", number_readable(cell_real(total), AS_AMOUNT, document->scale).text, list);
}

static void print_slowest(Document *document, const Load *load, size_t kind)
{
    const KindLoad *own = &load->kinds[kind];
    const double sum = CTI_Amount_to_double(own->time[CTI_CLASS_COMPUTATION]);
    if (own->locations < 2 || sum == 0) return;
    const double excess = CTI_Amount_to_double(own->most_computation) * (double)own->locations / sum - 1;
    const char *space = kind == CTI_LOCATION_CPU ? "" : " ";
    const char *kind_name = kind == CTI_LOCATION_CPU ? "" : kind_names[kind];
    if (excess <= even_within) {
        document_say(document, "Even load: no %s%slocation computes more than %.0f%% above the mean", kind_name, space,
                     100 * even_within);
        return;
    }
    const CTI_Location *slowest = input_location(load->input, own->slowest);
    document_say(document, "Slowest%s%s: location %s (rank %d) computes for %s, %.0f%% above the mean", space,
                 kind_name, slowest->name, slowest->rank,
                 number_readable(cell_amount(own->most_computation), AS_AMOUNT, document->scale).text, 100 * excess);
}

void profile_findings_print(Document *document, const Load *load)
{
    print_classes(document, load);
    if (!document->scale.ticks_per_second) return;
    for (size_t kind = 0; kind < CTI_LOCATION_KIND_COUNT; kind++) print_slowest(document, load, kind);
}
