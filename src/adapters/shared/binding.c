#include "adapters/shared/binding.h"

#include <dlfcn.h>
#include <errno.h>
#include <stddef.h>

#include "loader/export.h"
#include "loader/scope.h"
#include "loader/symbols.h"

/* The loader's lock guards these, or the process has only one thread yet. */
static nl_object ours;
static size_t objects_at_start;
static unsigned long long loads_seen;

typedef struct {
    const char *name;
    bool is_past_ours;
    size_t position;
    void *found;
} search;

static int try_object(struct dl_phdr_info *loaded, size_t size, void *data)
{
    (void)size;
    search *work = data;
    if (work->is_past_ours) {
        nl_object object = nl_object_read(loaded);
        void *function = nl_object_function(&object, work->name);
        if (function && (work->position < objects_at_start || nl_object_mentions(&object, nl_shim_hallmark)))
            work->found = function;
    }
    work->is_past_ours |= loaded->dlpi_phdr == ours.loaded.dlpi_phdr;
    work->position++;
    return work->found != NULL;
}

/* The definition that came with the program, or else the first that is no stub. No later load changes this answer. */
static void *settled_target(const char *name)
{
    search work = {.name = name};
    dl_iterate_phdr(try_object, &work);
    return work.found;
}

void *nl_binding_of(const char *name)
{
    void *function = settled_target(name);
    return function && nl_library_at(function) ? function : nl_find_next(name);
}

/* `group` is NULL for an object that came with the program. */
static void rebind_slot(const nl_object *object, const ElfW(Rela) * relocation, bool is_call, const nl_group *group)
{
    const ElfW(Sym) *symbol = nl_object_symbol(object, relocation);
    const char *name = object->names + symbol->st_name;
    bool is_weak = ELF64_ST_BIND(symbol->st_info) == STB_WEAK;
    void *entry = (group || is_weak) && *name && *name != '_' ? nl_object_function(&ours, name) : NULL;
    if (!entry)
        return;
    ElfW(Addr) *word = nl_object_word(object, relocation);
    bool is_lazy = is_call && nl_object_holds(&object->loaded, *(void **)word);
    if (is_lazy ? dlsym(RTLD_DEFAULT, name) != entry : *word != (uintptr_t)entry)
        return;
    void *meant = dlsym(RTLD_NEXT, name);
    dlerror();
    if (!meant && group)
        meant = nl_group_function(group, name, entry);
    if (meant ? meant != settled_target(name) && group : is_weak && !is_lazy)
        nl_object_store(object, word, (uintptr_t)meant);
}

static void rebind_table(const nl_object *object, int table, const nl_group *group)
{
    for (size_t i = 0; i < object->relocation_counts[table]; i++)
        rebind_slot(object, &object->relocations[table][i], table == NL_OF_CALLS, group);
}

/* These all share the global scope. But a weak reference that tests for MPI must stay NULL if there is none. */
static int rebind_at_start(struct dl_phdr_info *loaded, size_t size, void *unused)
{
    (void)size, (void)unused;
    nl_object object = nl_object_read(loaded);
    rebind_table(&object, NL_OF_DATA, NULL);
    return 0;
}

static void rebind_latest_group(void)
{
    nl_group group;
    if (nl_group_read(&group, objects_at_start))
        for (size_t i = group.root; i < group.count; i++)
            for (int table = 0; table < NL_RELOCATION_TABLES; table++)
                rebind_table(&group.objects[i], table, &group);
    nl_group_free(&group);
}

static int count_loads(struct dl_phdr_info *loaded, size_t size, void *loads)
{
    (void)size;
    *(unsigned long long *)loads = loaded->dlpi_adds;
    return 1;
}

/* The start-up code of every library calls this, if it exists, after the loader has bound the library's whole group and
 * before any constructor of that group runs. It is meant for gprof. Only the first shim is called, so it passes that
 * on.
 */
NL_EXPORT void __gmon_start__(void) /* NOLINT(bugprone-reserved-identifier) */
{
    static void (*next_shim)(void);
    unsigned long long loads = 0;
    dl_iterate_phdr(count_loads, &loads);
    if (loads == loads_seen)
        return;
    int their_errno = errno;
    loads_seen = loads;
    if (objects_at_start) {
        rebind_latest_group();
    } else {
        ours = nl_object_at(&ours);
        objects_at_start = nl_count_objects();
        next_shim = __extension__(void (*)(void)) settled_target(__func__);
        dl_iterate_phdr(rebind_at_start, NULL);
    }
    if (next_shim)
        next_shim();
    errno = their_errno;
}
