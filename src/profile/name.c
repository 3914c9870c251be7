#include "profile/name.h"

/* These words are part of the XML format. */
const char *const nl_kind_words[] = {"event", "stage", "function", "other"};
const char *const nl_activity_words[] = {"compute", "mpi", "files", "threads", "blocked", "no-core"};
