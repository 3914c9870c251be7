/* The recorder as the layers above see it: metadata and settings go in, and a profile comes out. */
#pragma once

#include "snapshot/snapshot.h"

/* Opens the root, unless it is open or recording is off. With `may_be_main`, the calling thread becomes the main one if
 * neither it nor the process's first thread has recorded yet. */
nestlog_status nl_capture_start(bool may_be_main);
bool nl_capture_has_started(void);

/* Starts the timeline (timeline.h), with the calls of the event `step` as steps. */
nestlog_status nl_capture_timeline(uint64_t origin, uint64_t init_ns, const char *step);

/* Closes the files from which memory and CPU time are read. */
void nl_capture_close_files(void);

/* Replaces what was set before for this kind and subject. */
nestlog_status nl_capture_metadata(nl_metadata_kind kind, const char *subject, const char *detail);

/* Turns on the built-in metrics in the comma list `names`, as nl_builtin_choose does. */
void nl_capture_metrics(char *names, nl_string *complaints);

/* Records what the calling thread would at its next begin or end. */
void nl_capture_catch_up(void);

/* nl_capture_now lists what this process has recorded so far. nl_capture_from makes a profile of that list, and frees
 * it. Other threads may go on recording. */
nl_recording nl_capture_now(void);
nl_profile *nl_capture_from(nl_recording recording, nl_snapshot_options options, nl_error *error);
