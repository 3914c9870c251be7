/* Names a function while the program runs, for an adapter that must register an event at once. */
#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

#include "base/guest.h"
#include "base/private_api.h"
#include "sampling/symbols/demangle.h"
#include "sampling/symbols/elf_file.h"

static void add_function(nl_string *name, const Dl_info *found, const struct link_map *object, const void *address)
{
    uintptr_t offset = (uintptr_t)address - object->l_addr;
    const char *path = *object->l_name ? object->l_name : "/proc/self/exe";
    char *symbol = found->dli_sname ? strdup(found->dli_sname) : nl_elf_symbol_at(path, offset);
    if (symbol) {
        symbol[1 + strcspn(symbol + 1, ".")] = '\0'; /* GCC calls the body of a region in f "f._omp_fn.0" */
        nl_add_demangled(name, symbol);
    } else {
        nl_string_format(name, "%s+0x%lx", basename(found->dli_fname), (unsigned long)offset);
    }
    free(symbol);
}

char *nestlog_private_function_at(const void *address)
{
    Dl_info found;
    struct link_map *object;
    nl_string name = {0};
    nl_own_work++;
    if (dladdr1(address, &found, (void **)&object, RTLD_DL_LINKMAP))
        add_function(&name, &found, object, address);
    nl_own_work--;
    if (!name.failed)
        return name.items;
    free(name.items);
    return NULL;
}
