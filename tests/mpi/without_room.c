/* The linker sends the reduction's merges here. They run out of memory while NO_ROOM_TO_MERGE holds something. */
#include <stdlib.h>

#include "transform/merge.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names */
nl_profile *__real_nl_merge(nl_profile *a, nl_profile *b);

nl_profile *__wrap_nl_merge(nl_profile *a, nl_profile *b)
{
    const char *no_room = getenv("NO_ROOM_TO_MERGE");
    if (no_room && *no_room) {
        nestlog_profile_free(b);
        b = NULL;
    }
    return __real_nl_merge(a, b);
}
/* NOLINTEND(bugprone-reserved-identifier) */
