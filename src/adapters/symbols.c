#include "adapters/symbols.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

typedef struct {
    int to_skip;
    char path[PATH_MAX];
} object_choice;

/* Only copies, since the loader holds a lock here that dlopen takes in another order. */
static int choose_object(struct dl_phdr_info *object, size_t size, void *data)
{
    (void)size;
    object_choice *choice = data;
    if (choice->to_skip-- > 0)
        return 0;
    snprintf(choice->path, sizeof choice->path, "%s", object->dlpi_name);
    return 1;
}

static bool is_ours(const void *address)
{
    static const char anchor;
    Dl_info ours, theirs;
    return dladdr(&anchor, &ours) && dladdr(address, &theirs) && ours.dli_fbase == theirs.dli_fbase;
}

/* Python and other hosts of plug-ins load libraries where the global search does not reach. */
static void *in_any_object(const char *name)
{
    object_choice choice;
    for (int position = 1; choice.to_skip = position, dl_iterate_phdr(choose_object, &choice); position++) {
        void *object = dlopen(choice.path, RTLD_LAZY | RTLD_NOLOAD);
        if (!object)
            continue;
        void *address = dlsym(object, name);
        if (address && !is_ours(address))
            return address; /* and the object stays loaded, for as long as the address may be used */
        dlclose(object);
    }
    return NULL;
}

void *nl_find_function(const char *name)
{
    void *address = dlsym(RTLD_NEXT, name);
    return address ? address : in_any_object(name);
}

void *nl_find_variable(const char *name)
{
    void *address = dlsym(RTLD_DEFAULT, name);
    return address ? address : in_any_object(name);
}

void *nl_find_original(const char *name)
{
    void *address = nl_find_function(name);
    if (!address) {
        fprintf(stderr, "nestlog: no library of the program defines %s; link it with -Wl,--no-as-needed\n", name);
        _exit(127);
    }
    return address;
}
