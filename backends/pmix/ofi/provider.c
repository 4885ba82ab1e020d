/* Loading libfabric, and choosing a provider and an interface. */
#include "backends/pmix/ofi/endpoint.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <glob.h>
#include <ifaddrs.h>
#include <limits.h>
#include <net/if.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_DEVICES = 32 };

#define LIBRARY "libfabric.so.1"
#define API_VERSION FI_VERSION(1, 9)

void cti_ofi_save_signals(cti_ofi_signals *saved)
{
    for (int number = 1; number < SIGSYS; number++) sigaction(number, NULL, &saved->actions[number]);
}

void cti_ofi_restore_signals(const cti_ofi_signals *saved)
{
    for (int number = 1; number < SIGSYS; number++) {
        struct sigaction now;
        if (sigaction(number, NULL, &now) == 0 && now.sa_handler != saved->actions[number].sa_handler)
            sigaction(number, &saved->actions[number], NULL);
    }
}

static bool find(void *library, const char *name, void *function_address)
{
    void *function = dlsym(library, name);
    memcpy(function_address, &function, sizeof function);
    return function != NULL;
}

int cti_ofi_load(const CTI_Backend_host *host, cti_libfabric *library)
{
    cti_ofi_signals signals;
    cti_ofi_save_signals(&signals);
    void *handle = dlopen(LIBRARY, RTLD_NOW | RTLD_LOCAL);
    cti_ofi_restore_signals(&signals);
    if (handle && find(handle, "fi_version", &library->version) && find(handle, "fi_getinfo", &library->getinfo) &&
        find(handle, "fi_dupinfo", &library->dupinfo) && find(handle, "fi_freeinfo", &library->freeinfo) &&
        find(handle, "fi_fabric", &library->fabric) && find(handle, "fi_strerror", &library->strerror))
        return CTI_SUCCESS;
    host->fail(CTI_ERR_BACKEND, "cannot load libfabric: %s", dlerror());
    return CTI_ERR_BACKEND;
}

int cti_ofi_version(const CTI_Backend_host *host, unsigned *major, unsigned *minor)
{
    cti_libfabric library;
    CTI_TRY(cti_ofi_load(host, &library));
    *major = FI_MAJOR(library.version());
    *minor = FI_MINOR(library.version());
    return CTI_SUCCESS;
}

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

bool cti_ofi_find_unused_device(char name[CTI_OFI_NAME_SIZE])
{
    const char *asked = variable("FI_PROVIDER");
    const bool uses_tcp = !asked || fnmatch("@(tcp|net|sockets)?(;*)", asked, FNM_EXTMATCH) == 0;
    glob_t devices = {0};
    const bool found = uses_tcp && glob("/sys/class/{infiniband,cxi}/*", GLOB_BRACE, NULL, &devices) == 0;
    if (found) (void)snprintf(name, CTI_OFI_NAME_SIZE, "%s", strrchr(devices.gl_pathv[0], '/') + 1);
    globfree(&devices);
    return found;
}

/* Either name serves both TCP providers, since which one is used depends on the version of libfabric. */
static const char *wanted_interface(void)
{
    return variable("FI_TCP_IFACE") ? variable("FI_TCP_IFACE") : variable("FI_NET_IFACE");
}

static bool has_ip_address(const struct fi_info *info)
{
    const uint32_t format = info->addr_format;
    const cti_ip_address *address = info->src_addr;
    return address && (format == FI_SOCKADDR || format == FI_SOCKADDR_IN || format == FI_SOCKADDR_IN6) &&
           (address->any.sa_family == AF_INET || address->any.sa_family == AF_INET6);
}

/* A job on one node stays on loopback, and any other avoids it. Then IPv4 comes before IPv6. Among offers of equal
 * merit libfabric's order holds, which is by speed. */
