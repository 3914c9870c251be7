/* What the calls of record.h become under -DNESTLOG_DISABLE. Arguments are still evaluated, so that their side
 * effects stay and their variables count as used. Nothing here is for direct use. */
#ifndef NESTLOG_DISABLED_H
#define NESTLOG_DISABLED_H

static inline nestlog_status nestlog_disabled_ok(void)
{
    return NESTLOG_OK;
}

static inline int32_t nestlog_disabled_id(int32_t id)
{
    return id;
}

static inline uint64_t nestlog_disabled_zero(void)
{
    return 0;
}

#define NESTLOG_SCOPE_NUMBERED(name, number) (void)(name)
#define nestlog_event(name) ((void)(name), nestlog_disabled_id(1))
#define nestlog_stage(name) ((void)(name), nestlog_disabled_id(-2))
#define nestlog_register(kind, name, length, category) \
    ((void)(name), (void)(length), (void)(category), nestlog_disabled_id((kind) == NESTLOG_STAGE ? -2 : 1))
#define nestlog_begin(...) ((void)(__VA_ARGS__), nestlog_disabled_ok())
#define nestlog_end(...) ((void)(__VA_ARGS__), nestlog_disabled_ok())
#define nestlog_iteration() ((void)0)
#define nestlog_counter(path, unit) ((void)(path), (void)(unit), nestlog_disabled_id(1))
#define nestlog_gauge(path, unit) ((void)(path), (void)(unit), nestlog_disabled_id(1))
#define nestlog_describe(metric, label, description) \
    ((void)(metric), (void)(label), (void)(description), nestlog_disabled_ok())
#define nestlog_add(metric, ...) ((void)(metric), (void)(__VA_ARGS__))
#define nestlog_flops(...) ((void)(__VA_ARGS__))
#define nestlog_here() nestlog_disabled_zero()
#define nestlog_attach(place) ((void)(place), nestlog_disabled_ok())
#define nestlog_pause() nestlog_disabled_ok()
#define nestlog_resume() nestlog_disabled_ok()
#define nestlog_reset() nestlog_disabled_ok()
#define nestlog_elapsed_ns(id) ((void)(id), nestlog_disabled_zero())
#define nestlog_set_metadata(key, value) ((void)(key), (void)(value), nestlog_disabled_ok())
#define nestlog_set_threshold(percent) ((void)(percent), nestlog_disabled_ok())
#define nestlog_set_clock(now_ns, context) ((void)(now_ns), (void)(context), nestlog_disabled_ok())
#define nestlog_set_fence(function, context) ((void)(function), (void)(context), nestlog_disabled_ok())
#define nestlog_last_error() ""
#define nestlog_version() "disabled"

#endif
