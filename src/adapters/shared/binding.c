#include "adapters/shared/binding.h"

#include <dlfcn.h>
#include <stddef.h>

#include "loader/hook/loads.h"
#include "loader/symbols.h"

void *nl_binding_of(const char *name)
{
    void *function = nl_next_definition(name, nl_shim_hallmark);
    return function && nl_library_at(function) ? function : nl_find_next(name);
}

/* What starts with an underscore is the C library's or the compiler's. */
static void *entry_named(const char *name)
{
    return *name == '_' ? NULL : nl_object_function(&nl_own_object, name);
}

/* `group` is NULL for an object that came with the program. */
static void rebind_slot(const nl_object *object, const ElfW(Rela) * relocation, bool is_call, nl_group *group)
{
    const ElfW(Sym) *symbol = nl_object_symbol(object, relocation);
    const char *name = object->names + symbol->st_name;
    bool is_weak = ELF64_ST_BIND(symbol->st_info) == STB_WEAK;
    void *entry = group || is_weak ? entry_named(name) : NULL;
    if (!entry)
        return;
    ElfW(Addr) *word = nl_object_word(object, relocation);
    bool is_lazy = is_call && nl_object_holds(&object->loaded, *(void **)word);
    if (is_lazy ? dlsym(RTLD_DEFAULT, name) != entry : *word != (uintptr_t)entry)
        return;
    void *meant = dlsym(RTLD_NEXT, name), *target = nl_next_definition(name, nl_shim_hallmark);
    dlerror();
    void *own = group && (!meant || meant != target) ? nl_group_function(group, name, entry) : NULL;
    meant = meant ? meant : own;
    bool may_bind_deeply = is_lazy && own && own == target; /* with RTLD_DEEPBIND, which does not show in a lazy slot */
    bool is_elsewhere = meant && group && meant != target && !may_bind_deeply;
    bool is_absent = !meant && is_weak && !is_lazy;
    if (is_elsewhere || is_absent)
        nl_object_store(object, word, (uintptr_t)meant);
}

static void rebind_table(const nl_object *object, int table, nl_group *group)
{
    for (size_t i = 0; i < object->relocation_counts[table]; i++)
        if (ELF64_R_SYM(object->relocations[table][i].r_info)) /* most have no symbol */
            rebind_slot(object, &object->relocations[table][i], table == NL_OF_CALLS, group);
}

/* The symbols that an object only imports come before those that its table of hashes holds. An empty table does not say
 * how many they are. */
static bool may_test_for_entry(const nl_object *object)
{
    if (!object->gnu_hashes || object->gnu_hashes[1] <= 1 || !object->symbols || !object->names)
        return true;
    for (const ElfW(Sym) *symbol = object->symbols; symbol < object->symbols + object->gnu_hashes[1]; symbol++)
        if (ELF64_ST_BIND(symbol->st_info) == STB_WEAK && entry_named(object->names + symbol->st_name))
            return true;
    return false;
}

/* These all share the global scope. But a weak reference that tests for MPI must stay NULL if there is none. */
static int rebind_at_start(struct dl_phdr_info *loaded, size_t size, void *unused)
{
    (void)size, (void)unused;
    nl_object object = nl_object_read(loaded);
    if (may_test_for_entry(&object))
        rebind_table(&object, NL_OF_DATA, NULL);
    return 0;
}

void nl_on_start(void)
{
    dl_iterate_phdr(rebind_at_start, NULL);
}

void nl_on_load(nl_group *group)
{
    for (size_t i = 0; i < group->count; i++)
        for (int table = 0; table < NL_RELOCATION_TABLES; table++)
            rebind_table(&group->objects[i], table, group);
}
