/* Calls that are not on files, but bear on the recording of those that are. */
#include "base/guest.h"
#include "interpose/file_calls.h"

/* A time-out may be an alarm whose handler jumps out of the call. */
#define JUMPS(name)                                       \
    NL_DEFINE_HOOK(void, name, (void *target, int value)) \
    {                                                     \
        nl_file_call_abandon();                           \
        NL_ORIGINAL(name)(target, value);                 \
    }
JUMPS(longjmp)
JUMPS(_longjmp)
JUMPS(siglongjmp)
JUMPS(__longjmp_chk)

/* The callback has the loader's lock, for which the holder of ours may be waiting. libbacktrace opens files there. */
NL_DEFINE_HOOK(int, dl_iterate_phdr, (void *callback, void *data))
{
    nl_own_work++;
    int result = NL_ORIGINAL(dl_iterate_phdr)(callback, data);
    nl_own_work--;
    return result;
}

static const nl_hook hooks[] = {NL_HOOK_OF(longjmp), NL_HOOK_OF(_longjmp), NL_HOOK_OF(siglongjmp),
                                NL_HOOK_OF(__longjmp_chk), NL_HOOK_OF(dl_iterate_phdr)};

const nl_hook_set nl_control_hooks = {
    .hooks = hooks, .count = NL_COUNT(hooks), .is_for_caller = nl_makes_programs_calls};
