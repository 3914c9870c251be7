/* The workings of NESTLOG_SCOPE. Nothing here is for direct use. */
#ifndef NESTLOG_SCOPE_H
#define NESTLOG_SCOPE_H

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
