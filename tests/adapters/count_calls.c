/* A count of MPI calls that shares nothing with nestlog: given to the dynamic linker as LD_AUDIT, it sees every call
 * into MPI from the executable or a library with COUNT_CALLS_FROM in its name, and lists them in calls.PID. */
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#if defined(__x86_64__)
#define ON_CALL la_x86_64_gnu_pltenter
typedef La_x86_64_regs registers;
#else
#define ON_CALL la_aarch64_gnu_pltenter
typedef La_aarch64_regs registers;
#endif

#pragma GCC visibility push(default)

unsigned la_version(unsigned version)
{
    return version;
}

unsigned la_objopen(struct link_map *map, Lmid_t list, uintptr_t *cookie)
{
    (void)list, (void)cookie;
    const char *from = getenv("COUNT_CALLS_FROM");
    if (!*map->l_name || (from && strstr(map->l_name, from))) /* the executable has no name */
        return LA_FLG_BINDFROM;
    return strstr(map->l_name, "libmpi") ? LA_FLG_BINDTO : 0;
}

Elf64_Addr ON_CALL(Elf64_Sym *symbol, unsigned index, uintptr_t *from, uintptr_t *to, registers *state, unsigned *flags,
                   const char *name, long *frame_size)
{
    (void)index, (void)from, (void)to, (void)state, (void)flags, (void)frame_size;
    static FILE *list;
    if (!list) {
        char path[32];
        snprintf(path, sizeof path, "calls.%ld", (long)getpid());
        if (!(list = fopen(path, "w")))
            abort();
        setlinebuf(list); /* an auditor's streams are not flushed at exit */
    }
    fprintf(list, "%s\n", name);
    return symbol->st_value;
}
