#include "profile/name.h"

#include <string.h>

#include "base/array.h"

/* These words are part of the XML format. */
const char *const nl_kind_words[] = {"event", "stage", "function", "other"};

static bool starts(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static nl_call_kind call_of(const char *name)
{
    if (!starts(name, "MPI_"))
        return strcmp(name, "waiting") == 0 ? NL_SYNC_BARRIER : NL_NO_CALL;
    if (starts(name, "MPI_Test") || strcmp(name, "MPI_Win_test") == 0)
        return NL_MPI_TEST;
    if (strcmp(name, "MPI_Iprobe") == 0 || strcmp(name, "MPI_Improbe") == 0)
        return NL_MPI_IPROBE;
    static const char *const of_messages[] = {"send", "recv", "_wait", "_start", "put", "accumulate"};
    for (size_t i = 0; i < NL_COUNT(of_messages); i++)
        if (strcasestr(name, of_messages[i]))
            return NL_MPI_MESSAGE;
    return starts(name, "MPI_File_") && strstr(name, "write") ? NL_MPI_FILE_WRITE : NL_OTHER_MPI_CALL;
}

nl_meaning nl_classify(const char *name, const char *category)
{
    if (strcmp(category, "wait") == 0)
        return (nl_meaning){.activity = NL_WAIT, .call = call_of(name)};
    if (strcmp(category, "mpi") == 0)
        return (nl_meaning){.activity = starts(name, "MPI_File_") ? NL_FILE_IO : NL_COMMUNICATION,
                            .call = call_of(name)};
    return (nl_meaning){.activity = NL_COMPUTE, .call = NL_NO_CALL};
}
