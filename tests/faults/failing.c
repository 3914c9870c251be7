/* The linker sends nestlog's allocations here, and libxml2 sends its own. Setting FAIL_AT to N, at the start or later,
 * fails the one after N more; "N+" fails all from there on. The first failure is printed on stderr. */
#include <errno.h>
#include <libxml/xmlmemory.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>

static bool fails(void)
{
    static char known[32];
    static long count;
    const char *setting = getenv("FAIL_AT");
    if (strcmp(known, setting ? setting : "") != 0) {
        snprintf(known, sizeof known, "%s", setting ? setting : "");
        count = 0;
    }
    char *rest;
    long past = count++ - strtol(known, &rest, 10);
    if (rest == known || past < 0 || (past > 0 && *rest != '+'))
        return false;
    if (past == 0)
        fprintf(stderr, "failed at %s\n", known);
    errno = ENOMEM;
    return true;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): the linker chooses these names */
#define WRAP(type, name, failure, parameters, arguments)    \
    type __real_##name parameters;                          \
    type __wrap_##name parameters                           \
    {                                                       \
        return fails() ? failure : __real_##name arguments; \
    }

WRAP(void *, malloc, NULL, (size_t size), (size))
WRAP(void *, calloc, NULL, (size_t count, size_t size), (count, size))
WRAP(void *, realloc, NULL, (void *items, size_t size), (items, size))
WRAP(void *, aligned_alloc, NULL, (size_t alignment, size_t size), (alignment, size))
WRAP(char *, strdup, NULL, (const char *text), (text))
WRAP(char *, strndup, NULL, (const char *text, size_t length), (text, length))
WRAP(FILE *, fopencookie, NULL, (void *cookie, const char *mode, cookie_io_functions_t how), (cookie, mode, how))
WRAP(void *, mmap, MAP_FAILED, (void *at, size_t size, int access, int flags, int file, off_t offset),
     (at, size, access, flags, file, offset))
WRAP(int, pthread_create, EAGAIN, (pthread_t * thread, const pthread_attr_t *how, void *(*work)(void *), void *context),
     (thread, how, work, context))

/* Of the direct system calls, only mremap needs memory. */
long __real_syscall(long number, ...);
long __wrap_syscall(long number, long from, long old_size, long size, long flags, long to)
{
    return number == SYS_mremap && fails() ? -1 : __real_syscall(number, from, old_size, size, flags, to);
}

__attribute__((constructor)) static void reach_libxml2(void)
{
    if (getenv("FAIL_IN_LIBXML2"))
        xmlMemSetup(free, __wrap_malloc, __wrap_realloc, __wrap_strdup);
}
/* NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses) */
