/* Loading libfabric, and choosing a provider and an interface. */
#include "backends/pmix/ofi/endpoint.h"

#include <dlfcn.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <stdio.h>
#include <stdlib.h>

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

/* A job on one node stays on loopback, and any other avoids it. Then IPv4 comes before IPv6. */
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

/* The best offer of one provider, or of libfabric's own first choice if name is NULL. NULL if there is none. */
static struct fi_info *best_offer(const cti_ofi *ofi, const char *name)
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
    /* shm would accept another node's address, and never send. */
    const struct fi_info *best = offers;
    while (best && ofi->job.spans_nodes && strcmp(best->fabric_attr->prov_name, "shm") == 0) best = best->next;
    for (const struct fi_info *offer = best; offer; offer = offer->next)
        if (strcmp(offer->fabric_attr->prov_name, best->fabric_attr->prov_name) == 0 &&
            merit(offer, ofi->job.spans_nodes) > merit(best, ofi->job.spans_nodes))
            best = offer;
    struct fi_info *copy = best ? library->dupinfo(best) : NULL;
    library->freeinfo(offers);
    return copy;
}

int cti_ofi_choose_provider(cti_ofi *ofi)
{
    const CTI_Backend_host *host = ofi->host;
    const char *asked = variable("FI_PROVIDER"), *interface = wanted_interface();
    /* In libfabric 1.16 and 1.17, net is the faster TCP provider. Later it took tcp's place. */
    ofi->info = best_offer(ofi, asked ? NULL : "net");
    if (!ofi->info && !asked) ofi->info = best_offer(ofi, "tcp");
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
