#include "adapters/openmp/names.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "adapters/openmp/symbol_table.h"
#include "base/lookup.h"
#include "sampling/symbols/demangle.h"

static const void *runtime;

void nl_openmp_set_runtime(const void *address)
{
    Dl_info library;
    runtime = dladdr(address, &library) ? library.dli_fbase : NULL;
}

static void add_function(nl_string *name, const Dl_info *found, const struct link_map *object, const char *address)
{
    uintptr_t offset = (uintptr_t)address - object->l_addr;
    const char *path = *object->l_name ? object->l_name : "/proc/self/exe";
    char *symbol = found->dli_sname ? strdup(found->dli_sname) : nl_function_in_file(path, offset);
    if (symbol) {
        symbol[1 + strcspn(symbol + 1, ".")] = '\0'; /* GCC's body of an outer region is f._omp_fn.0 */
        nl_add_demangled(name, symbol);
    } else {
        nl_string_format(name, "%s+0x%lx", basename(found->dli_fname), (unsigned long)offset);
    }
    free(symbol);
}

static nestlog_id look_up(const char *address)
{
    Dl_info found;
    struct link_map *object;
    nl_string name = {0};
    if (!dladdr1(address, &found, (void **)&object, RTLD_DL_LINKMAP))
        nl_string_add(&name, "generated code");
    else if (found.dli_fbase == runtime)
        return 0;
    else
        add_function(&name, &found, object, address);
    nl_string_add(&name, " (parallel)");
    nestlog_id id = name.failed ? 0 : nestlog_register(NESTLOG_EVENT, name.items, name.count, "openmp");
    free(name.items);
    return id;
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static NL_ARRAY(struct region_site {
    const void *address;
    nestlog_id id;
}) sites;
static nl_lookup by_address;

static bool recall(struct region_site *site, uint64_t hash)
{
    bool is_known = false;
    pthread_mutex_lock(&lock);
    for (nl_search search = nl_lookup_start(&by_address, hash); !is_known && nl_lookup_next(&by_address, &search);)
        if ((is_known = sites.items[search.item].address == site->address))
            *site = sites.items[search.item];
    pthread_mutex_unlock(&lock);
    return is_known;
}

static void remember(struct region_site site, uint64_t hash)
{
    pthread_mutex_lock(&lock);
    if (NL_RESERVE(&sites, 1) && nl_lookup_add(&by_address, hash, sites.count))
        NL_APPEND(&sites, site);
    pthread_mutex_unlock(&lock);
}

/* The lock is not held while the loader is asked, which has a lock of its own. */
nestlog_id nl_openmp_region(const void *return_address)
{
    struct region_site site = {.address = return_address};
    uint64_t hash = nl_hash_bytes(NL_HASH_START, &return_address, sizeof return_address);
    if (!return_address || recall(&site, hash))
        return site.id;
    int their_errno = errno;
    site.id = look_up((const char *)return_address - 1); /* the call may be its function's last instruction */
    remember(site, hash);
    errno = their_errno;
    return site.id;
}