static int merit(const struct fi_info *info, bool spans_nodes)
{
    if (!has_ip_address(info)) return 0;
    const cti_ip_address *address = info->src_addr;
    const bool v4 = address->any.sa_family == AF_INET;
    const bool loopback = v4 ? ntohl(address->v4.sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET
                             : IN6_IS_ADDR_LOOPBACK(&address->v6.sin6_addr);
    const bool wanted = wanted_interface() && strcmp(info->domain_attr->name, wanted_interface()) == 0;
    return 4 * wanted + 2 * (loopback != spans_nodes) + v4;
}

/* FI_REMOTE_COMM spares a provider its own shared memory, but rules out loopback even where that was asked for. */
static void ask_for(struct fi_info *hints, bool spans_nodes)
{
    hints->caps = FI_MSG | FI_TAGGED | (spans_nodes && !wanted_interface() ? FI_REMOTE_COMM : 0);
    hints->mode = FI_CONTEXT | FI_CONTEXT2;
    hints->ep_attr->type = FI_EP_RDM;
    hints->tx_attr->msg_order = hints->rx_attr->msg_order = FI_ORDER_SAS;
    hints->domain_attr->threading = FI_THREAD_DOMAIN;
    hints->domain_attr->data_progress = FI_PROGRESS_MANUAL;
    hints->domain_attr->resource_mgmt = FI_RM_ENABLED;
    hints->domain_attr->mr_mode = FI_MR_LOCAL | FI_MR_ALLOCATED | FI_MR_PROV_KEY | FI_MR_VIRT_ADDR | FI_MR_ENDPOINT;
}

static const char *device_name(const struct fi_info *offer)
{
    const struct fi_device_attr *device = offer->nic ? offer->nic->device_attr : NULL;
    return device && device->name ? device->name : offer->domain_attr->name;
}

/* In no fixed unit, and 0 if it is not known. The TCP providers sort their offers by it, but do not report it. */
static size_t speed(const struct fi_info *offer)
{
    if (offer->nic && offer->nic->link_attr && offer->nic->link_attr->speed) return offer->nic->link_attr->speed;
    char path[PATH_MAX], text[32] = "";
    (void)snprintf(path, sizeof path, "/sys/class/net/%s/speed", offer->domain_attr->name);
    FILE *file = fopen(path, "re");
    if (!file) return 0;
    const size_t found = fgets(text, sizeof text, file) ? strtoul(text, NULL, 10) : 0;
    (void)fclose(file);
    return found;
}

static bool have_one_provider(const struct fi_info *a, const struct fi_info *b)
{
    return strcmp(a->fabric_attr->prov_name, b->fabric_attr->prov_name) == 0;
}

/* A fabric's name is that of its subnet, so such offers reach the same peers. */
static bool are_equal(const struct fi_info *a, const struct fi_info *b, bool spans_nodes)
{
    return have_one_provider(a, b) && strcmp(a->fabric_attr->name, b->fabric_attr->name) == 0 &&
           merit(a, spans_nodes) == merit(b, spans_nodes) && speed(a) == speed(b);
}

/* The ranks of a node take the devices that equal the best one in turn. */
static const struct fi_info *spread(const cti_ofi_job *job, const struct fi_info *best)
{
    const struct fi_info *devices[MOST_DEVICES] = {best};
    size_t count = 1;
    for (const struct fi_info *offer = best->next; offer && count < MOST_DEVICES; offer = offer->next) {
        size_t seen = 0;
        while (seen < count && strcmp(device_name(devices[seen]), device_name(offer)) != 0) seen++;
        if (seen == count && are_equal(best, offer, job->spans_nodes)) devices[count++] = offer;
    }
    return devices[(size_t)job->node_index % count];
}

/* NULL if the offer can carry the job, and else why not. */
static const char *objection(const cti_ofi_job *job, const struct fi_info *offer)
{
    const char *provider = offer->fabric_attr->prov_name;
    if (strstr(provider, "ofi_rxd")) return "ofi_rxd hangs or crashes on large messages";
    /* It would accept another node's address, and never send. */
    if (job->spans_nodes && strcmp(provider, "shm") == 0) return "shm carries no messages between nodes";
    return NULL;
}

/* The best offer of one provider, or of libfabric's own first choice if name is NULL. NULL if there is none, and then
 * `refusal` is set if there were some that cannot be used. */
static struct fi_info *best_offer(const cti_ofi *ofi, const char *name, const char **refusal)
{
    const cti_libfabric *library = &ofi->library;
    struct fi_info *hints = library->dupinfo(NULL), *offers = NULL;
    if (!hints) return NULL;
    ask_for(hints, ofi->job.spans_nodes);
    hints->fabric_attr->prov_name = name ? strdup(name) : NULL;
    const int code = library->getinfo(API_VERSION, NULL, NULL, 0, hints, &offers);
    library->freeinfo(hints);
    if (code != 0) {
        ofi->host->log("pmix: no provider %s: %s", name ? name : "in FI_PROVIDER", library->strerror(-code));
        return NULL;
    }
    const struct fi_info *best = offers;
    while (best && (*refusal = objection(&ofi->job, best))) best = best->next;
    for (const struct fi_info *offer = best; offer; offer = offer->next)
        if (have_one_provider(offer, best) && merit(offer, ofi->job.spans_nodes) > merit(best, ofi->job.spans_nodes))
            best = offer;
    struct fi_info *copy = best ? library->dupinfo(spread(&ofi->job, best)) : NULL;
    library->freeinfo(offers);
    return copy;
}

/* Providers read these at the process's first fi_getinfo. The user's own values stay. */
static int set_defaults(const cti_ofi *ofi, const char *provider)
{
    char ranks[16];
    (void)snprintf(ranks, sizeof ranks, "%d", ofi->job.size);
    bool set = setenv("FI_UNIVERSE_SIZE", ranks, false) == 0;
    /* Over TCP, psm3 would look at its sockets in only one poll of twenty, and an idle rank polls seldom. */
    if (provider && strstr(provider, "psm3")) set &= setenv("PSM3_TCP_SKIPPOLL_COUNT", "0:0", false) == 0;
    return set ? CTI_SUCCESS : ofi->host->fail(CTI_ERR_MEMORY, "out of memory");
}

int cti_ofi_choose_provider(cti_ofi *ofi)
{
    const CTI_Backend_host *host = ofi->host;
    const char *asked = variable("FI_PROVIDER"), *interface = wanted_interface();
    const char *refusal = NULL;
    CTI_TRY(set_defaults(ofi, asked));

    /* In libfabric 1.16 and 1.17, net is the faster TCP provider. Later it took tcp's place. */
    ofi->info = best_offer(ofi, asked ? NULL : "net", &refusal);
    if (!ofi->info && !asked) ofi->info = best_offer(ofi, "tcp", &refusal);
    if (!ofi->info && asked && refusal)
        return host->fail(CTI_ERR_BACKEND, "FI_PROVIDER=%s is refused: %s", asked, refusal);
    if (!ofi->info && asked)
        return host->fail(CTI_ERR_BACKEND,
                          "FI_PROVIDER=%s names no libfabric provider that carries reliable messages %s", asked,
                          ofi->job.spans_nodes ? "between nodes" : "within a node");
    if (!ofi->info)
        return host->fail(CTI_ERR_BACKEND, "libfabric offers no TCP provider here: see FI_PROVIDER and FI_TCP_IFACE");

    const char *provider = ofi->info->fabric_attr->prov_name, *domain = ofi->info->domain_attr->name;
    if (!asked && interface && strcmp(domain, interface) != 0)
        return host->fail(CTI_ERR_BACKEND, "provider %s has no interface %s", provider, interface);
    (void)snprintf(ofi->route, sizeof ofi->route, "provider %s on interface %s", provider, domain);
    host->log("pmix: libfabric %u.%u, %s, since %s", FI_MAJOR(ofi->library.version()), FI_MINOR(ofi->library.version()),
              ofi->route, asked ? "FI_PROVIDER asks for it" : "FI_PROVIDER is not set and TCP works everywhere");
    return CTI_SUCCESS;
}

const char *cti_ofi_route(const cti_ofi *ofi)
{
    return ofi->route;
}

static bool suits(const struct ifaddrs *interface)
{
    if (!interface->ifa_addr || interface->ifa_addr->sa_family != AF_INET) return false;
    if (wanted_interface()) return strcmp(interface->ifa_name, wanted_interface()) == 0;
    return (interface->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) == IFF_RUNNING;
}

int cti_ofi_ip_address(const cti_ofi *ofi, cti_ip_address *address)
{
    *address = (cti_ip_address){0};
    if (has_ip_address(ofi->info) && ofi->info->src_addrlen <= sizeof *address) {
        memcpy(address, ofi->info->src_addr, ofi->info->src_addrlen);
        return CTI_SUCCESS;
    }
    struct ifaddrs *interfaces = NULL;
    if (getifaddrs(&interfaces) != 0) interfaces = NULL;
    const struct ifaddrs *interface = interfaces;
    while (interface && !suits(interface)) interface = interface->ifa_next;
    if (interface) memcpy(address, interface->ifa_addr, sizeof address->v4);
    freeifaddrs(interfaces);
    if (address->any.sa_family == AF_INET) return CTI_SUCCESS;
    return ofi->host->fail(CTI_ERR_BACKEND, "this node has no IPv4 interface for others to watch it by");
}
