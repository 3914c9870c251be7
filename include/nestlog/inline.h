/* What is compiled into the caller: the test for being switched off, and NESTLOG_SCOPE. Nothing here is for direct use.
 */
#ifndef NESTLOG_INLINE_H
#define NESTLOG_INLINE_H

#ifdef __cplusplus
extern "C" {
#endif
/* The library checks for itself too. This saves the call, which is nearly all that being off would cost. */
extern __attribute__((visibility("default"))) int nestlog_inline_is_off;
#ifdef __cplusplus
}
#endif

static inline nestlog_status nestlog_inline_begin(nestlog_id id)
{
    return __atomic_load_n(&nestlog_inline_is_off, __ATOMIC_RELAXED) ? NESTLOG_OK : nestlog_begin(id);
}

static inline nestlog_status nestlog_inline_end(nestlog_id id)
{
    return __atomic_load_n(&nestlog_inline_is_off, __ATOMIC_RELAXED) ? NESTLOG_OK : nestlog_end(id);
}

/* Variadic for the commas of a template's arguments. */
#define nestlog_begin(...) nestlog_inline_begin(__VA_ARGS__)
#define nestlog_end(...) nestlog_inline_end(__VA_ARGS__)

static inline nestlog_id nestlog_scope_enter(nestlog_id *cache, const char *name)
{
    nestlog_id id = __atomic_load_n(cache, __ATOMIC_ACQUIRE);
    if (__builtin_expect(id == 0, 0)) {
        id = nestlog_event(name);
        __atomic_store_n(cache, id, __ATOMIC_RELEASE);
    }
    nestlog_begin(id);
    return id;
}

static inline void nestlog_scope_leave(const nestlog_id *id)
{
    nestlog_end(*id);
}

/* Two steps, so that __COUNTER__ is expanded before it is pasted. */
#define NESTLOG_SCOPE_NUMBERED(name, number) NESTLOG_SCOPE_PASTED(name, number)
#define NESTLOG_SCOPE_PASTED(name, number)                                                          \
    static nestlog_id nestlog_scope_cache_##number;                                                 \
    const nestlog_id nestlog_scope_##number __attribute__((cleanup(nestlog_scope_leave), unused)) = \
        nestlog_scope_enter(&nestlog_scope_cache_##number, name)

#endif
