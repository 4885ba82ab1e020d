#include "cti/runtime/modules.h"

#include "backends/local/job.h"
#include "backends/serial/serial.h"
#include "backends/threads/threads.h"
#include "cti/base/checked.h"
#include "cti/base/log.h"
#include "cti/base/settings.h"
#include "cti/p2p/endpoint.h"
#include "cti/runtime.h"
#include "cti/runtime/mpi_module.h"

#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <string.h>

#define PREFIX "cti-"
#define SUFFIX ".so"

static const CTI_Backend *const built_in[] = {&cti_serial_backend, &cti_threads_backend, &cti_local_backend};

/* Adds the modules in folder + below. `below` is a glob pattern, and `folder` is taken literally. */
static void search(const char *folder, size_t length, const char *below, glob_t *found)
{
    char pattern[2 * PATH_MAX + 64];
    size_t at = 0;
    for (size_t i = 0; i < length && i < PATH_MAX; i++) {
        if (strchr("*?[\\", folder[i])) pattern[at++] = '\\';
        pattern[at++] = folder[i];
    }
    (void)snprintf(pattern + at, sizeof pattern - at, "%s/" PREFIX "*" SUFFIX, below);
    (void)glob(pattern, found->gl_pathv ? GLOB_APPEND : 0, NULL, found); /* a folder may well have none */
}

/* Every module file, in order of precedence. End it with globfree. */
static glob_t find_modules(void)
{
    glob_t found = {0};
    for (const char *path = cti_setting_get(CTI_SETTING_BACKEND_PATH); path && *path; path += *path == ':') {
        const size_t length = strcspn(path, ":");
        if (length) search(path, length, "", &found);
        path += length;
    }
    Dl_info library;
    struct link_map *object = NULL; /* it has no name if CTI is linked into the program */
    char path[PATH_MAX];
    if (dladdr1(built_in, &library, (void **)&object, RTLD_DL_LINKMAP) &&
        realpath(*object->l_name ? object->l_name : "/proc/self/exe", path)) {
        const size_t length = (size_t)(strrchr(path, '/') - path);
        search(path, length, "/cti", &found);
        search(path, length, "/backends/*", &found); /* a build folder */
    }
    return found;
}

/* A module's file has its backend's name and, after a dash, perhaps a variant: cti-mpi-mpich.so. */
static const char *stem_of(const char *file)
{
    return strrchr(file, '/') + 1 + strlen(PREFIX);
}

static bool has_stem(const char *file, const char *stem)
{
    return strncmp(stem_of(file), stem, strlen(stem)) == 0 && strcmp(stem_of(file) + strlen(stem), SUFFIX) == 0;
}

static const char *file_with_stem(const glob_t *modules, const char *stem)
{
    for (size_t i = 0; i < modules->gl_pathc; i++)
        if (has_stem(modules->gl_pathv[i], stem)) return modules->gl_pathv[i];
    return NULL;
}

static const char *mpi_stem(const glob_t *modules)
{
    const char *wanted = cti_mpi_module_wanted();
    if (wanted) return wanted;
    return !file_with_stem(modules, "mpi-openmpi") && file_with_stem(modules, "mpi-mpich") ? "mpi-mpich"
                                                                                           : "mpi-openmpi";
}

static int load_file(const char *file, const char *stem, const CTI_Backend **backend)
{
    void *module = NULL;
    CTI_TRY(cti_module_open(file, stem, &module));
    const CTI_Backend *table = dlsym(module, "CTI_Backend_module");
    if (!table) return CTI_FAIL(CTI_ERR_BACKEND, "%s does not define CTI_Backend_module", file);
    if (table->abi != CTI_BACKEND_ABI || table->size < offsetof(CTI_Backend, sleep))
        return CTI_FAIL(CTI_ERR_BACKEND, "%s was built for backend ABI %u, and this is %d", file, table->abi,
                        CTI_BACKEND_ABI);
    if (!table->name || !table->probe || !table->open || !table->send || !table->progress || !table->close)
        return CTI_FAIL(CTI_ERR_BACKEND, "%s lacks a slot that every backend needs", file);
    cti_log("loaded %s", file);
    *backend = table;
    return CTI_SUCCESS;
}

static int refuse_missing(const char *name, const char *stem)
{
    if (strcmp(name, "mpi") == 0 || strcmp(name, "pmix") == 0)
        return CTI_FAIL(CTI_ERR_BACKEND, "backend %s is not installed: there is no " PREFIX "%s" SUFFIX, name, stem);
    return CTI_FAIL(
        CTI_ERR_BACKEND,
        "unknown backend '%s': it is not serial, threads, local, pmix or mpi, and CTI_BACKEND_PATH has no " PREFIX
        "%s" SUFFIX,
        name, stem);
}

int cti_backend_load(const char *name, const CTI_Backend **backend)
{
    for (size_t i = 0; i < CTI_LENGTH(built_in); i++) {
        if (strcmp(built_in[i]->name, name) != 0) continue;
        *backend = built_in[i];
        return CTI_SUCCESS;
    }
    glob_t modules = find_modules();
    const char *stem = strcmp(name, "mpi") == 0 ? mpi_stem(&modules) : name;
    const char *file = file_with_stem(&modules, stem);
    const int status = file ? load_file(file, stem, backend) : refuse_missing(name, stem);
    globfree(&modules);
    return status;
}

typedef struct {
    void (*visit)(const CTI_Backend_info *info, void *arg);
    void *arg;
} visitor;

/* backend is NULL if it could not be loaded, and then the error text says why. */
static void show(const visitor *to, const char *name, const char *file, const CTI_Backend *backend)
{
    char detail[CTI_ERROR_TEXT_SIZE] = "";
    const bool available = backend && backend->probe(&cti_unattached_host, detail, sizeof detail) == CTI_SUCCESS;
    if (!available) (void)snprintf(detail, sizeof detail, "%s", CTI_Error_message());
    to->visit(&(CTI_Backend_info){.name = name, .module = file, .detail = detail, .available = available}, to->arg);
}

static void show_module(const visitor *to, const glob_t *modules, const char *file)
{
    char stem[NAME_MAX + 1];
    (void)snprintf(stem, sizeof stem, "%.*s", (int)(strlen(stem_of(file)) - strlen(SUFFIX)), stem_of(file));
    if (file_with_stem(modules, stem) != file) return; /* an earlier one hides it */
    const CTI_Backend *backend = NULL;
    (void)load_file(file, stem, &backend);
    show(to, strncmp(stem, "mpi-", strlen("mpi-")) == 0 ? "mpi" : stem, file, backend);
}

int CTI_Backend_list(void (*visit)(const CTI_Backend_info *info, void *arg), void *arg)
{
    if (!visit) return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: the function is null", __func__);
    const visitor to = {visit, arg};
    for (size_t i = 0; i < CTI_LENGTH(built_in); i++) show(&to, built_in[i]->name, NULL, built_in[i]);

    glob_t modules = find_modules();
    for (size_t i = 0; i < modules.gl_pathc; i++) show_module(&to, &modules, modules.gl_pathv[i]);
    if (!file_with_stem(&modules, "pmix")) {
        (void)refuse_missing("pmix", "pmix");
        show(&to, "pmix", NULL, NULL);
    }
    if (!file_with_stem(&modules, "mpi-openmpi") && !file_with_stem(&modules, "mpi-mpich")) {
        (void)refuse_missing("mpi", "mpi-*");
        show(&to, "mpi", NULL, NULL);
    }
    globfree(&modules);
    return CTI_SUCCESS;
}
