#include "profile/classify.h"

#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "profile/known_code.h"

static nl_meaning of_file_call(nl_category category, const char *name)
{
    bool writes = strstr(name, "write") || strstr(name, "put") || strstr(name, "printf") || strstr(name, "send");
    return (nl_meaning){.activity = NL_IN_FILES,
                        .category = category,
                        .call = writes ? NL_WRITING_CALL : NL_OTHER_CALL,
                        .work = nl_work_of_file_call(name)};
}

static nl_call_kind call_of(const char *name)
{
    if (!nl_text_starts(name, "MPI_"))
        return strcmp(name, "waiting") == 0 ? NL_SYNC_BARRIER : NL_NO_CALL;
    if (nl_text_starts(name, "MPI_Test") || strcmp(name, "MPI_Win_test") == 0)
        return NL_MPI_TEST;
    if (strcmp(name, "MPI_Iprobe") == 0 || strcmp(name, "MPI_Improbe") == 0)
        return NL_MPI_IPROBE;
    static const char *const of_messages[] = {"send", "recv", "_wait", "_start", "put", "accumulate"};
    for (size_t i = 0; i < NL_COUNT(of_messages); i++)
        if (strcasestr(name, of_messages[i]))
            return NL_MPI_MESSAGE;
    return NL_OTHER_CALL;
}

nl_meaning nl_classify(nl_kind kind, const char *name, const char *category)
{
    if (kind == NL_FUNCTION_KIND)
        return nl_classify_function(name, category);
    if (!*category)
        return (nl_meaning){0};
    if (strcmp(category, "mpi") == 0 && nl_text_starts(name, "MPI_File_"))
        return of_file_call(NL_OF_MPI, name + strlen("MPI_File_"));
    if (strcmp(category, "mpi") == 0)
        return (nl_meaning){.activity = NL_IN_MPI, .category = NL_OF_MPI, .call = call_of(name)};
    if (strcmp(category, "wait") == 0)
        return (nl_meaning){.activity = strcmp(name, "barrier") == 0 ? NL_THREAD_WAIT : NL_IN_MPI,
                            .category = NL_OF_WAITS,
                            .call = call_of(name)};
    if (strcmp(category, NL_FILE_CATEGORY) == 0)
        return of_file_call(NL_OF_FILE_CALLS, name);
    return (nl_meaning){.category = strcmp(category, NL_REGION_CATEGORY) == 0 ? NL_OF_REGIONS : NL_ANY_CATEGORY};
}
